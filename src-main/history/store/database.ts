import { closeSync, openSync, statfsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { messageOf } from '#shared/errors'
import { entryOf } from '../../model/bounded-names'
import { MIGRATIONS, SCHEMA_VERSION } from './schema'

export type Value = string | number | Uint8Array | null
type Connection = InstanceType<typeof DatabaseSync>

const LOG_INDEX_BYTES = 64 * 1024

export class NewerFileError extends Error {}
export class DamagedFileError extends Error {}

// The binding leaves SQLite's code off the errors of `all()`, so only their fixed wording tells them apart.
const CORRUPT = /^(database disk image is malformed|file is not a database|malformed database schema)/
const FULL = /^(database or disk is full|ENOSPC|EDQUOT)/

export const isCorrupt = (error: unknown): boolean =>
  error instanceof DamagedFileError || CORRUPT.test(messageOf(error))

/** SQLite does not notice damage inside a value. Only for a value exactly as it was read: a failure condemns the file. */
export function parseStored<T>(text: string): T {
  try {
    return JSON.parse(text) as T
  } catch (error) {
    throw typeof text === 'string' ? new DamagedFileError('A stored value is damaged') : error
  }
}

export const isFull = (error: unknown): boolean => FULL.test(messageOf(error))

/** The binding cuts text at a NUL, which would hide the rest of a command or make two names one. */
const bindable = (value: Value) =>
  typeof value === 'string' && value.includes('\0') ? value.replaceAll('\0', '␀') : value

/** Rows come back as arrays, which is much the fastest way across the binding. */
export class Database {
  private readonly statements = new Map<string, ReturnType<Connection['prepare']>>()

  constructor(private readonly connection: Connection) {}

  private prepared(sql: string) {
    return entryOf(this.statements, sql, () => {
      const statement = this.connection.prepare(sql)
      statement.setReturnArrays(true)
      return statement
    })
  }

  all<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values.map(bindable)) as Row[]
  }

  /** The first column of the first row. */
  value<T extends Value>(sql: string, ...values: Value[]): T | undefined {
    return this.all<[T]>(sql, ...values)[0]?.[0]
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.prepared(sql).run(...values.map(bindable)).changes)
  }

  exec(sql: string): void {
    this.connection.exec(sql)
  }

  transaction<T>(work: () => T): T {
    this.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.exec('COMMIT')
      return result
    } finally {
      if (this.connection.isTransaction) this.exec('ROLLBACK')
    }
  }

  meta<T>(key: string): T | undefined {
    const text = this.value<string>('SELECT value FROM meta WHERE key = ?', key)
    return text === undefined ? undefined : parseStored<T>(text)
  }

  setMeta(key: string, value: unknown): void {
    this.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value))
  }

  usedBytes(): number {
    const pragma = (name: string) => this.value<number>(`PRAGMA ${name}`)!
    return (pragma('page_count') - pragma('freelist_count')) * pragma('page_size')
  }

  /** The file stays open until the statements have been collected. */
  close(): void {
    this.statements.clear()
    this.connection.close()
  }
}

function versionOf(db: Database): number {
  const version = db.value<number>('PRAGMA user_version')!
  if (version > SCHEMA_VERSION) throw new NewerFileError('The history file is of a newer version')
  if (version < 1 && db.value('SELECT 1 FROM sqlite_schema LIMIT 1'))
    throw new DamagedFileError('It is another program’s database')
  return version
}

/** Read-only, because a writer's close would fold the log into a file that is not ours to change. */
function refuseIfNotOurs(file: string): void {
  const db = new Database(new DatabaseSync(file, { readOnly: true }))
  try {
    versionOf(db)
  } finally {
    db.close()
  }
}

function prepare(location: string, locking: 'NORMAL' | 'EXCLUSIVE' = 'NORMAL'): Database {
  const db = new Database(new DatabaseSync(location, { timeout: 1000 }))
  try {
    db.exec(`PRAGMA locking_mode = ${locking}`)
    const version = versionOf(db)
    if (version === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL')
    // With the log, NORMAL loses nothing when the process is killed, and cannot corrupt the file in a power cut.
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -1024;
      PRAGMA journal_size_limit = 4194304; PRAGMA temp_store = MEMORY`)
    if (version < SCHEMA_VERSION)
      db.transaction(() => db.exec(`${MIGRATIONS.slice(version).join('')} PRAGMA user_version = ${SCHEMA_VERSION}`))
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** Some network drives report no blocks at all. */
function isOutOfRoom(file: string): boolean {
  const { blocks, bavail, bsize } = statfsSync(dirname(file))
  return blocks > 0 && bavail * bsize < LOG_INDEX_BYTES
}

export function openDatabase(file: string): Database {
  // SQLite gives its log the permissions of the file.
  closeSync(openSync(file, 'a', 0o600))
  // Even reading needs room for the log's index, unless the file is held alone and the index is in memory.
  if (isOutOfRoom(file) && statSync(file).size > 0) return prepare(file, 'EXCLUSIVE')
  refuseIfNotOurs(file)
  return prepare(file)
}

/** One unchanging view of the file. The tables that an older one lacks read as empty. */
export function openToRead(file: string): Database {
  const db = new Database(new DatabaseSync(file, { readOnly: true, timeout: 1000 }))
  try {
    const missing =
      MIGRATIONS.slice(versionOf(db))
        .join('')
        .match(/CREATE TABLE [^;]+;/g) ?? []
    db.exec(`PRAGMA temp_store = MEMORY; ${missing.join('').replaceAll('CREATE TABLE', 'CREATE TEMP TABLE')} BEGIN`)
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

export const openInMemory = (): Database => prepare(':memory:')
