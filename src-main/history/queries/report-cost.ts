import type { Span } from '#shared/api/report'
import { finishedCalls } from '#shared/outcome'
import { MINUTE, SECOND } from '#shared/time'
import { QUARTER_MS } from '../../model/ledger'
import { Bill } from '../../model/pricing'
import type { PriceList, Usage } from '../../model/pricing'
import { ALL, LIST, toUsage } from '../store/records'
import type { UsageRow } from '../store/records'
import { cover, sumOf } from '../store/tallies'
import { ceilTo, floorTo, SECONDS_KEPT_MS } from '../time'
import type { Source } from './source'

/** SQLite writes whole numbers much faster than real ones. */
const WHOLE_TOKENS = ['input', 'cache_read', 'cache_write', 'output'].map((name) => `CAST(${name} AS INTEGER)`).join()
const TOKENS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const

/** What the sessions did in a span: to the second where those summaries reach, and to the minute before that. */
function summariesWithin({ db, now }: Source, scopes: number[], { from, to }: Span) {
  const grain = (time: number) => (time > now - SECONDS_KEPT_MS + MINUTE ? SECOND : MINUTE)
  const [start, end] = [floorTo(from, grain(from)), ceilTo(to + 1, grain(to))]
  return cover(db, scopes, start, end, 60 * MINUTE, 'sums')
}

/** Whether they made a call or used a token in the span. The first summary that says so is enough. */
export function workedWithin(source: Source, scopes: number[], span: Span): boolean {
  for (const summary of summariesWithin(source, scopes, span)) {
    const { sums } = sumOf([summary])
    if (sums.input + sums.output + finishedCalls(sums) > 0) return true
  }
  return false
}

function usageIn({ db }: Source, scopes: number[] | undefined, from: number, to: number): Usage[] {
  // The totals since the last reset are summed up already.
  const which = scopes ?? ((db.meta<number>('resetAt') ?? -1) < from ? [ALL] : undefined)
  const rows = db.value<string>(
    `SELECT json_group_array(json_array(t, model, ${WHOLE_TOKENS})) FROM usage
     WHERE scope IN ${which ? LIST : '(SELECT n FROM sessions WHERE t >= ?)'} AND t >= ? AND t <= ?`,
    which ? JSON.stringify(which) : from,
    from,
    to,
  )!
  return (JSON.parse(rows) as UsageRow[]).map(toUsage)
}

/**
 * Usage is kept by the quarter of an hour. Of the two quarters that the range cuts, the finer summaries say what share
 * of the tokens lies inside it. With no `scopes`, it is that of all sessions.
 */
export function costWithin(source: Source, scopes: number[] | undefined, { from, to }: Span, prices: PriceList) {
  const all = usageIn(source, scopes, floorTo(from, QUARTER_MS), to)

  function inside(usage: Usage): Usage {
    const last = usage.at + QUARTER_MS - 1
    if (usage.at >= from && (last <= to || to >= source.now)) return usage
    const cut = { from: Math.max(from, usage.at), to: Math.min(to, last) }
    const { sums } = sumOf(summariesWithin(source, scopes ?? [ALL], cut))
    const share = { ...usage }
    for (const kind of TOKENS) {
      const whole = all.reduce((sum, other) => sum + (other.at === usage.at ? other[kind] : 0), 0)
      share[kind] *= whole && Math.min(1, sums[kind] / whole)
    }
    return share
  }

  const bill = new Bill(prices)
  for (const usage of all.map(inside)) if (TOKENS.some((kind) => usage[kind])) bill.add(usage)
  return bill.spending().cost
}
