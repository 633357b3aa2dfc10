import { existsSync, statSync, writeFileSync } from 'node:fs'
import { remove } from '#shared/node/paths'

/** An empty file that says there has been a history here, so that its loss is not taken for a first start. */
const traceOf = (file: string) => `${file}.started`

export function leaveTrace(file: string): void {
  try {
    writeFileSync(traceOf(file), '', { mode: 0o600, flag: 'a' })
  } catch {
    // On a full disk the history matters more. The next start tries again.
  }
}

/** What tells this file from another of its name. Undefined when there is none, or it is empty. */
export function identityOf(file: string): bigint | undefined {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  return stats?.size ? stats.ino : undefined
}

export const wasLostMeanwhile = (file: string): boolean => existsSync(traceOf(file)) && identityOf(file) === undefined

/** Removes the log of a file that has gone, which would damage the next one, and with `emptied` what is left of the file. */
export async function clearRemains(file: string, emptied: boolean): Promise<void> {
  for (const suffix of ['-wal', '-shm', ...(emptied ? [''] : [])]) await remove(file + suffix)
}
