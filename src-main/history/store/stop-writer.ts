import type { StopAttempt } from '#shared/api/devices'
import type { Database } from './database'
import { ALL, loadSession } from './records'

export function writeStopAttempt(db: Database, attempt: StopAttempt): void {
  const scope = (attempt.session !== undefined && loadSession(db, attempt.session)?.n) || ALL
  const sql = 'INSERT INTO moments (t, scope, type, event) VALUES (?, ?, ?, ?)'
  db.run(sql, attempt.at, scope, attempt.type, JSON.stringify(attempt))
}
