import { dirname } from 'node:path'
import type { Environment } from '#shared/input/env'
import type { Issue, Problem } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import type { JsonFile } from '#shared/node/json-file'
import type { LiveFile } from '#shared/node/live-file'
import { linkDependencies } from './dependencies'
import { issuesWithin, readEntries } from './entries'
import { toPlan } from './plan'
import type { Plan } from './plan'
import { strayKeyIssues } from './tidy'
import { validate } from './validate'

/** No rule on the processor, which a build saturates. Memory counts cache as free, so only real exhaustion fails. */
export const BUILT_IN_CHECK = {
  id: 'hardware',
  kind: 'hardware',
  metrics: ['cpu', 'memory', 'disk', 'uptime'],
  expect: { 'disk[0].usedPercent': { max: 98 }, 'memory.usedPercent': { max: 97 } },
  alert: { severity: 'warning' },
}

export interface LoadOptions {
  env: Environment
  language: Language
  defaultIntervalSeconds: number
}

export interface LoadedChecks {
  plans: Plan[]
  problems: Problem[]
}

/** Plans one check of a file that needs no trust. */
export function planCheck(id: string, written: unknown, folder: string, options: LoadOptions): Plan | Issue[] {
  const validated = validate(written, options.env, options.language)
  if (Array.isArray(validated)) return validated
  const source = written === BUILT_IN_CHECK ? 'builtIn' : 'user'
  return toPlan({ key: id, id, source, folder }, written, validated, options.defaultIntervalSeconds)
}

/** Plans the checks of a file that needs no trust. Where an entry is wrong, its plan in `previous` carries on. */
export function loadChecks(
  file: LiveFile,
  options: LoadOptions,
  previous: Plan[] = [],
  document?: JsonFile,
): LoadedChecks {
  const { entries = [], problems } = readEntries(file, options.language, document)
  const folder = dirname(file.path)
  const lastGood = new Map(previous.map((plan) => [plan.id, plan]))
  const issues: Issue[] = []
  const planned = entries.flatMap((entry) => {
    const plan = planCheck(entry.id, entry.written, folder, options)
    issues.push(...issuesWithin(entry, strayKeyIssues(entry.written, options.language)))
    if (!Array.isArray(plan)) return plan
    issues.push(...issuesWithin(entry, plan))
    return lastGood.get(entry.id) ?? []
  })
  const [plans, unlinked] = linkDependencies(planned, entries, options.language)
  return {
    plans: plans.length ? plans : [planCheck(BUILT_IN_CHECK.id, BUILT_IN_CHECK, folder, options) as Plan],
    problems: problems([...issues, ...unlinked]),
  }
}
