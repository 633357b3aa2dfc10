import type { Work } from '../../model/work'
import { parseStored } from './database'
import type { Database } from './database'

export function loadWork(db: Database, id: string): Work {
  const text = db.value<string>('SELECT work FROM session_work JOIN sessions ON n = scope WHERE id = ?', id)
  return text === undefined ? {} : parseStored<Work>(text)
}

export function saveWork(db: Database, scope: number, work: Work): void {
  db.run('INSERT OR REPLACE INTO session_work VALUES (?, ?)', scope, JSON.stringify(work))
}
