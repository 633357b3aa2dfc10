import type { Span } from '#shared/api/report'
import { MINUTE, SECOND } from '#shared/time'
import { QUARTER_MS } from '../../model/ledger'
import { Bill } from '../../model/pricing'
import type { PriceList, Usage } from '../../model/pricing'
import { ALL, LIST, toUsage } from '../store/records'
import type { UsageRow } from '../store/records'
import { cover, sumOf } from '../store/tallies'
import { ceilTo, floorTo, SECONDS_KEPT_MS } from '../time'
import type { Source } from './source'

const TOKENS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const

/** What the sessions did in a span: to the second where those summaries reach, and to the minute before that. */
export function sumsWithin({ db, now }: Source, scopes: number[], { from, to }: Span) {
  const grain = (time: number) => (time > now - SECONDS_KEPT_MS + MINUTE ? SECOND : MINUTE)
  const [start, end] = [floorTo(from, grain(from)), ceilTo(to + 1, grain(to))]
  return sumOf(cover(db, scopes, start, end, 60 * MINUTE, false)).sums
}

/**
 * Usage is kept by the quarter of an hour. Of the two quarters that the range cuts, the finer summaries say what share
 * of the tokens lies inside it. With no `scopes`, it is that of all sessions.
 */
export function costWithin(source: Source, scopes: number[] | undefined, { from, to }: Span, prices: PriceList) {
  const rows = source.db.value<string>(
    `SELECT json_group_array(json_array(t, model, a, b, c, d)) FROM (
       SELECT t, model, sum(input) a, sum(cache_read) b, sum(cache_write) c, sum(output) d FROM usage
       WHERE scope IN ${scopes ? LIST : '(SELECT n FROM sessions WHERE t >= ?)'} AND t >= ? AND t <= ? GROUP BY t, model
     )`,
    scopes ? JSON.stringify(scopes) : from,
    floorTo(from, QUARTER_MS),
    to,
  )!
  const all = (JSON.parse(rows) as UsageRow[]).map(toUsage)

  function inside(usage: Usage): Usage {
    const last = usage.at + QUARTER_MS - 1
    if (usage.at >= from && (last <= to || to >= source.now)) return usage
    const sums = sumsWithin(source, scopes ?? [ALL], { from: Math.max(from, usage.at), to: Math.min(to, last) })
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
