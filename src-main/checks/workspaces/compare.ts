import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { WorkspaceCheck, WorkspaceFile } from '#shared/api/checks'
import { expandEnv } from '#shared/input/env'
import type { LoadOptions } from '../file/load'
import { AS_DATA, readContent } from './named-files'
import type { Fingerprints } from './named-files'
import { survey } from './survey'
import type { Survey, SurveyOptions } from './survey'
import type { TrustedCheck } from './trust-file'

export interface ReviewOptions extends LoadOptions {
  userEnvironment(): Promise<NodeJS.ProcessEnv>
}

/** A workspace, and the files in it that the user marked as data. */
export interface Scope {
  folder: string
  data: string[]
}

/** A mark does not count for a check that runs the file. */
async function surveyWithData(check: unknown, { folder, data }: Scope, env?: SurveyOptions['env']): Promise<Survey> {
  const read = async (path: string) =>
    data.includes(path) ? { fingerprint: AS_DATA } : readContent(resolve(folder, path))
  const found = await survey(check, folder, { env, read })
  const stillData = data.filter((path) => !found.files.get(path)?.isProgram)
  return stillData.length === data.length ? found : surveyWithData(check, { folder, data: stillData }, env)
}

/** Only a definition that the user has trusted may read the environment. */
export const surveyTrusted = (definition: unknown, scope: Scope, options: ReviewOptions): Promise<Survey> =>
  surveyWithData(expandEnv(definition, options.env, options.language).value, scope, options.userEnvironment)

export const fingerprintsOf = ({ files }: Survey): Fingerprints =>
  Object.fromEntries([...files].map(([path, { fingerprint }]) => [path, fingerprint]))

export interface Comparison {
  check: WorkspaceCheck
  now: Fingerprints
  files: WorkspaceFile[]
}

/** Holds a check, as it is now, against what was trusted of it. */
export async function compare(
  { id, definition }: Pick<TrustedCheck, 'id' | 'definition'>,
  trusted: TrustedCheck | undefined,
  scope: Scope,
  options: ReviewOptions,
): Promise<Comparison> {
  const same = trusted !== undefined && isDeepStrictEqual(trusted.definition, definition)
  const found = await (same ? surveyTrusted(definition, scope, options) : surveyWithData(definition, scope))
  const before = new Map(Object.entries(trusted?.files ?? {}))
  const now = new Map(Object.entries(fingerprintsOf(found)))
  function hasChanged(path: string): boolean {
    const via = found.files.get(path)?.via
    if (now.get(path) === AS_DATA) return false
    // A module that turns up is not loaded, so it is no change.
    if (!before.has(path)) return via === 'command' || (via === 'script' && trusted?.withHelpers === true)
    return before.get(path) !== now.get(path)
  }

  // The app and the command line may differ in their environments, and so in the files that they find.
  const isIntact = same && ![...now.keys()].some(hasChanged)
  const others = isIntact ? [...before].filter(([path, print]) => !now.has(path) && print !== AS_DATA) : []
  for (const [path] of others) {
    const content = await readContent(resolve(scope.folder, path))
    if (content) now.set(path, content.fingerprint)
  }

  const paths = [...found.files.keys(), ...others.map(([path]) => path)]
  const named = paths.map((path) => ({ path, changed: trusted !== undefined && hasChanged(path) }))
  const trust = !trusted ? 'new' : same && !named.some((file) => file.changed) ? 'trusted' : 'changed'
  const live = found.live.length ? found.live : undefined
  const files = paths.map((path): WorkspaceFile => {
    const [fingerprint, trustedFingerprint] = [now.get(path), before.get(path)]
    const isNew = trustedFingerprint === undefined || trustedFingerprint === AS_DATA
    const change = fingerprint === trustedFingerprint ? 'trusted' : isNew ? 'new' : 'changed'
    const state = fingerprint === AS_DATA ? 'data' : fingerprint === undefined ? 'deleted' : change
    return { path, state, fingerprint, trustedFingerprint, isProgram: found.files.get(path)?.isProgram ?? true }
  })
  return {
    check: { id, trust, definition, trustedDefinition: same ? undefined : trusted?.definition, files: named, live },
    now: Object.fromEntries(now),
    files,
  }
}

/** Each file once, as the check that has most to ask of the user sees it. */
export function mergeFiles(all: WorkspaceFile[]): WorkspaceFile[] {
  const order = ['changed', 'deleted', 'new', 'trusted', 'data']
  const merged = new Map<string, WorkspaceFile>()
  for (const file of all.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))) {
    const first = merged.get(file.path) ?? file
    merged.set(file.path, { ...first, isProgram: first.isProgram || file.isProgram })
  }
  return [...merged.values()]
}
