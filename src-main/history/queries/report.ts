import type { AlertView } from '#shared/api/alerts'
import type { Moment } from '#shared/api/history'
import { REPORT_LIMITS } from '#shared/api/report'
import type { Span } from '#shared/api/report'
import type { Prices } from '#shared/config/prices'
import { MINUTE } from '#shared/time'
import { reportSessions } from './report-sessions'
import { gapsIn } from './source'
import type { Source } from './source'

/** How long before an alert is raised something may have been done about its cause. */
export const NEAR_MS = 5 * MINUTE
export const MAX_STEPS = 1000
const MAX_OPEN = 500

/** What is done about an incident, and which moments of each type count. */
const STEP_TYPES = {
  'stop-attempt': 'true',
  'rule-hit': `event ->> 'effect' = 'denied'`,
  hold: `NOT coalesce(event ->> 'pending', 0) AND (SELECT owner FROM sessions WHERE n = scope) IS NULL`,
  woken: 'true',
  'check-wait-end': 'true',
  answer: 'true',
}

/** `root` is the session that a person started. */
export type Step = Extract<Moment, { type: keyof typeof STEP_TYPES }> & { root: string | null }

export interface ReportQuery extends Span {
  prices: Prices
  /** With no app running, nothing is known to have gone on after it stopped. */
  closed?: boolean
}

export type ReportFacts = ReturnType<typeof unpackFacts>

/** Those that were open at some time in the range. The end of a turn is told with its session. */
function alertsIn({ db }: Source, { from, to }: Span) {
  const which = `FROM alerts WHERE t >= ?1 AND raised <= ?2 AND alert ->> 'kind' IS NOT 'finished'`
  const read = (open: number, most: number) =>
    db.all<[number, string]>(
      `SELECT raised, alert ${which} AND open = ?3 ORDER BY t DESC LIMIT ?4`,
      from,
      to,
      open,
      most,
    )
  const open = read(1, MAX_OPEN)
  const rows = [...open, ...read(0, REPORT_LIMITS.incidents - open.length)]
  const isAll = open.length < MAX_OPEN && rows.length < REPORT_LIMITS.incidents
  return {
    alerts: rows.sort((a, b) => a[0] - b[0]),
    moreAlerts: isAll ? 0 : db.value<number>(`SELECT count(*) ${which}`, from, to)! - rows.length,
  }
}

function stepsIn({ db }: Source, { from, to }: Span, rootOf: (id: string) => string) {
  const lists = Object.entries(STEP_TYPES).map(([type, counts]) =>
    db.all<[id: number, event: string, session: string | null]>(
      `SELECT id, event, event ->> 'session' FROM moments INDEXED BY moments_by_type WHERE type = ? AND t >= ? AND t <= ? AND ${counts}
       ORDER BY t DESC LIMIT ${MAX_STEPS + 1}`,
      type,
      from,
      to,
    ),
  )
  return {
    steps: lists
      .flatMap((rows) => rows.slice(0, MAX_STEPS))
      .map(([id, event, session]) => [id, event, session && rootOf(session)] as const),
    crowded: lists.some((rows) => rows.length > MAX_STEPS),
  }
}

export function report(source: Source, { from, to, prices, closed }: ReportQuery) {
  const lastAwake = closed ? (source.db.value<number | null>('SELECT max(t) FROM awake') ?? from) : to
  const { rootOf, ...sessions } = reportSessions(source, { from, to, prices, knownUntil: Math.min(to, lastAwake) })
  const { alerts, moreAlerts } = alertsIn(source, { from, to })
  const earliest = Math.min(from, (alerts[0]?.[0] ?? Infinity) - NEAR_MS)
  return {
    ...sessions,
    alerts,
    moreAlerts,
    ...stepsIn(source, { from: earliest, to }, rootOf),
    gaps: gapsIn(source, { from, to, stepMs: 0, t: [] }),
  }
}

/** Alerts and steps leave the worker as they are stored, since text crosses much faster. Both come out oldest first. */
export const unpackFacts = ({ alerts, steps, ...rest }: ReturnType<typeof report>) => ({
  ...rest,
  alerts: alerts.map(([, text]) => JSON.parse(text) as AlertView),
  steps: steps
    .map(([id, text, root]): Step => Object.assign(JSON.parse(text), { id, root }))
    .sort((a, b) => a.at - b.at || a.id - b.id),
})
