import { join } from 'node:path'
import * as z from 'zod/mini'
import { codeOf } from '#shared/errors'
import { formatProblem } from '#shared/input/problem'
import type { Problem } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { readWatchedFile, whyUnread } from '#shared/node/json-file'
import { ensurePrivateFolder } from '#shared/node/paths'
import { writePrivateFile } from '#shared/node/write-file'

const MAX_TRUSTED_WORKSPACES = 100

const trustedCheck = z.object({
  id: z.string(),
  definition: z.record(z.string(), z.unknown()),
  files: z.record(z.string(), z.string()),
  /** `files` has the helpers that its scripts load. 0.1.0 did not look for them. */
  withHelpers: z.optional(z.boolean()),
})

const trustedWorkspace = z.object({
  folder: z.string(),
  file: z.string(),
  checks: z.array(trustedCheck),
  /** Ids that the user switched off. Doing that in the workspace's file would change what was trusted. */
  disabled: z.array(z.string()),
  /** Files that the user marked as data, which may change. */
  data: z.optional(z.array(z.string())),
})

const trustFileSchema = z.object({ version: z.literal(1), workspaces: z.array(trustedWorkspace) })

export type TrustedCheck = z.output<typeof trustedCheck>
export type TrustedWorkspace = z.output<typeof trustedWorkspace>

/** In Belfry's folder, where the sandbox lets no agent write. */
export const trustFileIn = (home: string): string => join(home, 'trust.json')

/** A file that cannot be read trusts nothing. */
export function readTrust(home: string, language: Language): { workspaces: TrustedWorkspace[]; problem?: Problem } {
  const file = trustFileIn(home)
  try {
    return z.parse(trustFileSchema, JSON.parse(String(readWatchedFile(file))))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { workspaces: [] }
    const message = codeOf(error) ? whyUnread(error, language) : checkFileMessages[language].badTrustFile
    return { workspaces: [], problem: { file, message } }
  }
}

/** Replaces one workspace's record, or removes it. The app and the command line both write, so it is read afresh. */
export function saveTrust(
  home: string,
  folder: string,
  record: TrustedWorkspace | undefined,
  language: Language,
): void {
  const current = readTrust(home, language)
  if (current.problem) throw new Error(formatProblem(current.problem))
  const workspaces = [...current.workspaces.filter((other) => other.folder !== folder), ...(record ? [record] : [])]
  if (workspaces.length > MAX_TRUSTED_WORKSPACES) {
    throw new Error(checkFileMessages[language].tooManyWorkspaces(MAX_TRUSTED_WORKSPACES))
  }
  ensurePrivateFolder(home)
  writePrivateFile(trustFileIn(home), `${JSON.stringify({ version: 1, workspaces }, null, 2)}\n`)
}
