import type { CallView, TimeRange } from '#shared/api/activity'
import type { Paged } from '#shared/api/history'
import type { Outcome } from '#shared/outcome'
import { familyOf, LIST } from '../store/records'
import { boundsOf } from '../time'
import { cursorAt, pageOf, positionOf, Where } from './source'
import type { Position, Source } from './source'

/** A filtered list looks at this many calls at a time, so that it can be cancelled and holds nothing up. */
const SCAN = 20_000

export interface CallQuery {
  range?: TimeRange
  session?: string
  search?: string
  tool?: string
  outcomes?: Outcome[]
  cursor?: string
  limit: number
}

type Row = [
  at: number,
  id: number,
  /** The id, title and folder of its session, as JSON. */
  about: string | null,
  tool: string,
  summary: string,
  outcome: Outcome,
  code: string | null,
  error: string | null,
  inferred: number,
  latencyMs: number | null,
  bytesIn: number,
  bytesOut: number,
]

function toCall(row: Row): CallView {
  const [at, id, about, tool, summary, outcome, code, error, inferred, latencyMs, bytesIn, bytesOut] = row
  const [session = null, sessionTitle = null, cwd = null] = JSON.parse(about ?? '[]') as (string | null)[]
  const result = { outcome, code, error, inferred: !!inferred, latencyMs, bytesIn, bytesOut }
  return { id, at, session, sessionTitle, cwd, tool, summary, ...result }
}

/** A page may be short, or empty, and still have a `next`. */
export function calls({ db, now }: Source, query: CallQuery): Paged<CallView> {
  const { session, search, tool, outcomes, limit } = query
  const [from, to] = boundsOf(query.range, now)
  const start = positionOf(query.cursor, [to, 0])
  const table = session === undefined ? 'calls' : 'calls INDEXED BY calls_by_scope'
  const where = new Where().and('(t, id) < (?, ?)', ...start)
  if (session !== undefined) where.and(`scope IN ${LIST}`, JSON.stringify(familyOf(db, session)))

  const [end] =
    search || tool !== undefined || outcomes?.length
      ? db.all<Position>(
          `SELECT t, id FROM ${table} WHERE ${where} AND t >= ? ORDER BY t DESC, id DESC LIMIT 1 OFFSET ${SCAN}`,
          ...where.values,
          from,
        )
      : []
  where.and('(t, id) >= (?, ?)', ...(end ?? [from, 0]))
  if (tool !== undefined) where.and('tool = ?', tool)
  if (outcomes?.length) where.and(`outcome IN ${LIST}`, JSON.stringify(outcomes))
  where.search(`concat_ws(' ', tool, summary, code, error)`, search)

  const rows = db.all<Row>(
    `SELECT t, id, (SELECT json_array(s.id, s.title, s.cwd) FROM sessions s WHERE s.n = scope), tool, summary, outcome, code, error, inferred,
       latency, bytes_in, bytes_out FROM ${table} WHERE ${where} ORDER BY t DESC, id DESC LIMIT ?`,
    ...where.values,
    limit + 1,
  )
  const page = pageOf(rows, limit, toCall)
  return { ...page, next: page.next ?? (end ? cursorAt(end) : null) }
}
