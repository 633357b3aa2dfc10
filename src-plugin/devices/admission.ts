import { countsAsOk, readingOf } from '#shared/rules/check-states'
import type { CheckStates } from '#shared/rules/check-states'
import type { Match } from '#shared/rules/match'

/** A call that the rules let through, and that drives the devices of these interlocks. */
export interface Admission {
  interlocks: string[]
  workspace?: string
  despite?: string[]
  /** It may start something that does not descend from its shell. */
  handsOver?: boolean
  /** What it starts may go on after it has returned. */
  lingers?: boolean
}

/** An `except` command is no match, and one that an `allow` rule lifts is meant to run whatever the checks say. */
export function admissionOf(matches: Match[], checks: CheckStates, approved: boolean): Admission | undefined {
  const rules = matches.flatMap(({ rule, allowedBy }) => (rule.unless.length > 0 && !allowedBy ? rule : []))
  if (rules.length === 0) return undefined
  const needs = rules.flatMap(({ unless }) => unless)
  const asked = approved ? rules.flatMap(({ action, unless }) => (action === 'ask' ? unless : [])) : []
  const despite = asked.filter((id) => !countsAsOk(checks, id))
  return {
    interlocks: [...new Set(rules.map(({ id }) => id))],
    workspace: needs.map((id) => readingOf(checks.readings, id)?.workspace).find(Boolean),
    despite: despite.length > 0 ? [...new Set(despite)] : undefined,
  }
}
