import { openToRead } from './store/database'
import { report, unpackFacts } from './queries/report'
import type { ReportFacts, ReportQuery } from './queries/report'

/** For when no app runs. The file is neither changed nor upgraded, and an app that starts meanwhile is not held up. */
export function readReportAlone(file: string, query: ReportQuery, now: number): ReportFacts {
  const db = openToRead(file)
  try {
    return unpackFacts(report({ db, now, checks: new Map(), awake: new Map() }, { ...query, closed: true }))
  } finally {
    db.close()
  }
}
