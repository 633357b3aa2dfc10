import { join, relative, sep } from 'node:path'
import { isInside } from '#shared/node/paths'
import { excerpt } from '#shared/redact'
import type { EventOf } from '#shared/wire/events'
import type { ChangedFile } from '#shared/wire/progress-events'
import { MAX_FILES } from '#shared/wire/progress-limits'
import type { Measured } from './git'

const PATH_CHARS = 400
const SUBJECT_CHARS = 200

export type Report = Omit<EventOf<'changes'>, 'type' | 'at' | 'session' | 'since'>

interface Findings {
  /** Git's latest answer. */
  measured: Measured | undefined
  /** Calls have been made since that answer. */
  isBehind: boolean
  /** By the file tools, with absolute paths. */
  written: ChangedFile[]
  /** The session's folder as DSH names it, and with its links resolved. */
  cwd: string
  realCwd: string
  top: string | undefined
  /** Another session's tools wrote this file, and this one's did not. */
  isOthers(path: string): boolean
}

const sum = (files: ChangedFile[], side: 'added' | 'removed') => files.reduce((all, file) => all + (file[side] ?? 0), 0)
const sizeOf = ({ added, removed }: ChangedFile) => (added ?? 0) + (removed ?? 0)
const renamed = (file: ChangedFile, name: (path: string) => string): ChangedFile => ({
  ...file,
  path: name(file.path),
  from: file.from && name(file.from),
})

/** Git's files, and those of the tools' that Git has not spoken for. Masked, and within the limits of an event. */
export function reportOf({ measured, isBehind, written, cwd, realCwd, top, isOthers }: Findings): Report {
  const root = top ?? realCwd
  const real = (path: string) => (isInside(cwd, path) ? join(realCwd, relative(cwd, path)) : path)
  const named = (path: string) => (isInside(root, real(path)) ? relative(root, real(path)).replaceAll(sep, '/') : path)

  const fromGit = measured?.files?.filter(({ path }) => !isOthers(join(cwd, relative(realCwd, join(root, path)))))
  const listed = new Set(fromGit?.map(({ path }) => path))
  const fromTools = written
    .filter(({ path }) => !fromGit || isBehind || !isInside(root, real(path)))
    .map((file) => renamed(file, named))
    .filter(({ path }) => !listed.has(path))
  // When there are too many, a build's new files matter less than changes to those that were there.
  const all = [...(fromGit ?? []), ...fromTools].sort(
    (a, b) => Number(a.status === 'added') - Number(b.status === 'added') || sizeOf(b) - sizeOf(a),
  )
  const rest = all.slice(MAX_FILES)
  return {
    source: fromGit ? 'git' : 'tools',
    partial: isBehind || undefined,
    files: all
      .slice(0, MAX_FILES)
      .map((file) => renamed(file, (path) => excerpt(path, PATH_CHARS)))
      .sort((a, b) => (a.path < b.path ? -1 : 1)),
    more:
      rest.length > 0 ? { files: rest.length, added: sum(rest, 'added'), removed: sum(rest, 'removed') } : undefined,
    commits: (measured?.commits ?? []).map(({ hash, subject }) => ({ hash, subject: excerpt(subject, SUBJECT_CHARS) })),
  }
}
