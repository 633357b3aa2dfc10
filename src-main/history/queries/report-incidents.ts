import type { Moment } from '#shared/api/history'
import { REPORT_LIMITS } from '#shared/api/report'
import type { Span } from '#shared/api/report'
import { MINUTE } from '#shared/time'
import { rootOf } from '../../model/tree'
import { WHILE_OPEN } from '../store/alert-writer'
import type { Database } from '../store/database'
import { LIST } from '../store/records'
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

/** `root` is the session that a person started, and `rootTitle` its title. */
export type Step = Extract<Moment, { type: keyof typeof STEP_TYPES }> & {
  root: string | null
  rootTitle: string | null
}

export type IncidentFacts = ReturnType<typeof reportIncidents>

/** Those that were open at some time in the range, oldest first. The end of a turn is told with its session. */
function alertsIn({ db }: Source, { from, to }: Span) {
  // Searching the text first spares parsing most of them.
  const which = `FROM alerts WHERE t >= ?1 AND raised <= ?2
    AND (NOT instr(alert, '"finished"') OR alert ->> 'kind' IS NOT 'finished')`
  const read = (since: number, open: number, most: number) =>
    db.all<[number, string]>(
      `SELECT raised, alert ${which} AND open = ?3 ORDER BY t DESC LIMIT ?4`,
      since,
      to,
      open,
      most,
    )
  const open = read(WHILE_OPEN, 1, MAX_OPEN)
  const rows = [...open, ...read(from, 0, REPORT_LIMITS.incidents - open.length)].sort((a, b) => a[0] - b[0])
  const isAll = open.length < MAX_OPEN && rows.length < REPORT_LIMITS.incidents
  return {
    alerts: rows.map(([, text]) => text),
    moreAlerts: isAll ? 0 : db.value<number>(`SELECT count(*) ${which}`, from, to)! - rows.length,
    firstRaisedAt: rows[0]?.[0] ?? Infinity,
  }
}

/** Finds the root of any of these sessions. */
function rootFinder(db: Database, ids: string[]) {
  const rows = db.value<string>(
    `WITH RECURSIVE line (id, owner, title) AS (
       SELECT id, owner, title FROM sessions WHERE id IN ${LIST}
       UNION SELECT s.id, s.owner, s.title FROM sessions s JOIN line ON s.id = line.owner
     ) SELECT json_group_array(json_array(id, owner, title)) FROM line`,
    JSON.stringify(ids),
  )!
  const member = (id: string, parent: string | null, title: string | null) => ({
    id,
    parent,
    subagent: parent !== null,
    title,
  })
  const known = new Map((JSON.parse(rows) as Parameters<typeof member>[]).map((row) => [row[0], member(...row)]))
  return (id: string) => rootOf(known.get(id) ?? member(id, null, null), (other) => known.get(other))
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
  const rows = lists.flatMap((list) => list.slice(0, MAX_STEPS))
  const findRoot = rootFinder(
    db,
    rows.flatMap(([, , session]) => session ?? []),
  )
  return {
    steps: rows.map(([id, event, session]) => {
      const root = session === null ? undefined : findRoot(session)
      return [id, event, root?.id ?? null, root?.title ?? null] as const
    }),
    crowded: lists.some((list) => list.length > MAX_STEPS),
  }
}

/** Alerts and steps leave the worker as they are stored, since text crosses much faster. */
export function reportIncidents(source: Source, { from, to }: Span) {
  const { firstRaisedAt, ...alerts } = alertsIn(source, { from, to })
  return { ...alerts, ...stepsIn(source, { from: Math.min(from, firstRaisedAt - NEAR_MS), to }) }
}

/** Oldest first. */
export const unpackSteps = ({ steps }: IncidentFacts): Step[] =>
  steps
    .map(([id, text, root, rootTitle]): Step => Object.assign(JSON.parse(text), { id, root, rootTitle }))
    .sort((a, b) => a.at - b.at || a.id - b.id)
