import type { AlertView } from '#shared/api/alerts'
import type { Database } from './database'

/** The `t` of an open alert, which does not age. */
export const WHILE_OPEN = Number.MAX_SAFE_INTEGER

export function writeAlert(db: Database, alert: AlertView): void {
  const { id, raisedAt, resolvedAt } = alert
  db.run(
    `INSERT INTO alerts (id, raised, t, open, alert) VALUES (?1, ?2, ?3, ?4, ?5)
     ON CONFLICT DO UPDATE SET t = ?3, open = ?4, alert = ?5`,
    id,
    raisedAt,
    resolvedAt ?? WHILE_OPEN,
    Number(resolvedAt === null),
    JSON.stringify(alert),
  )
}

export function closeAlertsBut(db: Database, ids: string[], at: number): void {
  db.run(
    `UPDATE alerts SET open = 0, t = max(raised, ?1), alert = json_set(alert, '$.resolvedAt', max(raised, ?1))
     WHERE open = 1 AND json_valid(alert) AND id NOT IN (SELECT value FROM json_each(?2))`,
    at,
    JSON.stringify(ids),
  )
}
