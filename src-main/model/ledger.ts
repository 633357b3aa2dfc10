import type { Spending } from '#shared/api/activity'
import { HOUR, MINUTE } from '#shared/time'
import type { EventOf } from '#shared/wire/events'
import { boundedName, entryOf } from './bounded-names'
import { Bill, MAX_MODELS, noTokens } from './pricing'
import type { PriceList, Usage } from './pricing'
import { addTokens, tokensOf } from './tally'

/** Every time zone's midnight falls on a quarter of an hour. */
export const QUARTER_MS = 900_000

export const usageOf = (event: EventOf<'usage'>, sessionModel: string | null): Usage => ({
  model: event.model ?? sessionModel ?? 'unknown',
  at: event.at - (event.at % QUARTER_MS),
  ...tokensOf(event),
})

/** Usage by model and quarter of an hour, kept unpriced so that an edit of the price table applies to all of it. */
export class Ledger {
  private readonly models = new Map<string, Map<number, Usage>>()
  private cache?: { bill: Bill; from: number }
  /** The latest run of spending that no rest of half an hour has broken. */
  private readonly spell = { since: 0, until: 0 }

  constructor(entries: Iterable<Usage> = []) {
    for (const usage of entries) this.add(usage)
  }

  /** `at` is its exact time, where that is known. */
  add(usage: Usage, at = usage.at): void {
    const { spell } = this
    spell.since = at - spell.until > 2 * QUARTER_MS ? at : Math.min(spell.since, at)
    spell.until = Math.max(spell.until, at)
    const model = boundedName(this.models, usage.model, MAX_MODELS)
    const quarters = entryOf(this.models, model, () => new Map<number, Usage>())
    const entry = entryOf(quarters, usage.at, () => ({ model, at: usage.at, ...noTokens() }))
    addTokens(entry, usage)
    if (this.cache && usage.at >= this.cache.from) this.cache.bill.add({ ...usage, model })
  }

  *entries(): Iterable<Usage> {
    for (const quarters of this.models.values()) yield* quarters.values()
  }

  spending(prices: PriceList, from = 0): Spending {
    if (this.cache?.bill.prices !== prices || this.cache.from !== from) {
      this.cache = { bill: new Bill(prices), from }
      for (const usage of this.entries()) if (usage.at >= from) this.cache.bill.add(usage)
    }
    return this.cache.bill.spending()
  }

  /**
   * What an hour would come to, at the pace of this quarter of an hour and the one before. The rest before spending
   * began is left out, but one request alone is taken for a minute's worth.
   */
  perHour(prices: PriceList, now: number): Spending {
    const from = now - (now % QUARTER_MS) - QUARTER_MS
    const spanMs = Math.max(MINUTE, now - Math.max(from, this.spell.since))
    const scale = (count: number) => Math.round((count * HOUR) / spanMs)
    const bill = new Bill(prices)
    for (const usage of this.entries()) {
      if (usage.at < from || usage.at > now) continue
      const { input, cacheRead, cacheWrite, output } = usage
      bill.add({
        ...usage,
        input: scale(input),
        cacheRead: scale(cacheRead),
        cacheWrite: scale(cacheWrite),
        output: scale(output),
      })
    }
    return bill.spending()
  }

  forgetBefore(time: number): void {
    for (const quarters of this.models.values()) for (const at of quarters.keys()) if (at < time) quarters.delete(at)
    this.cache = undefined
  }
}
