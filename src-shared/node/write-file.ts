import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { ensurePrivateFolder } from './paths'

const RETRY_WAITS_MS = [10, 30, 100, 300]

/** Windows refuses to replace a file, or even to open it, while an editor, a virus scanner or the indexer holds it. */
export function isHeldOpen(error: unknown): boolean {
  const { syscall, code = '' } = error as NodeJS.ErrnoException
  return code === 'EBUSY' || (syscall === 'rename' && ['EPERM', 'EACCES'].includes(code))
}

/** Tries again for a moment while the file is held open. */
export function onceFree<Result>(work: () => Result): Result {
  for (const waitMs of RETRY_WAITS_MS) {
    try {
      return work()
    } catch (error) {
      if (!isHeldOpen(error)) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs)
    }
  }
  return work()
}

/** Replaces a file in one step, readable by the user alone. `beforeEachTry` throws to give up. */
export function writePrivateFile(file: string, content: string | Buffer, beforeEachTry?: () => void): void {
  onceFree(() => {
    beforeEachTry?.()
    writeFileAtomic.sync(file, content, { mode: 0o600 })
  })
}

/** The same, in a folder that may not be there yet. */
export function savePrivateCopy(file: string, text: string): void {
  ensurePrivateFolder(dirname(file))
  writePrivateFile(file, text)
}
