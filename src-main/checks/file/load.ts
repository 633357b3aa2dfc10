import { dirname } from 'node:path'
import { carriedOver } from '#shared/input/carry-over'
import type { Item } from '#shared/input/carry-over'
import type { Environment } from '#shared/input/env'
import type { Issue, Problem } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import type { JsonFile } from '#shared/node/json-file'
import type { LiveFile } from '#shared/node/live-file'
import { isRecord } from '#shared/records'
import { linkDependencies } from './dependencies'
import { entriesIn, issuesWithin, MAX_CHECKS, readEntries } from './entries'
import type { Entry } from './entries'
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

/** An entry that is planned when that is first needed, as most earlier ones are just replaced. */
function toItem(entry: Entry, folder: string, options: LoadOptions) {
  let result: Plan | Issue[] | undefined
  const plan = () => (result ??= planCheck(entry.id, entry.written, folder, options))
  return { entry, plan, name: entry.id, written: entry.written, isSound: () => !Array.isArray(plan()) }
}

/** The list to keep. A check that would get another id at its new place takes its own along. */
function toKept(items: Item[]): unknown[] {
  const placed = entriesIn(items.map((item) => item.written))
  return items.map(({ name, written }, index) =>
    placed[index]?.id !== name && isRecord(written) ? { ...written, id: name } : written,
  )
}

/** Plans the checks of a file that needs no trust. Only a file without mistakes ends a check that was in force. */
export function loadChecks(file: LiveFile, options: LoadOptions, document?: JsonFile): LoadedChecks {
  const { language } = options
  const { entries = [], versions, problems } = readEntries(file, language, document)
  const folder = dirname(file.path)
  const itemsOf = (list: Entry[]) => list.map((entry) => toItem(entry, folder, options))
  const listed = itemsOf(entries)
  const issues = listed.flatMap(({ entry, plan }) =>
    issuesWithin(entry, [...strayKeyIssues(entry.written, language), ...[plan()].filter(Array.isArray).flat()]),
  )
  const plansOf = (items: typeof listed) => items.flatMap((item) => (item.isSound() ? (item.plan() as Plan) : []))

  // A `dependsOn` that names a check which has gone is a mistake too, and may be the only sign of the loss.
  const [, dangling] = linkDependencies(plansOf(listed), entries, language)
  const held = carriedOver(listed, itemsOf(entriesIn(versions.kept)), {
    hasMistakes: versions.unusable !== undefined || issues.length + dangling.length > 0,
    editedFrom: entriesIn(versions.editedFrom).map((entry) => entry.id),
  })
  // By id, so that a check with a mistake keeps its place.
  const byId = new Map([...listed, ...held].map((item) => [item.name, item]))
  for (const item of itemsOf(entriesIn(versions.unusable?.meant))) if (!byId.has(item.name)) byId.set(item.name, item)
  const items = [...byId.values()].slice(0, MAX_CHECKS)
  const planned = plansOf(items)
  const [plans] = linkDependencies(
    planned,
    items.map((item) => item.entry),
    language,
  )

  // One that cannot be planned here, for want of a variable, is still the user's.
  const keep = held.length > 0 || issues.length > 0 || versions.unusable ? toKept(items) : versions.current
  const heldIds = plansOf(held).map((plan) => plan.id)
  return {
    plans: plans.length ? plans : [planCheck(BUILT_IN_CHECK.id, BUILT_IN_CHECK, folder, options) as Plan],
    problems: [...problems([...issues, ...dangling], heldIds), ...file.keep(keep, language)],
  }
}
