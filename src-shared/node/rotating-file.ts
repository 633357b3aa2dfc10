import { mkdir, open, rename, rmdir, stat } from 'node:fs/promises'
import { dirname } from 'node:path'

const FLUSH_MS = 500
const FLUSH_ENTRIES = 1000
/** Beyond this the disk is not keeping up, and entries are counted instead of kept. */
const MAX_WAITING_ENTRIES = 20_000
const OLD_FILES = 3
const STALE_LOCK_MS = 30_000
const NEWLINE = 10

const ignore = () => {}
const generation = (file: string, age: number): string => (age === 0 ? file : `${file}.${age}`)

/** The lock is a folder, as making one is atomic everywhere. Whoever misses it leaves the rotation to its holder. */
async function rotate(file: string, maxBytes: number): Promise<void> {
  const lock = `${file}.lock`
  try {
    await mkdir(lock)
  } catch {
    if (Math.abs(Date.now() - (await stat(lock)).mtimeMs) > STALE_LOCK_MS) await rmdir(lock)
    return
  }
  try {
    if ((await stat(file)).size < maxBytes) return
    for (let age = OLD_FILES; age > 0; age--)
      await rename(generation(file, age - 1), generation(file, age)).catch(ignore)
  } finally {
    await rmdir(lock)
  }
}

/** One write in append mode, so that the lines of several processes never mix. Returns the file's size. */
async function append(file: string, lines: string): Promise<number> {
  const handle = await open(file, 'a+', 0o600).catch(async () => {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    return open(file, 'a+', 0o600)
  })
  try {
    const { size } = await handle.stat()
    const cutShort = size > 0 && (await handle.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] !== NEWLINE
    return size + (await handle.write(cutShort ? `\n${lines}` : lines)).bytesWritten
  } finally {
    await handle.close()
  }
}

interface Layout<Entry> {
  maxBytes: number
  /** How long an entry may wait for others. */
  flushMs?: number
  /** One line, without its end. */
  format(entry: Entry): string
  /** Stands in for entries that could not be written. */
  lost(count: number): Entry
}

/** A file of lines and three older ones. Adding an entry only queues it, and no failure of the disk reaches the caller. */
export class RotatingFile<Entry> {
  #queue: Entry[] = []
  #waiting = 0
  #dropped = 0
  #timer: NodeJS.Timeout | undefined
  #writing = Promise.resolve()
  readonly #file: () => string
  readonly #layout: Layout<Entry>

  constructor(file: () => string, layout: Layout<Entry>) {
    this.#file = file
    this.#layout = layout
  }

  add(entry: Entry): void {
    if (this.#waiting >= MAX_WAITING_ENTRIES) {
      this.#dropped++
      return
    }
    this.#waiting++
    if (this.#queue.push(entry) >= FLUSH_ENTRIES) void this.flush()
    else this.#timer ??= setTimeout(() => void this.flush(), this.#layout.flushMs ?? FLUSH_MS).unref()
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const batch = this.#queue
    this.#queue = []
    if (batch.length > 0) this.#writing = this.#writing.then(() => this.#write(batch))
    return this.#writing
  }

  /** Newest first. Some may not exist. */
  files(): string[] {
    return Array.from({ length: OLD_FILES + 1 }, (_, age) => generation(this.#file(), age))
  }

  async #write(batch: Entry[]): Promise<void> {
    const { maxBytes, format, lost } = this.#layout
    const dropped = this.#dropped
    this.#dropped = 0
    try {
      const file = this.#file()
      let lines = dropped > 0 ? `${format(lost(dropped))}\n` : ''
      for (const entry of batch) lines += `${format(entry)}\n`
      if ((await append(file, lines)) >= maxBytes) await rotate(file, maxBytes).catch(ignore)
    } catch {
      this.#dropped += dropped + batch.length
    }
    this.#waiting -= batch.length
  }
}
