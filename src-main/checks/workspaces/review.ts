import { realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { WorkspaceCheck, WorkspaceView, WrittenCheck } from '#shared/api/checks'
import { expandEnv } from '#shared/input/env'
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
import { fingerprintFiles, sha256 } from './named-files'
import type { Fingerprints } from './named-files'
import type { TrustedCheck, TrustedWorkspace } from './trust-file'

const MAX_WORKSPACE_CHECKS = 200
const MAX_WORKSPACE_FILE_BYTES = 256 * 1024

export interface Place {
  folder: string
  file: string
}

export interface ReviewOptions extends LoadOptions {
  userEnvironment(): Promise<NodeJS.ProcessEnv>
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

/** The files that a trusted check names now. Only a definition that the user has trusted may read the environment. */
export function currentFiles(check: TrustedCheck, folder: string, options: ReviewOptions): Promise<Fingerprints> {
  const expanded = expandEnv(check.definition, options.env, options.language).value
  return fingerprintFiles(expanded, folder, { known: Object.keys(check.files), env: options.userEnvironment })
}

async function compare(
  { id, definition }: Pick<TrustedCheck, 'id' | 'definition'>,
  trusted: TrustedCheck | undefined,
  folder: string,
  options: ReviewOptions,
): Promise<[WorkspaceCheck, Fingerprints]> {
  const same = trusted !== undefined && isDeepStrictEqual(trusted.definition, definition)
  const now = await (same ? currentFiles(trusted, folder, options) : fingerprintFiles(definition, folder))
  const files = Object.keys(same ? { ...trusted.files, ...now } : now).map((path) => ({
    path,
    changed: trusted !== undefined && trusted.files[path] !== now[path],
  }))
  const trust = !trusted ? 'new' : same && !files.some((file) => file.changed) ? 'trusted' : 'changed'
  return [{ id, trust, definition, trustedDefinition: same ? undefined : trusted?.definition, files }, now]
}

const entriesOf = (record: TrustedWorkspace | undefined): Entry[] =>
  record?.checks.map(({ id, definition }) => ({ id, positional: false, path: [], written: definition })) ?? []

/** A changed check is planned as it was trusted, or the change could silence the alert about itself. */
function planEntry(
  { id, written }: Pick<Entry, 'id' | 'written'>,
  trust: WorkspaceCheck['trust'],
  folder: string,
  record: TrustedWorkspace | undefined,
  { env, language, defaultIntervalSeconds }: LoadOptions,
): Plan | Issue[] {
  const validated = trust === 'new' ? validateAsWritten(written, language) : validate(written, env, language)
  if (Array.isArray(validated)) return validated
  const origin = { key: `${id}@${sha256(folder).slice(0, 12)}`, id, source: 'workspace', folder } as const
  const plan = toPlan(origin, written, validated, defaultIntervalSeconds)
  const suspended = trust === 'trusted' ? undefined : trust === 'new' ? 'untrusted' : 'trustLapsed'
  const switchedOff = record?.disabled.includes(id)
  return { ...plan, suspended, switchedOff, enabled: plan.enabled && !switchedOff }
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

  for (const entry of entries) {
    const { id } = entry
    const trusted = trustedById.get(id)
    issues.push(...issuesWithin(entry, strayKeyIssues(entry.written, language)))
    const asWritten = validateAsWritten(entry.written, language)
    if (Array.isArray(asWritten)) issues.push(...issuesWithin(entry, asWritten))
    const definition = Array.isArray(asWritten) ? trusted?.definition : (entry.written as WrittenCheck)
    if (!definition) continue
    const [check, files] = await compare({ id, definition }, trusted, folder, options)
    checks.push(check)
    shown.push({ id, definition, files })

    const plan = planEntry({ id, written: trusted?.definition ?? definition }, check.trust, folder, record, options)
    if (Array.isArray(plan)) issues.push(...issuesWithin(entry, plan))
    else plans.push(plan)
  }

  // Deleting a check is a change too, or the agent could end the watch on itself unnoticed.
  for (const { id, definition } of record?.checks ?? []) {
    if (entries.some((entry) => entry.id === id)) continue
    checks.push({ id, trust: 'deleted', definition: {}, trustedDefinition: definition, files: [] })
    const plan = planEntry({ id, written: definition }, 'deleted', folder, record, options)
    if (!Array.isArray(plan)) plans.push(plan)
  }

  const [linked, unlinked] = linkDependencies(plans, entries, language)
  const view = { folder, file, digest: sha256(JSON.stringify([folder, file, shown])), checks }
  return { view, shown, plans: linked, problems: document.problems([...issues, ...unlinked]) }
}

/** The record that trusts exactly what a review showed, and any file that only the environment reveals. */
export async function approve(
  { view, shown }: Review,
  before: TrustedWorkspace | undefined,
  options: ReviewOptions,
): Promise<TrustedWorkspace> {
  const checks: TrustedCheck[] = []
  for (const check of shown) {
    checks.push({ ...check, files: { ...(await currentFiles(check, view.folder, options)), ...check.files } })
  }
  const disabled = before?.disabled.filter((id) => shown.some((check) => check.id === id)) ?? []
  return { folder: view.folder, file: view.file, checks, disabled }
}
