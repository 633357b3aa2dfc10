import { createHash } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { readRegularFile } from '../regular-file'

/** A larger file is known by its size and change times, which cost nothing to compare before every run. */
export const MAX_HASHED_MIB = 4

/** Fingerprints by path within the workspace. */
export type Fingerprints = Record<string, string>

/** Stands for the fingerprint of a file that the user marked as data. */
export const AS_DATA = 'data'

export interface Content {
  fingerprint: string
  /** Absent when it is too large, or not a regular file. */
  bytes?: Buffer
}

export const sha256 = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex')

/** Changes whenever the file does. Undefined for a folder, or when there is nothing. */
export async function stampOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined)
  return stats && !stats.isDirectory() ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(':') : undefined
}

export async function readContent(path: string): Promise<Content | undefined> {
  const stamp = await stampOf(path)
  if (!stamp) return undefined
  const bytes = await readRegularFile(path, MAX_HASHED_MIB, 'en').catch(() => undefined)
  return { fingerprint: bytes ? sha256(bytes) : stamp, bytes }
}
