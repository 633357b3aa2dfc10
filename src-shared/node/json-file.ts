import { closeSync, constants, fstatSync, openSync, readFileSync, statSync } from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { codeOf, messageOf } from '../errors'
import { parseJson } from '../input/parse-json'
import type { JsonDocument } from '../input/parse-json'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import type { Dispose } from '../signal'
import { BEAT_MS, onTheBeat } from './on-the-beat'

export const MAX_FILE_BYTES = 4 * 2 ** 20

export type JsonFile = JsonDocument | { kind: 'missing' }

/** Reads UTF-8, UTF-8 with a BOM, and the UTF-16 that Windows PowerShell writes. A BOM overrules `encoding`. */
export const decodeText = (bytes: Uint8Array, encoding = 'utf-8'): string =>
  new TextDecoder(getBOMEncoding(bytes) ?? encoding).decode(bytes)

/** Opens without waiting and then looks: by name, a file could become a pipe between the look and the read. */
function readRegularFile(file: string, maxBytes: number): Buffer | 'notAFile' | 'tooLarge' {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(descriptor)
    return !stats.isFile() ? 'notAFile' : stats.size > maxBytes ? 'tooLarge' : readFileSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Files that are there but could not be read. The end of a lock changes nothing else that a watcher could see. */
const unread = new Set<string>()

/** Reads a file that may be watched: if it cannot be read now, `onFileChange` calls back once it can. */
export function readWatchedFile(file: string, maxBytes = Infinity): ReturnType<typeof readRegularFile> {
  unread.delete(file)
  try {
    return readRegularFile(file, maxBytes)
  } catch (error) {
    if (!isMissing(error)) unread.add(file)
    throw error
  }
}

const isMissing = (error: unknown) => ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')

function isReadable(file: string): boolean {
  try {
    readRegularFile(file, MAX_FILE_BYTES)
    return true
  } catch {
    return false
  }
}

/** What follows a file's name when the system refuses to read it. */
export function whyUnread(error: unknown, language: Language): string {
  const t = inputMessages[language]
  return codeOf(error) === 'EBUSY' ? t.locked : t.unreadable(codeOf(error) ?? messageOf(error))
}

/** Reads a JSON file that a person may have written. Never throws. */
export function readJsonFile(file: string, language: Language, maxBytes = MAX_FILE_BYTES): JsonFile {
  const t = inputMessages[language]
  const broken = (message: string): JsonFile => ({ kind: 'broken', problem: { file, message } })
  try {
    const bytes = readWatchedFile(file, maxBytes)
    if (bytes === 'notAFile') return broken(t.notAFile)
    if (bytes === 'tooLarge') return broken(t.tooLarge(`${Math.round(maxBytes / 1024)} KiB`))
    const text = decodeText(bytes)
    if (text.includes('\uFFFD') || text.includes('\0')) return broken(t.notUnicode)
    return parseJson(file, text, language)
  } catch (error) {
    return isMissing(error) ? { kind: 'missing' } : broken(whyUnread(error, language))
  }
}

/** Differs once the file, or the one that it links to, is another. */
export function stampOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join()
  } catch {
    return undefined
  }
}

/**
 * Calls back when a file is saved, replaced, created, removed or readable again. It polls: a folder watch would wake
 * for every write to the history beside the file, and misses links and folders that do not exist yet. Call it before
 * reading the file.
 */
export function onFileChange(file: string, listener: () => void): Dispose {
  let seen = stampOf(file)
  return onTheBeat(BEAT_MS, () => {
    const before = seen
    seen = stampOf(file)
    if (seen !== before || (unread.has(file) && isReadable(file))) listener()
  })
}
