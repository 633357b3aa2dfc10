import { formatProblem } from '#shared/input/problem'
import type { Problem } from '#shared/input/problem'
import { describeError } from '#shared/node/describe-error'
import { RotatingFile } from '#shared/node/rotating-file'
import { excerpt } from '#shared/redact'
import { catchWith } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { MINUTE } from '#shared/time'

const ROTATE_BYTES = 2 * 2 ** 20
const MAX_LINE_CHARS = 500
const MAX_ERROR_CHARS = 2000
/** Of each topic, so that a thousand failing checks cannot crowd out the alert about them. */
const MAX_LINES_PER_MINUTE = 300

/** What was decided and why, in plain English. No method throws or waits for the disk. */
export interface Log {
  /** `topic` is a fixed word or two, such as `alert`. `text` may hold users' text: it becomes one masked line. */
  write(topic: string, text: string): void
  /** An error that nothing expected, with its stack. `where` completes "Error in …". */
  caught(where: string, error: unknown): void
  /** How many were caught since the start. */
  caughtCount(): number
}

const lineOf = (topic: string, text: string) => `${new Date().toISOString()} ${topic}: ${text}`

export function openLog(path: string): Log & Record<'flush' | 'close', () => Promise<void>> {
  const file = new RotatingFile<string>(() => path, {
    maxBytes: ROTATE_BYTES,
    format: (line) => line,
    lost: (count) => lineOf('log', `Lines that could not be written: ${count}`),
  })
  const linesThisMinute = new Map<string, number>()
  let minute: NodeJS.Timeout | undefined
  let caughtCount = 0
  let closed = false

  function endMinute() {
    clearTimeout(minute)
    minute = undefined
    for (const [topic, count] of linesThisMinute) {
      const over = count - MAX_LINES_PER_MINUTE
      if (over > 0) file.add(lineOf(topic, `Lines left out in this minute: ${over}`))
    }
    linesThisMinute.clear()
  }

  function write(topic: string, text: string, maxChars: number) {
    if (closed) return
    minute ??= setTimeout(endMinute, MINUTE).unref()
    const count = (linesThisMinute.get(topic) ?? 0) + 1
    linesThisMinute.set(topic, count)
    if (count <= MAX_LINES_PER_MINUTE) file.add(lineOf(topic, excerpt(text, maxChars)))
  }

  return {
    write: (topic, text) => write(topic, text, MAX_LINE_CHARS),
    caught(where, error) {
      caughtCount++
      write('error', `Error in ${where}: ${describeError(error)}`, MAX_ERROR_CHARS)
      // The process may not have long to live.
      void file.flush()
    },
    caughtCount: () => caughtCount,
    flush: () => file.flush(),
    close() {
      endMinute()
      closed = true
      return file.flush()
    },
  }
}

export function logLoad(log: Log, file: string, problems: Problem[], topic = 'file'): void {
  log.write(topic, `Read ${file}: ${problems.length || 'no'} ${problems.length === 1 ? 'mistake' : 'mistakes'}`)
  for (const problem of problems) log.write(topic, formatProblem(problem))
}

/** Sends every error that nobody else catches to the log, and lets the process live: the other parts still watch. */
export function catchEverything(log: Log): Dispose {
  const onException = (error: unknown) => log.caught('a timer or callback', error)
  const onRejection = (error: unknown) => log.caught('a promise that nothing awaited', error)
  const stopCatching = catchWith(log.caught)
  process.on('uncaughtException', onException).on('unhandledRejection', onRejection)
  return () => {
    stopCatching()
    process.off('uncaughtException', onException).off('unhandledRejection', onRejection)
  }
}
