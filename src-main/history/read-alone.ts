import { reportIncidents } from './queries/report-incidents'
import { reportSessions } from './queries/report-sessions'
import type { ReportQuery } from './queries/report-sessions'
import { openToRead } from './store/database'

/** For when no app runs. The file is neither changed nor upgraded, and an app that starts meanwhile is not held up. */
export function readReportAlone(file: string, query: ReportQuery, now: number) {
  const db = openToRead(file)
  try {
    const source = { db, now, checks: new Map(), awake: new Map() }
    return { happened: reportIncidents(source, query), worked: reportSessions(source, { ...query, closed: true }) }
  } finally {
    db.close()
  }
}
