import type { Computer, Machine, ScriptFile } from '../../rules/machine'
import { decodeText } from '../json-file'
import type { Finding, Question, Reader } from './look-up'
import { beginWait } from './patience'

/** For each answer. A disk that was asleep takes several seconds to spin up. */
const DEADLINE_MS = 10_000
/** Enough to tell a compiled program from a script. */
const HEAD_CHARS = 512
const LATE = Symbol('late')

export interface Reading {
  reader: Reader
  /** Ends the wait early. */
  signal?: AbortSignal
  deadlineMs?: number
}

/** Asks until an answer is overdue, and from then on answers `LATE`. */
function beginReading({ reader, signal, deadlineMs = DEADLINE_MS }: Reading) {
  const deadline = new AbortController()
  const expire = () => deadline.abort()
  const late = new Promise<typeof LATE>((resolve) => deadline.signal.addEventListener('abort', () => resolve(LATE)))
  signal?.addEventListener('abort', expire)
  if (signal?.aborted) expire()
  return {
    ask: (questions: Question[]) =>
      deadline.signal.aborted
        ? late
        : Promise.race([late, reader(questions, deadline.signal)]).finally(beginWait(deadlineMs, expire)),
    end: () => signal?.removeEventListener('abort', expire),
  }
}

function scriptOf(path: string, { real, bytes, isLarge }: Finding): ScriptFile {
  if (!real || !bytes) return { path, fault: 'unreadable' }
  if (decodeText(bytes.subarray(0, HEAD_CHARS)).includes('\0')) return { path: real, fault: 'binary' }
  return isLarge ? { path: real, fault: 'unreadable' } : { path: real, text: decodeText(bytes) }
}

const NO_ANSWERS: Pick<Machine, 'readScript' | 'listFolder'> = {
  readScript: (path) => ({ path, fault: 'late' }),
  listFolder: () => undefined,
}

/** For a caller that cannot wait: no file answers in time. */
export const withoutFiles = (computer: Computer): Machine => ({ ...computer, ...NO_ANSWERS })

/**
 * Gives the rules their files without ever waiting on a disk. `work` is run on what has been read so far, with all else
 * taken as missing, and again after each file that turns out to be there. Work that asks for no file is done at once.
 * It is also given the texts that were read.
 */
export function withFiles<T>(
  computer: Computer,
  reading: Reading,
  work: (machine: Machine, texts: string[]) => T,
): T | Promise<T> {
  const scripts = new Map<string, ScriptFile | undefined>()
  const listings = new Map<string, string[]>()
  const texts: string[] = []
  let unread: Question[] = []
  let isLate = false

  const machine: Machine = {
    ...computer,
    // A run that has guessed is thrown away, so it need not try slow patterns.
    timeLimit: (slow) => (unread.length > 0 ? undefined : computer.timeLimit(slow)),
    readScript(path) {
      if (scripts.has(path)) return scripts.get(path)
      return isLate ? NO_ANSWERS.readScript(path) : void unread.push({ want: 'script', path })
    },
    listFolder(path) {
      if (listings.has(path) || isLate) return listings.get(path)
      unread.push({ want: 'listing', path })
      return []
    },
  }

  function learn(found: Finding | undefined) {
    for (const [at, { want, path }] of unread.slice(0, found && found.at + 1).entries()) {
      const own = at === found?.at ? found : undefined
      if (want === 'listing') listings.set(path, own?.names ?? [])
      else scripts.set(path, own && scriptOf(path, own))
      if (own) texts.push(scripts.get(path)?.text ?? '')
    }
  }

  async function readOn(): Promise<T> {
    const { ask, end } = beginReading(reading)
    try {
      for (;;) {
        const found = await ask(unread)
        if (found === LATE) isLate = true
        else learn(found)
        unread = []
        const result = work(machine, texts)
        if (unread.length === 0) return result
      }
    } finally {
      end()
    }
  }

  const result = work(machine, texts)
  return unread.length === 0 ? result : readOn()
}

/** The first of some paths that exists. If the disk does not answer, the first of all. */
export async function firstPresent(paths: string[], reading: Reading): Promise<string | undefined> {
  const { ask, end } = beginReading(reading)
  const found = await ask(paths.map((path) => ({ want: 'presence', path }))).finally(end)
  return found === LATE ? paths[0] : found && paths[found.at]
}
