import { entryOf } from '../../model/bounded-names'
import type { AboutCheck, PendingChecks } from './check-writer'
import { parseStored } from './database'
import type { Database } from './database'

/**
 * Adding a result to its summaries rewrites several rows, so that is done in batches. Until then the results of all
 * checks wait together in one row of `meta` for each commit, where they outlast a kill.
 */
const PREFIX = 'runs '
const IN_LOG = `key GLOB '${PREFIX}*'`

export type CheckRuns = [key: string, about: AboutCheck, runs: string[]]

export function addRuns(pending: PendingChecks, added: CheckRuns[]): void {
  for (const [key, about, runs] of added) {
    const entry = entryOf(pending, key, () => ({ about, runs: [] }))
    entry.about = about
    for (const run of runs) entry.runs.push(run)
  }
}

export function logRuns(db: Database, runs: CheckRuns[]): void {
  if (runs.length === 0) return
  const count = db.value<number>(`SELECT count(*) FROM meta WHERE ${IN_LOG}`)!
  db.setMeta(PREFIX + String(count).padStart(9, '0'), runs)
}

export const loggedRuns = (db: Database): CheckRuns[] =>
  db
    .all<[string]>(`SELECT value FROM meta WHERE ${IN_LOG} ORDER BY key`)
    .flatMap(([text]) => parseStored<CheckRuns[]>(text))

export const clearLog = (db: Database): void => void db.run(`DELETE FROM meta WHERE ${IN_LOG}`)
