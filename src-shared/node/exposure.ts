import { realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import type { SessionView } from '../api/activity'
import { isInside } from './paths'

type Sandboxed = Pick<SessionView, 'cwd' | 'sandboxMode'>

/** The sandbox goes by real paths, and `/tmp` on macOS, or a home folder on another disk, is behind a link. */
function namesOf(folder: string): string[] {
  try {
    return [folder, realpathSync.native(folder)]
  } catch {
    return [folder]
  }
}

/** DSH's sandbox leaves both of these open to every session that may write at all. */
export function isInTemp(home: string): boolean {
  const folders = [tmpdir(), '/tmp'].flatMap(namesOf)
  return namesOf(home).some((name) => folders.some((folder) => isInside(folder, name)))
}

/** Whether DSH's sandbox lets a session write to a path, by its name alone. */
export function canWrite({ cwd, sandboxMode }: Sandboxed, path: string): boolean {
  if (sandboxMode === 'read-only') return false
  return sandboxMode === 'danger-full-access' || [cwd, tmpdir(), '/tmp'].some((folder) => isInside(folder, path))
}

/** The sessions that DSH's sandbox lets write to Belfry's folder, which would let them pass for the user. */
export function thoseWritingHome<Session extends Sandboxed>(sessions: Session[], home: string): Session[] {
  const writers = sessions.filter(({ sandboxMode }) => sandboxMode !== 'read-only')
  if (writers.length === 0 || isInTemp(home)) return writers
  const names = namesOf(home)
  // `cwd` is taken by name: it may be on a share that does not answer.
  return writers.filter(
    ({ cwd, sandboxMode }) => sandboxMode === 'danger-full-access' || names.some((name) => isInside(cwd, name)),
  )
}

export const canWriteHome = (session: Sandboxed, home: string): boolean => thoseWritingHome([session], home).length > 0

/** The same for deciding on an Allow, where a sandbox that Belfry does not know may permit anything. */
export function mayPassForUser(
  folders: string[],
  sandboxMode: Sandboxed['sandboxMode'] | undefined,
  home: string,
): boolean {
  return !sandboxMode || sandboxMode === 'other' || folders.some((cwd) => canWriteHome({ cwd, sandboxMode }, home))
}
