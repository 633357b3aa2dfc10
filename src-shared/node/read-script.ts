import { closeSync, constants, opendirSync, openSync, readSync, realpathSync, statSync } from 'node:fs'
import type { ScriptFile } from '../rules/machine'
import { decodeText } from './json-file'

const MAX_SCRIPT_BYTES = 1024 * 1024
/** Enough to tell a compiled program from a script. */
const HEAD_BYTES = 512
const MAX_LISTED = 2000

function readStart(path: string, size: number): string {
  const file = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0))
  try {
    const bytes = Buffer.allocUnsafe(size)
    return decodeText(bytes.subarray(0, readSync(file, bytes, 0, size, 0)))
  } finally {
    closeSync(file)
  }
}

/** Reads a file that a call would run. It opens nothing but a regular file: a pipe could block, and a serial port reset its device. */
export function readScript(path: string): ScriptFile | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats || stats.isDirectory()) return undefined
    if (!stats.isFile()) return { path, fault: 'unreadable' }
    const real = realpathSync.native(path)
    const head = readStart(real, Math.min(stats.size, HEAD_BYTES))
    if (head.includes('\0')) return { path: real, fault: 'binary' }
    if (stats.size > MAX_SCRIPT_BYTES) return { path: real, fault: 'unreadable' }
    return { path: real, text: stats.size > HEAD_BYTES ? readStart(real, stats.size) : head }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return code === 'EACCES' || code === 'EPERM' || code === 'EBUSY' ? { path, fault: 'unreadable' } : undefined
  }
}

export function listFolder(path: string): string[] {
  const names: string[] = []
  try {
    const folder = opendirSync(path)
    try {
      for (let entry = folder.readSync(); entry && names.length < MAX_LISTED; entry = folder.readSync())
        names.push(entry.name)
    } finally {
      folder.closeSync()
    }
  } catch {
    // A folder that cannot be listed gives the shell no names either.
  }
  return names
}
