/** When each check began and stopped failing. A full history sheds single results first, so this is kept apart. */
import type { Run } from './check-summary'
import type { Database } from './database'

export type Outage = [
  began: number,
  /** Its end or, while it goes on, its latest failure. */
  t: number,
  /** What ended it, or `failing`. */
  state: 'failing' | 'ok' | 'disabled',
  reason: string | null,
  /** It was going on when this table was added, so it began earlier than it says. */
  inherited: number,
]

export const OUTAGE_COLUMNS = 'began, t, state, reason, inherited'

/** The outage that was open and those that the runs begin, as the runs leave them. No reading ends nothing. */
export function outagesAfter(open: Outage | undefined, runs: Run[]): Outage[] {
  const outages: Outage[] = open ? [[...open]] : []
  for (const [at, state, , reasons] of runs) {
    const last = outages.at(-1)
    if (state === 'unknown') continue
    if (last?.[2] === 'failing') last.splice(1, 2, Math.max(at, last[0]), state)
    else if (state === 'failing') outages.push([at, at, state, reasons[0] ?? null, 0])
  }
  return outages
}

export function writeOutages(db: Database, n: number, runs: Run[]): void {
  const sql = `SELECT ${OUTAGE_COLUMNS} FROM outages INDEXED BY outages_open WHERE n = ? AND state = 'failing'`
  for (const outage of outagesAfter(db.all<Outage>(sql, n)[0], runs))
    db.run('INSERT OR REPLACE INTO outages VALUES (?, ?, ?, ?, ?, ?)', n, ...outage)
}
