import type { CheckKind, CheckState } from '#shared/checks/status'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { entryOf } from '../../model/bounded-names'
import { floorTo } from '../time'
import { storeRuns } from './check-runs'
import { addRun, emptySummary, mergeSummary, packSummary } from './check-summary'
import type { PackedSummary, Run } from './check-summary'
import { parseStored } from './database'
import type { Database } from './database'
import { writeOutages } from './outages'

export const CHECK_TIERS = [MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY] as const
/** The finer summaries go sooner than the rest of the history. */
export const CHECK_TIER_KEPT_MS: Record<number, number | undefined> = { [MINUTE]: 2 * DAY, [10 * MINUTE]: 7 * DAY }

const RECENT_RUNS = 60
const MAX_REASON_CHARS = 120

export interface AboutCheck {
  id: string
  workspace: string | null
  kind: CheckKind
  /** How long one of its readings counts for. */
  holdMs: number
}

/** Results that are not stored yet, by key, each as the JSON of a `Run`. */
export type PendingChecks = Map<string, { about: AboutCheck; runs: string[] }>

export type RecentRun = [at: number, state: CheckState, durationMs: number | null, reason: string | null]

/** One run to a line, so that the list grows and is cut without being parsed. */
export function withRecent(lines: string, runs: Run[]): string {
  const all = lines ? lines.split('\n') : []
  for (const [at, state, durationMs, reasons] of runs.filter((run) => run[4]).slice(-RECENT_RUNS))
    all.push(JSON.stringify([at, state, durationMs, reasons[0]?.slice(0, MAX_REASON_CHARS) ?? null]))
  return all.slice(-RECENT_RUNS).join('\n')
}

function addToSummaries(db: Database, n: number, minutes: [t: number, part: PackedSummary][], now: number) {
  for (const step of CHECK_TIERS) {
    const spans = new Map<number, PackedSummary[]>()
    const oldest = now - (CHECK_TIER_KEPT_MS[step] ?? Infinity) - step
    for (const [t, part] of minutes) if (t >= oldest) entryOf(spans, floorTo(t, step), () => []).push(part)
    for (const [t, parts] of spans) {
      const stored = db.value<string>(
        'SELECT summary FROM check_summaries WHERE step = ? AND t = ? AND n = ?',
        step,
        t,
        n,
      )
      const summary = emptySummary()
      if (stored) mergeSummary(summary, parseStored(stored))
      for (const part of parts) mergeSummary(summary, part)
      const sql = 'INSERT INTO check_summaries VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET summary = ?4'
      db.run(sql, step, t, n, JSON.stringify(packSummary(summary)))
    }
  }
}

export function writeChecks(db: Database, pending: PendingChecks, now: number): void {
  for (const [key, { about, runs: texts }] of pending) {
    const runs = texts.map((text) => JSON.parse(text) as Run)
    const [stored] = db.all<[number, string]>('SELECT n, recent FROM checks WHERE key = ?', key)
    const values = [now, JSON.stringify(about), withRecent(stored?.[1] ?? '', runs)]
    if (stored) db.run('UPDATE checks SET t = ?, about = ?, recent = ? WHERE n = ?', ...values, stored[0])
    const n =
      stored?.[0] ??
      db.value<number>('INSERT INTO checks (t, about, recent, key) VALUES (?, ?, ?, ?) RETURNING n', ...values, key)!

    const minutes = new Map<number, number[]>()
    runs.forEach(([at], index) => entryOf(minutes, floorTo(at, MINUTE), () => []).push(index))
    const parts = Array.from(minutes, ([t, indexes]): [number, PackedSummary] => {
      const summary = emptySummary()
      for (const index of indexes) addRun(summary, runs[index]!)
      storeRuns(
        db,
        t,
        n,
        indexes.map((index) => texts[index]!),
      )
      return [t, packSummary(summary)]
    })
    addToSummaries(db, n, parts, now)
    writeOutages(db, n, runs)
  }
}

/** Only the user's own checks are renamed, whose key is their id. An earlier check of the new name keeps its own series. */
export function renameCheck(db: Database, from: string, to: string): void {
  if (db.value('SELECT n FROM checks WHERE key = ?', from) === undefined) return
  db.run("UPDATE checks SET key = key || ' #' || n WHERE key = ?", to)
  db.run("UPDATE checks SET key = ?1, about = json_set(about, '$.id', ?1) WHERE key = ?2", to, from)
}
