import { readFile } from 'node:fs/promises'
import { RotatingFile } from '#shared/node/rotating-file'
import { isRecord } from '#shared/records'
import { ifPossible, ignore } from '../contain'

export interface LogEntry {
  ts: number
  event: string
  sid?: string
  [field: string]: unknown
}

const ROTATE_BYTES = 8 * 2 ** 20
/** A write costs DSH more than all else that the loop does for several calls. */
const FLUSH_MS = 2000
const NEWLINE = 10

function* entriesFromEnd(bytes: Buffer, session: string): Generator<LogEntry> {
  const mark = Buffer.from(`"sid":${JSON.stringify(session)}`)
  for (let at = bytes.lastIndexOf(mark); at > 0;) {
    const start = bytes.lastIndexOf(NEWLINE, at) + 1
    const end = bytes.indexOf(NEWLINE, at)
    // A line may have been cut short.
    const entry: unknown = ifPossible(() => JSON.parse(bytes.toString('utf8', start, end < 0 ? bytes.length : end)))
    if (isRecord(entry) && entry.sid === session) yield entry as LogEntry
    at = start > 0 ? bytes.lastIndexOf(mark, start - 1) : -1
  }
}

/** `state_log.ndjson`. */
export class StateLog extends RotatingFile<LogEntry> {
  constructor(file: () => string, maxBytes = ROTATE_BYTES) {
    super(file, {
      maxBytes,
      flushMs: FLUSH_MS,
      format: (entry) => JSON.stringify(entry),
      lost: (count) => ({ ts: Date.now(), event: 'dropped-warn', count }),
    })
  }

  /** A session's latest entries, oldest first. */
  async read(session: string, count: number): Promise<LogEntry[]> {
    await this.flush()
    const entries: LogEntry[] = []
    for (const file of this.files()) {
      const bytes = await readFile(file).catch(ignore)
      for (const entry of bytes ? entriesFromEnd(bytes, session) : []) {
        if (entries.push(entry) >= count) return entries.reverse()
      }
    }
    return entries.reverse()
  }
}
