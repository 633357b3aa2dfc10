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

const holdsHome = (folders: string[], home: string) =>
  namesOf(home).some((name) => folders.some((folder) => isInside(folder, name)))

/** DSH's sandbox leaves both of these open to every session that may write at all. */
export const isInTemp = (home: string): boolean => holdsHome([tmpdir(), '/tmp'].flatMap(namesOf), home)

/** Whether DSH's sandbox lets a session write to a path, by its name alone. */
export function canWrite({ cwd, sandboxMode }: Sandboxed, path: string): boolean {
  if (sandboxMode === 'read-only') return false
  return sandboxMode === 'danger-full-access' || [cwd, tmpdir(), '/tmp'].some((folder) => isInside(folder, path))
}

/** Whether DSH's sandbox lets a session write to Belfry's folder, which would let it pass for the user. */
export function canWriteHome({ cwd, sandboxMode }: Sandboxed, home: string): boolean {
  if (sandboxMode === 'read-only') return false
  // `cwd` is taken by name: it may be on a share that does not answer.
  return sandboxMode === 'danger-full-access' || holdsHome([cwd], home) || isInTemp(home)
}

/** The same for deciding on an Allow, where a sandbox that Belfry does not know may permit anything. */
export function mayPassForUser(
  folders: string[],
  sandboxMode: Sandboxed['sandboxMode'] | undefined,
  home: string,
): boolean {
  return !sandboxMode || sandboxMode === 'other' || folders.some((cwd) => canWriteHome({ cwd, sandboxMode }, home))
}
