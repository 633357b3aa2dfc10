import type { HistoryLimits } from '#shared/config/history'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { SECONDS_KEPT_MS } from '../time'
import { CHECK_TIER_KEPT_MS, CHECK_TIERS } from './check-writer'
import type { Database } from './database'
import { TIERS } from './tallies'

/** Rows deleted in one go: few enough that events and queries are not kept waiting. */
const SLICE = 2000
const FREE_PAGES = 256
const MAX_ADVANCE_MS = 4 * HOUR

/** Some of a table's rows. */
type Rows = [table: string, which: string]

const all = (table: string): Rows => [table, 'true']
const tier = (table: string, step: number): Rows => [table, `step = ${step}`]
const bySecond = [tier('tallies', SECOND), tier('control', SECOND)]
const checkTier = (step: number) => tier('check_summaries', step)

const EVERYTHING: Rows[] = [
  all('check_runs'),
  all('calls'),
  all('outages'),
  all('moments'),
  ...TIERS.flatMap((step) => [tier('control', step), tier('tallies', step)]),
  ...CHECK_TIERS.map(checkTier),
  ...['sessions', 'alerts', 'checks', 'awake'].map(all),
]

/** Over the size limit, these go in order, each oldest first and down to the age beside it. */
const SHEDDING: [Rows, number][] = [
  [all('check_runs'), DAY],
  [checkTier(MINUTE), DAY],
  [all('check_runs'), HOUR],
  [checkTier(MINUTE), 7 * HOUR],
  [checkTier(10 * MINUTE), 2 * DAY],
  [all('calls'), DAY],
  [all('outages'), DAY],
  [tier('control', MINUTE), 2 * DAY],
  [all('moments'), 7 * DAY],
  [all('calls'), MINUTE],
  [checkTier(HOUR), 8 * DAY],
  ...[...EVERYTHING, all('instances')].map((rows): [Rows, number] => [rows, -DAY]),
]

function deleteSlice(db: Database, [table, which]: Rows, before: number): boolean {
  const from = `FROM ${table} WHERE ${which}`
  const last = db.value<number>(`SELECT max(t) FROM (SELECT t ${from} AND t < ? ORDER BY t LIMIT ${SLICE})`, before)
  return last != null && db.run(`DELETE ${from} AND t <= ?`, last) > 0
}

/**
 * The time that ages are counted from. It follows the clock, but by at most four hours a pass,
 * so that a clock set years ahead by mistake does not wipe the history.
 */
function advanceClock(db: Database, now: number): number {
  const time = Math.min(now, (db.meta<number>('agedTo') ?? now) + MAX_ADVANCE_MS)
  db.setMeta('agedTo', time)
  return time
}

/** Each step deletes one slice. */
export function* pruneByAge(db: Database, { keepDays }: HistoryLimits, now: number): Generator<void> {
  const time = advanceClock(db, now)
  const ages: [Rows, number][] = [
    ...bySecond.map((rows): [Rows, number] => [rows, SECONDS_KEPT_MS]),
    ...Object.entries(CHECK_TIER_KEPT_MS).map(([step, age]): [Rows, number] => [checkTier(+step), age! + HOUR]),
    // A summary is dated by its start, and the longest covers a day.
    ...EVERYTHING.map((rows): [Rows, number] => [rows, (keepDays + (rows[1] === 'true' ? 0 : 1)) * DAY]),
    [['instances', 'gone'], keepDays * DAY],
  ]
  for (const [rows, age] of ages) while (deleteSlice(db, rows, time - age)) yield
}

export function* pruneBySize(db: Database, maxBytes: number, now: number): Generator<void> {
  for (const [rows, age] of SHEDDING) while (db.usedBytes() > maxBytes && deleteSlice(db, rows, now - age)) yield
  // Some free pages stay, to be filled again.
  const hasSpare = () => db.value<number>('PRAGMA freelist_count')! > FREE_PAGES
  if (!hasSpare()) return
  while (hasSpare()) yield db.exec(`PRAGMA incremental_vacuum(${FREE_PAGES})`)
  // The file only shrinks when its log is folded in.
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
}
