import type { TimeRange } from '#shared/api/activity'
import type { Paged } from '#shared/api/history'
import type { CheckKind, CheckState } from '#shared/checks/status'
import { MINUTE } from '#shared/time'
import { jsonOfRuns } from '../store/check-runs'
import type { StoredRuns } from '../store/check-runs'
import type { Run } from '../store/check-summary'
import type { AboutCheck } from '../store/check-writer'
import { parseStored } from '../store/database'
import { LIST } from '../store/records'
import { boundsOf, floorTo } from '../time'
import { cursorAt, positionOf } from './source'
import type { Source } from './source'

/** A page ends after this many stored rows, or this much text. */
const SCAN = 2000
const PAGE_CHARS = 300_000

export interface CheckResult {
  at: number
  id: string
  workspace: string | null
  kind: CheckKind
  state: CheckState
  durationMs: number | null
  reasons: string[]
  data: Record<string, unknown>
}

/** Oldest minute first. A page may be empty and still have a `next`. */
export function checkResults(
  { db, now }: Source,
  query: { keys?: string[]; range?: TimeRange; cursor?: string },
): Paged<CheckResult> {
  const [from, to] = boundsOf(query.range, now)
  const [t, after] = positionOf(query.cursor, [floorTo(from, MINUTE), 0])
  const wanted =
    query.keys &&
    new Set(db.all<[number]>(`SELECT n FROM checks WHERE key IN ${LIST}`, JSON.stringify(query.keys)).flat())
  const rows = db.all<[number, number, number]>(
    `SELECT t, rowid, n FROM check_runs WHERE t >= ?1 AND t < ?2 AND (t > ?1 OR rowid > ?3) ORDER BY t, rowid LIMIT ${SCAN}`,
    t,
    to,
    after,
  )
  const items: CheckResult[] = []
  let chars = 0
  for (const row of rows) {
    if (wanted && !wanted.has(row[2])) continue
    const [stored] = db.all<[string, StoredRuns]>(
      'SELECT about, runs FROM check_runs r JOIN checks USING (n) WHERE r.rowid = ?',
      row[1],
    )
    if (!stored) continue
    const { id, workspace, kind } = parseStored<AboutCheck>(stored[0])
    const json = jsonOfRuns(stored[1])
    for (const [at, state, durationMs, reasons, data] of parseStored<Run[]>(json))
      if (data && at >= from && at < to) items.push({ at, id, workspace, kind, state, durationMs, reasons, data })
    if ((chars += json.length) > PAGE_CHARS) return { items, next: cursorAt(row) }
  }
  return { items, next: rows.length === SCAN ? cursorAt(rows.at(-1)!) : null }
}
