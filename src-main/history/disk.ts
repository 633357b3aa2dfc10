import { messageOf } from '#shared/errors'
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

  constructor(
    private readonly file: string,
    private readonly report: (trouble: Trouble | null) => void,
  ) {}

  get isOpen(): boolean {
    return this.db !== undefined
  }

  /** Opens the file when need be. */
  use<T>(work: (db: Database) => T): T {
    if (isLasting(this.trouble)) throw new Error(this.trouble!.reason)
    try {
      return work((this.db ??= openDatabase(this.file)))
    } catch (error) {
      if (isCorrupt(error)) this.close()
      if (!this.db) this.update(troubleOf(error))
      throw error
    }
  }

  /** One transaction. Trouble lasts from a failed one until one succeeds. */
  commit<T>(work: (db: Database) => T): T {
    try {
      const result = this.use((db) => db.transaction(() => work(db)))
      this.update(null)
      return result
    } catch (error) {
      if (this.db) this.update(troubleOf(error))
      throw error
    }
  }

  close(): void {
    this.db?.close()
    this.db = undefined
  }

  private update(trouble: Trouble | null) {
    if (trouble?.reason !== this.trouble?.reason) this.report((this.trouble = trouble))
  }
}
