import type { Usage } from '../../model/pricing'
import { ownerOf } from '../../model/tree'
import type { InstanceRecord, PackedInstance, SessionRecord } from '../../model/records'
import { parseStored } from './database'
import type { Database } from './database'

/** The scope of what belongs to no one session. */
export const ALL = 0
const MAX_FAMILY = 5000

export function loadInstance(db: Database, id: string): InstanceRecord | undefined {
  const text = db.value<string>('SELECT record FROM instances WHERE id = ?', id)
  if (text === undefined) return undefined
  const stored = parseStored<PackedInstance>(text)
  return { ...stored, calls: new Map(stored.calls) }
}

export function saveInstance(db: Database, instance: PackedInstance, now: number): void {
  const { info, through, gone } = instance
  const record = JSON.stringify(instance)
  db.run('INSERT OR REPLACE INTO instances VALUES (?, ?, ?, ?, ?)', info.id, now, through, Number(gone), record)
}

export function loadSession(db: Database, id: string): { n: number; record: SessionRecord } | undefined {
  const [row] = db.all<[number, string]>('SELECT n, record FROM sessions WHERE id = ?', id)
  return row && { n: row[0], record: parseStored<SessionRecord>(row[1]) }
}

/** Returns its number. */
export function saveSession(db: Database, record: SessionRecord): number {
  const { id, lastActiveAt, startedAt, closed, instance, cwd, title } = record
  return db.value<number>(
    `INSERT INTO sessions (id, t, started, owner, open_in, cwd, title, record) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
     ON CONFLICT (id) DO UPDATE SET t = ?2, started = ?3, owner = ?4, open_in = ?5, cwd = ?6, title = ?7, record = ?8
     RETURNING n`,
    id,
    lastActiveAt,
    startedAt,
    ownerOf(record),
    closed ? null : instance,
    cwd,
    title,
    JSON.stringify(record),
  )!
}

/** The scopes of a session and of its subagents at any depth. */
export const familyOf = (db: Database, id: string): number[] =>
  db
    .all<[number]>(
      `WITH RECURSIVE family (n, id) AS (
         SELECT n, id FROM sessions WHERE id = ?
         UNION SELECT s.n, s.id FROM sessions s JOIN family ON s.owner = family.id LIMIT ${MAX_FAMILY}
       ) SELECT n FROM family`,
      id,
    )
    .flat()

/** In SQL, `column IN ${LIST}` takes a JSON array. */
export const LIST = '(SELECT value FROM json_each(?))'

export type UsageRow = [at: number, model: string, input: number, cacheRead: number, cacheWrite: number, output: number]

export const toUsage = ([at, model, input, cacheRead, cacheWrite, output]: [...UsageRow, ...unknown[]]): Usage => ({
  at,
  model,
  input,
  cacheRead,
  cacheWrite,
  output,
})

export const loadUsage = (db: Database, scopes: number[], from = 0): Usage[] =>
  db
    .all<UsageRow>(
      `SELECT t, model, sum(input), sum(cache_read), sum(cache_write), sum(output) FROM usage
       WHERE scope IN ${LIST} AND t >= ? GROUP BY t, model`,
      JSON.stringify(scopes),
      from,
    )
    .map(toUsage)

export function addUsage(
  db: Database,
  scope: number,
  { at, model, input, cacheRead, cacheWrite, output }: Usage,
): void {
  db.run(
    `INSERT INTO usage VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET
     input = input + ?4, cache_read = cache_read + ?5, cache_write = cache_write + ?6, output = output + ?7`,
    scope,
    at,
    model,
    input,
    cacheRead,
    cacheWrite,
    output,
  )
}
