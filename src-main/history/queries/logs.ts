import type { TimeRange } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { ControlHistory, Moment, MomentType, Paged } from '#shared/api/history'
import type { ControlState } from '#shared/wire/control-events'
import { parseStored } from '../store/database'
import { familyOf, LIST, loadSession } from '../store/records'
import { TIERS } from '../store/tallies'
import { activityFrame, boundsOf, floorTo, stepIndex, tierFor } from '../time'
import { awakeSteps, pageOf, positionOf, Where } from './source'
import type { Source } from './source'

interface ListQuery {
  range?: TimeRange
  cursor?: string
  limit: number
}

export function moments(
  { db, now }: Source,
  query: ListQuery & { session?: string; types: MomentType[] },
): Paged<Moment> {
  const [from, to] = boundsOf(query.range, now)
  const where = new Where()
    .and(`type IN ${LIST}`, JSON.stringify(query.types))
    .and('(t, id) < (?, ?) AND t >= ?', ...positionOf(query.cursor, [to, 0]), from)
  if (query.session !== undefined) where.and(`scope IN ${LIST}`, JSON.stringify(familyOf(db, query.session)))
  const rows = db.all<[number, number, string, string | null]>(
    `SELECT t, id, event, (SELECT title FROM sessions WHERE n = scope) FROM moments
     INDEXED BY ${query.session === undefined ? 'moments_by_type' : 'moments_by_scope'}
     WHERE ${where} ORDER BY t DESC, id DESC LIMIT ?`,
    ...where.values,
    query.limit + 1,
  )
  return pageOf(rows, query.limit, ([, id, event, sessionTitle]) => ({
    ...parseStored<Moment>(event),
    id,
    sessionTitle,
  }))
}

/** Those that were open at some time in the range. With a `session`, its own and those that are about none. */
export function alerts(
  { db, now }: Source,
  query: ListQuery & { resolvedOnly?: boolean; session?: string },
): Paged<AlertView> {
  const [from, to] = boundsOf(query.range, now)
  const rows = db.all<[number, number, string]>(
    `SELECT raised, n, alert FROM alerts INDEXED BY alerts_by_raised WHERE (raised, n) < (?, ?) AND t >= ? AND open <= ?
       AND (? OR alert ->> 'session' IS NULL OR alert ->> 'session' IN (SELECT id FROM sessions WHERE n IN ${LIST}))
     ORDER BY raised DESC, n DESC LIMIT ?`,
    ...positionOf(query.cursor, [to, 0]),
    from,
    query.resolvedOnly ? 0 : 1,
    Number(query.session === undefined),
    JSON.stringify(query.session === undefined ? [] : familyOf(db, query.session)),
    query.limit + 1,
  )
  return pageOf(rows, query.limit, ([, , alert]) => parseStored<AlertView>(alert))
}

export function control(source: Source, { session, range }: { session: string; range: TimeRange }): ControlHistory {
  const { db, now } = source
  const frame = activityFrame(range, now)
  const stored = loadSession(db, session)
  if (!stored) return { ...frame, states: frame.t.map(() => null) }

  const tier = tierFor(TIERS, frame.stepMs)!
  const start = floorTo(frame.from, tier)
  const rows = db.all<[number, string]>(
    'SELECT t, state FROM control WHERE scope = ? AND step = ? AND t >= ? AND t < ? ORDER BY t',
    stored.n,
    tier,
    start,
    frame.to,
  )
  const steps = new Map(rows.map(([t, state]) => [stepIndex(frame, t), state]))
  const before = (step: number) =>
    db.value<string>(
      'SELECT state FROM control WHERE scope = ? AND step = ? AND t <= ? ORDER BY t DESC LIMIT 1',
      stored.n,
      step,
      start - step,
    )
  let held = TIERS.filter((step) => step >= tier)
    .map(before)
    .find(Boolean)

  const { closed, lastActiveAt } = stored.record
  const states = awakeSteps(source, frame).map((awake, index) => {
    held = steps.get(index) ?? held
    const holds = steps.has(index) || (awake && !(closed && frame.t[index]! > lastActiveAt))
    return held && holds ? parseStored<ControlState>(held) : null
  })
  return { ...frame, states }
}
