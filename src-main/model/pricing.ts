import type { Spending, Tokens } from '#shared/api/activity'
import { MODEL_ALIASES } from '#shared/config/prices'
import type { Currency, PriceRow, Prices } from '#shared/config/prices'
import { boundedName, entryOf } from './bounded-names'
import { BUILT_IN_PRICES } from './built-in-prices'
import { addTokens, tokenCount, tokensOf } from './tally'

export const MAX_MODELS = 100

/** Tokens of one model at one time. */
export interface Usage extends Tokens {
  model: string
  at: number
}

export interface PriceList {
  currency: Currency
  /** Null when no row was in force for that model. */
  costOf(usage: Usage): number | null
}

/** A date alone is local, which `Date.parse` makes of it only when it has a time. */
const startOf = ({ from }: PriceRow) => (from ? Date.parse(from.includes('T') ? from : `${from}T00:00`) : -8.64e15)

function factorAt({ peak }: PriceRow, at: number): number {
  if (!peak) return 1
  const time = new Date(at)
  const dayOff = peak.weekdaysOnly && time.getUTCDay() % 6 === 0
  return !dayOff && peak.utcHours.includes(time.getUTCHours()) ? peak.factor : 1
}

export function priceList({ currency, table }: Prices): PriceList {
  const byModel = new Map<string, { start: number; row: PriceRow }[]>()
  for (const rows of [table, BUILT_IN_PRICES]) {
    const dated = rows
      .filter((row) => (row.currency ?? currency) === currency)
      .map((row) => ({ start: startOf(row), row }))
    for (const entry of dated.reverse().sort((a, b) => b.start - a.start))
      entryOf(byModel, entry.row.model.toLowerCase(), () => []).push(entry)
  }
  // A row for the alias itself comes first.
  for (const [model, aliases] of MODEL_ALIASES)
    for (const alias of aliases) entryOf(byModel, alias, () => []).push(...(byModel.get(model) ?? []))
  return {
    currency,
    costOf({ model, at, input, cacheRead, cacheWrite, output }) {
      const row = byModel.get(model.toLowerCase())?.find(({ start }) => start <= at)?.row
      if (!row) return null
      const perMillion = cacheRead * row.cacheHit + (input + cacheWrite) * row.cacheMiss + output * row.output
      return (perMillion * factorAt(row, at)) / 1e6
    },
  }
}

export const noTokens = (): Tokens => ({ input: 0, cacheRead: 0, cacheWrite: 0, output: 0 })

/** A running sum of priced usage. */
export class Bill {
  private readonly tokens = noTokens()
  private readonly unpriced = new Set<string>()
  private amount: number | null = null

  constructor(readonly prices: PriceList) {}

  add(usage: Usage, cost = this.prices.costOf(usage)): void {
    addTokens(this.tokens, usage)
    if (cost !== null) this.amount = (this.amount ?? 0) + cost
    else if (tokenCount(usage)) this.unpriced.add(boundedName(this.unpriced, usage.model, MAX_MODELS))
  }

  spending(): Spending {
    const cost = { amount: this.amount, currency: this.prices.currency, unpricedModels: [...this.unpriced] }
    return { tokens: tokensOf(this.tokens), cost }
  }
}
