import { realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { WorkspaceCheck, WorkspaceFile, WorkspaceView, WrittenCheck } from '#shared/api/checks'
import type { Issue, Problem } from '#shared/input/problem'
import { expandHome, isInside } from '#shared/node/paths'
import { linkDependencies } from '../file/dependencies'
import { checksFile, issuesWithin, readEntries } from '../file/entries'
import type { Entry } from '../file/entries'
import type { LoadOptions } from '../file/load'
import { toPlan } from '../file/plan'
import type { Plan } from '../file/plan'
import { strayKeyIssues } from '../file/tidy'
import { validate, validateAsWritten } from '../file/validate'
import { compare, mergeFiles } from './compare'
import type { ReviewOptions } from './compare'
import { sha256 } from './named-files'
import type { TrustedCheck, TrustedWorkspace } from './trust-file'

const MAX_WORKSPACE_CHECKS = 200
const MAX_WORKSPACE_FILE_BYTES = 256 * 1024

export interface Place {
  folder: string
  file: string
}

/** A workspace's file as it is now, held against what the user trusted. */
export interface Review {
  view: WorkspaceView
  /** Each check with its files as they were when `view` was made. */
  shown: TrustedCheck[]
  plans: Plan[]
  problems: Problem[]
}

function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder)
  } catch {
    return resolve(folder)
  }
}

/** A file outside the session's folder would be met by every session, so it belongs to its own folder. */
export function placeOf(sessionFolder: string, checksFile: string): Place {
  const folder = realFolder(sessionFolder)
  const file = resolve(folder, expandHome(checksFile))
  return { folder: isInside(folder, file) ? folder : realFolder(dirname(file)), file }
}

const entriesOf = (record: TrustedWorkspace | undefined): Entry[] =>
  record?.checks.map(({ id, definition }) => ({ id, positional: false, path: [], written: definition })) ?? []

/** A changed check is planned as it was trusted, or the change could silence the alert about itself. */
export const workspaceKey = (id: string, folder: string): string => `${id}@${sha256(folder).slice(0, 12)}`

function planEntry(
  { id, written }: Pick<Entry, 'id' | 'written'>,
  trust: WorkspaceCheck['trust'],
  folder: string,
  record: TrustedWorkspace | undefined,
  { env, language, defaultIntervalSeconds }: LoadOptions,
): Plan | Issue[] {
  const validated = trust === 'new' ? validateAsWritten(written, language) : validate(written, env, language)
  if (Array.isArray(validated)) return validated
  const origin = { key: workspaceKey(id, folder), id, source: 'workspace', folder } as const
  const plan = toPlan(origin, written, validated, defaultIntervalSeconds)
  const suspended = trust === 'trusted' ? undefined : trust === 'new' ? 'untrusted' : 'trustLapsed'
  const switchedOff = record?.disabled.includes(id)
  const trustedFiles = record?.checks.find((check) => check.id === id)?.files
  return { ...plan, suspended, switchedOff, trustedFiles, enabled: plan.enabled && !switchedOff }
}

/** What to list until the first review is in. Nothing runs on this alone: every run is verified first. */
export function plansAsTrusted(record: TrustedWorkspace, options: LoadOptions): Plan[] {
  const entries = entriesOf(record)
  const plans = entries.map((entry) => planEntry(entry, 'trusted', record.folder, record, options))
  return linkDependencies(
    plans.filter((plan): plan is Plan => !Array.isArray(plan)),
    entries,
    options.language,
  )[0]
}

export async function reviewWorkspace(
  { folder, file }: Place,
  record: TrustedWorkspace | undefined,
  options: ReviewOptions,
): Promise<Review> {
  const { language } = options
  const trustedById = new Map(record?.checks.map((check) => [check.id, check]))
  const document = readEntries(checksFile(file, MAX_WORKSPACE_CHECKS, MAX_WORKSPACE_FILE_BYTES), language)
  // Where the file is wrong, what was trusted is the last good version.
  const entries = document.entries ?? entriesOf(record)
  const issues: Issue[] = []
  const checks: WorkspaceCheck[] = []
  const shown: TrustedCheck[] = []
  const plans: Plan[] = []
  const named: WorkspaceFile[] = []
  const scope = { folder, data: record?.data ?? [] }

  for (const entry of entries) {
    const { id } = entry
    const trusted = trustedById.get(id)
    issues.push(...issuesWithin(entry, strayKeyIssues(entry.written, language)))
    const asWritten = validateAsWritten(entry.written, language)
    if (Array.isArray(asWritten)) issues.push(...issuesWithin(entry, asWritten))
    const definition = Array.isArray(asWritten) ? trusted?.definition : (entry.written as WrittenCheck)
    if (!definition) continue
    const { check, now, files } = await compare({ id, definition }, trusted, scope, options)
    checks.push(check)
    shown.push({ id, definition, files: now, withHelpers: true })
    named.push(...files)

    const plan = planEntry({ id, written: trusted?.definition ?? definition }, check.trust, folder, record, options)
    if (Array.isArray(plan)) issues.push(...issuesWithin(entry, plan))
    else plans.push(trusted && !trusted.withHelpers && !plan.suspended ? { ...plan, trustedFiles: now } : plan)
  }

  // Deleting a check is a change too, or the agent could end the watch on itself unnoticed.
  for (const { id, definition } of record?.checks ?? []) {
    if (entries.some((entry) => entry.id === id)) continue
    checks.push({ id, trust: 'deleted', definition: {}, trustedDefinition: definition, files: [] })
    const plan = planEntry({ id, written: definition }, 'deleted', folder, record, options)
    if (!Array.isArray(plan)) plans.push(plan)
  }

  const [linked, unlinked] = linkDependencies(plans, entries, language)
  const files = mergeFiles(named)
  const digestOf = (covered: unknown) => sha256(JSON.stringify([folder, file, covered]))
  const programs = files.filter(({ isProgram }) => isProgram).map(({ path, fingerprint }) => [path, fingerprint])
  const codeDigest = digestOf([checks.map(({ id, definition }) => [id, definition]), programs])
  const view = { folder, file, digest: digestOf(shown), codeDigest, checks, files }
  return { view, shown, plans: linked, problems: document.problems([...issues, ...unlinked]) }
}
