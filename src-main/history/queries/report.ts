import type { AlertView } from '#shared/api/alerts'
import type { Moment } from '#shared/api/history'
import { REPORT_LIMITS } from '#shared/api/report'
import type { Span } from '#shared/api/report'
import type { Prices } from '#shared/config/prices'
import { MINUTE } from '#shared/time'
import { entryOf } from '../../model/bounded-names'
import { rootOf } from '../../model/tree'
import { reportSessions } from './report-sessions'
import { gapsIn } from './source'
import type { Source } from './source'

/** How long before an alert is raised something may have been done about its cause. */
export const NEAR_MS = 5 * MINUTE
export const MAX_STEPS = 500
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

type Member = Parameters<typeof rootOf>[0]

export interface ReportQuery extends Span {
  prices: Prices
  /** With no app running, nothing is known to have gone on after it stopped. */
  closed?: boolean
}

export type ReportFacts = ReturnType<typeof unpackFacts>

/** Those that were open at some time in the range. The end of a turn is told with its session. */
function alertsIn({ db }: Source, { from, to }: Span) {
  // Searching the text first spares parsing most of them.
  const which = `FROM alerts WHERE t >= ?1 AND raised <= ?2 
    AND (NOT instr(alert, '"finished"') OR alert ->> 'kind' IS NOT 'finished')`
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

function stepsIn({ db }: Source, { from, to }: Span) {
  const lists = Object.entries(STEP_TYPES).map(([type, counts]) =>
    db.all<[id: number, event: string, session: string | null]>(
      `SELECT id, event, event ->> 'session' FROM moments INDEXED BY moments_by_type WHERE type = ? AND t >= ? AND t <= ? AND ${counts}
       ORDER BY t DESC LIMIT ${MAX_STEPS + 1}`,
      type,
      from,
      to,
    ),
  )
  const known = new Map<string, Member | undefined>()
  const find = (id: string) =>
    entryOf(known, id, () => {
      const parent = db.value<string | null>('SELECT owner FROM sessions WHERE id = ?', id)
      return parent === undefined ? undefined : { id, parent, subagent: parent !== null }
    })
  const rootIdOf = (id: string) => rootOf(find(id) ?? { id, parent: null, subagent: false }, find).id
  return {
    steps: lists
      .flatMap((rows) => rows.slice(0, MAX_STEPS))
      .map(([id, event, session]) => [id, event, session && rootIdOf(session)] as const),
    crowded: lists.some((rows) => rows.length > MAX_STEPS),
  }
}

export function report(source: Source, { from, to, prices, closed }: ReportQuery) {
  const lastAwake = closed ? (source.db.value<number | null>('SELECT max(t) FROM awake') ?? from) : to
  const sessions = reportSessions(source, { from, to, prices, knownUntil: Math.min(to, lastAwake) })
  const { alerts, moreAlerts } = alertsIn(source, { from, to })
  const earliest = Math.min(from, (alerts[0]?.[0] ?? Infinity) - NEAR_MS)
  return {
    ...sessions,
    alerts,
    moreAlerts,
    ...stepsIn(source, { from: earliest, to }),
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
