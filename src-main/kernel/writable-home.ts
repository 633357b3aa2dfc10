import { accessSync, constants, existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { isSystemError, messageOf } from '#shared/errors'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { ensurePrivateFolder, isInside } from '#shared/node/paths'

/** A folder that is not there yet needs the nearest one that is. */
function tryAccess(folder: string): void {
  if (existsSync(folder) || dirname(folder) === folder) accessSync(folder, constants.W_OK)
  else tryAccess(dirname(folder))
}

function refusalOf(folder: string): Error | undefined {
  try {
    tryAccess(folder)
    return undefined
  } catch (error) {
    return error as Error
  }
}

/** Fails with the system's own error, before SQLite can fail with one that names no file. */
export function ensureWritableHome(home: string): void {
  tryAccess(home)
  ensurePrivateFolder(home)
}

/** The same in words, without making the folder. */
export function whyUnwritable(home: string, language: Language): string | undefined {
  const refusal = refusalOf(home)
  return refusal && explainFailure(refusal, home, language)
}

/** An error in words for the user. A refused write says where, why, and what to do. */
export function explainFailure(error: unknown, home: string, language: Language): string {
  const t = cliMessages[language]
  const refusal = error instanceof Error && isSystemError(error.cause) ? error.cause : error
  const { code, path, syscall } = Object(refusal) as NodeJS.ErrnoException
  if (typeof path !== 'string') return messageOf(error)
  // A recursive `mkdir` reports a read-only parent as a missing one.
  const parentsRefusal = code === 'ENOENT' && syscall === 'mkdir' && refusalOf(path)
  if (parentsRefusal) return explainFailure(Object.assign(parentsRefusal, { path }), home, language)
  const concernsHome = isInside(home, path) || isInside(path, home)
  if (code === 'EROFS') return concernsHome ? t.homeReadOnly(home) : t.readOnly(path)
  // An error that wraps a refused write has worded it already.
  const isDenied = refusal === error && (code === 'EACCES' || code === 'EPERM')
  return concernsHome && isDenied ? t.homeDenied(home) : messageOf(error)
}
