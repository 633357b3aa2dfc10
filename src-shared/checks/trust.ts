import type { WorkspaceView } from '../api/checks'

/**
 * Whether two views ask the user the same thing, given the files that are being marked as data. Those may change every
 * second, and nobody could mark them if each change had to be read first.
 */
export const differsOnlyInData = (
  shown: { codeDigest: string; files: { path: string; fingerprint?: string }[] },
  now: WorkspaceView,
  data: string[],
): boolean =>
  shown.codeDigest === now.codeDigest &&
  now.files.every(
    ({ path, fingerprint }) =>
      data.includes(path) || shown.files.some((file) => file.path === path && file.fingerprint === fingerprint),
  )

/** Whether trusting would add something: a check, or a helper that a trusted check cannot load yet. */
export const hasUntrusted = ({ checks, files }: WorkspaceView): boolean =>
  checks.some(({ trust }) => trust !== 'trusted') || files.some(({ state }) => state === 'new')
