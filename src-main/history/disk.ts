import { existsSync } from 'node:fs'
import { messageOf } from '#shared/errors'
import { identityOf, leaveTrace } from './lost-file'
import { isLasting } from './protocol'
import type { Trouble } from './protocol'
import { isCorrupt, isFull, NewerFileError, openDatabase } from './store/database'
import type { Database } from './store/database'

function troubleOf(error: unknown): Trouble {
  const reason = messageOf(error)
  if (error instanceof NewerFileError) return { kind: 'newer', reason }
  if (isCorrupt(error)) return { kind: 'corrupt', reason }
  return { kind: isFull(error) ? 'full' : 'failed', reason }
}

/** The history file, and what is wrong with it. */
export class Disk {
  trouble: Trouble | null = null
  private db?: Database
  private identity?: bigint

  constructor(
    private readonly file: string,
    private readonly report: (trouble: Trouble | null) => void,
    private readonly onOpen: (db: Database) => void,
  ) {}

  get isOpen(): boolean {
    return this.db !== undefined
  }

  /** Opens the file when need be. */
  use<T>(work: (db: Database) => T): T {
    if (isLasting(this.trouble)) throw new Error(this.trouble!.reason)
    try {
      return work(this.db ?? this.open())
    } catch (error) {
      if (isCorrupt(error)) this.close()
      if (!this.db) this.update(troubleOf(error))
      throw error
    }
  }

  /** One transaction. Trouble lasts from a failed one until one succeeds. */
  commit<T>(work: (db: Database) => T): T {
    this.lookForFile()
    try {
      const result = this.use((db) => db.transaction(() => work(db)))
      this.update(null)
      return result
    } catch (error) {
      if (this.db) this.update(troubleOf(error))
      throw error
    }
  }

  /** SQLite would go on writing to a file that has been deleted, emptied or replaced, and all of it would be lost. */
  lookForFile(): void {
    if (!this.db) return
    const identity = identityOf(this.file)
    if (identity === this.identity) return
    const emptied = identity === undefined && existsSync(this.file)
    this.close()
    this.update({ kind: 'gone', reason: emptied ? 'emptied' : identity === undefined ? 'deleted' : 'replaced' })
  }

  /** Closes it with its log folded in, so that the one file is the whole history. */
  finish(): void {
    try {
      this.db?.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    } finally {
      this.close()
    }
  }

  private open(): Database {
    const db = (this.db = openDatabase(this.file))
    this.identity = identityOf(this.file)
    leaveTrace(this.file)
    this.onOpen(db)
    return db
  }

  private close(): void {
    this.db?.close()
    this.db = undefined
  }

  private update(trouble: Trouble | null) {
    if (trouble?.reason !== this.trouble?.reason) this.report((this.trouble = trouble))
  }
}
