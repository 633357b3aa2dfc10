/** A row of `check_runs` is a JSON list of one check's results within a minute, as text or deflated. */
import { deflateSync, inflateSync } from 'node:zlib'
import { codeOf } from '#shared/errors'
import type { Run } from './check-summary'
import { DamagedFileError, parseStored } from './database'
import type { Database } from './database'
import { LIST } from './records'

/** Results of one check repeat each other, so one alone gains little. */
const MIN_RUNS_TO_DEFLATE = 2
/** Rows are small and many. The default would leave 16 KB of garbage for each. */
const chunkSize = 2048

export type StoredRuns = string | Uint8Array

/** `runs` are each the JSON of a `Run`. */
export function storeRuns(db: Database, minute: number, n: number, runs: string[]): void {
  const json = `[${runs.join()}]`
  const stored = runs.length < MIN_RUNS_TO_DEFLATE ? json : deflateSync(json, { chunkSize })
  db.run('INSERT INTO check_runs VALUES (?, ?, ?)', minute, n, stored)
}

export function jsonOfRuns(stored: StoredRuns): string {
  if (typeof stored === 'string') return stored
  try {
    return inflateSync(stored, { chunkSize }).toString()
  } catch (error) {
    const isDamage = ['Z_DATA_ERROR', 'Z_BUF_ERROR', 'Z_NEED_DICT'].includes(codeOf(error) ?? '')
    throw isDamage ? new DamagedFileError('Stored results are damaged') : error
  }
}

/** One check's results in these minutes, which are a JSON list, in the order that they were stored. */
export const loadRuns = (db: Database, n: number, minutes: string): Run[] =>
  db
    .all<[StoredRuns]>(`SELECT runs FROM check_runs WHERE t IN ${LIST} AND n = ? ORDER BY t, rowid`, minutes, n)
    .flatMap(([stored]) => parseStored<Run[]>(jsonOfRuns(stored)))
