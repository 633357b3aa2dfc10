import type { CheckReferences } from '#shared/api/checks'
import { listOf } from '#shared/config/rule-reading'
import type { RuleSetting } from '#shared/config/rules'
import { valueAt } from '#shared/input/json-path'
import type { JsonPath } from '#shared/input/problem'
import type { JsonEdit } from '#shared/node/edit-json-file'
import type { Plan } from './plan'

const RULES = ['plugin', 'feedforward']

/** Renames a check in a field that holds one name or a list of them. With no `to`, takes it out. */
export function editsToName(path: JsonPath, names: unknown, from: string, to?: string): JsonEdit[] {
  const isIt = (name: unknown) => name != null && String(name).trim() === from
  if (!Array.isArray(names)) return isIt(names) ? [{ path, value: to }] : []
  // Last first, so that a removal does not move the next.
  return names.flatMap((name, index) => (isIt(name) ? { path: [...path, index], value: to } : [])).toReversed()
}

/** What makes the interlocks in the value of `config.json` follow a check to its new name. */
export function editsToInterlocks(config: unknown, from: string, to: string): JsonEdit[] {
  const rules = valueAt(config, RULES)
  if (!Array.isArray(rules)) return []
  return rules.flatMap((rule, index) => editsToName([...RULES, index, 'unless'], valueAt(rule, ['unless']), from, to))
}

export function referencesTo(key: string, plans: Plan[], rules: RuleSetting[]): CheckReferences {
  const dependents = plans.filter(({ dependsOn }) => dependsOn.includes(key))
  return {
    checks: dependents.filter(({ source }) => source !== 'workspace').map(({ id }) => id),
    workspaceChecks: dependents
      .filter(({ source }) => source === 'workspace')
      .map(({ id, folder }) => ({ id, folder })),
    interlocks: rules.flatMap((rule, index) =>
      listOf(rule.unless).includes(key) ? (rule.id ?? rule.name ?? `feedforward[${index}]`) : [],
    ),
  }
}
