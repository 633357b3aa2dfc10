import type { ReportSession, Span } from '#shared/api/report'
import type { PauseCause } from '#shared/budgets'
import type { SessionRecord } from '../../model/records'
import { openWaitsOf } from '../../model/spells'
import type { WaitKind } from '../../model/spells'
import type { Database } from '../store/database'
import { LIST } from '../store/records'

export type Wait = [on: WaitKind, since: number, until: number, by: PauseCause | null]

/** Those of a session and its subagents that meet the span. One that is going on lasts until `Infinity`. */
export function waitsOf(db: Database, scopes: number[], open: SessionRecord[], { from, to }: Span): Wait[] {
  const over = db.value<string>(
    `SELECT json_group_array(json_array(event ->> 'on', event ->> 'since', t, event ->> 'by')) FROM moments INDEXED BY moments_by_scope
     WHERE scope IN ${LIST} AND type = 'waited' AND t > ?`,
    JSON.stringify(scopes),
    from,
  )!
  const going = open.flatMap((record) =>
    Object.entries(openWaitsOf(record, record.lastActiveAt)).map(
      ([on, since]) => [on, since, Infinity, record.pausedBy ?? null] as Wait,
    ),
  )
  return [...(JSON.parse(over) as Wait[]), ...going].filter(([, since]) => since <= to)
}

/** How much of the span they cover together. */
export function covered(waits: Wait[], { from, to }: Span): number {
  let [sum, reached] = [0, from]
  for (const [, since, until] of waits.toSorted((a, b) => a[1] - b[1])) {
    sum += Math.max(0, Math.min(until, to) - Math.max(since, reached))
    reached = Math.max(reached, until)
  }
  return sum
}

export function timeLost(
  waits: Wait[],
  span: Span,
): Pick<ReportSession, 'waitedMs' | 'waitedFor' | 'pausedMs' | 'pauses'> {
  const on = (...kinds: WaitKind[]) =>
    covered(
      waits.filter(([kind]) => kinds.includes(kind)),
      span,
    )
  const pauses = waits.filter(([kind]) => kind === 'pause')
  const causes = [...new Set(pauses.map(([, , , by]) => by))]
  const pausedFor = (cause: PauseCause | null) => pauses.filter(([, , , by]) => by === cause)
  return {
    waitedMs: on('person', 'device'),
    waitedFor: { personMs: on('person'), deviceMs: on('device') },
    pausedMs: covered(pauses, span),
    pauses: causes.map((by) => ({ by, ms: covered(pausedFor(by), span) })).filter(({ ms }) => ms > 0),
  }
}
