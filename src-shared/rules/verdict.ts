import type { PluginSettings } from '../config/plugin'
import { BUILT_IN_RULE } from '../config/rule-reading'
import type { Action } from '../config/rule-reading'
import type { PlainCall } from '../plain-call'
import { matchBuiltIn } from './built-in'
import { countsAsOk } from './check-states'
import type { CheckStates } from './check-states'
import type { Hazard } from './irreversible'
import type { Machine } from './machine'
import { matchRules } from './match'
import type { Match } from './match'
import type { Rule } from './rule'
import { Subject } from './subject'

export interface Policy {
  rules: Rule[]
  /** Whether `irreversible-write` applies. */
  builtIn: boolean
}

export const policyOf = ({ watchOnly, control }: PluginSettings, rules: Rule[]): Policy =>
  watchOnly ? { rules: [], builtIn: false } : { rules, builtIn: control.enabled && control.builtInRule }

/** What a call sets off, whatever the checks say. */
export interface Findings {
  matches: Match[]
  hazard?: Hazard
  /** The `allow` rule that lifts the built-in rule. */
  hazardAllowedBy?: Rule
}

/** A match whose rule does not stand aside. `check` is the one that holds an interlock. */
export type Binding = Match & { check?: string }

export interface Verdict {
  /** `allow` when a rule was lifted and no other applies; null when no rule has a say. */
  action: Action | null
  /** The id of the rule that `action` comes from. */
  rule: string | null
  denying?: Binding
  /** Asks beside `hazard`. Both give way to `denying`. */
  asking?: Binding
  hazard?: Hazard
  advising: Binding[]
  /** The `allow` rules that lifted another. */
  lifters: Rule[]
}

/** The costly half of `judge`. Undefined for a call that sets nothing off. */
export function examine({ rules, builtIn }: Policy, call: PlainCall, machine: Machine): Findings | undefined {
  const subject = new Subject(call)
  const matches = matchRules(rules, subject, machine)
  const { hazard, allowedBy } = builtIn ? matchBuiltIn(subject, rules, machine) : {}
  return matches.length > 0 || hazard || allowedBy ? { matches, hazard, hazardAllowedBy: allowedBy } : undefined
}

function bindingsOf(match: Match, checks: CheckStates): Binding[] {
  const { unless, graceMs } = match.rule
  const check = unless.find((id) => !countsAsOk(checks, id, graceMs))
  return unless.length > 0 && check === undefined ? [] : [{ ...match, check }]
}

/** The other half, which the plugin repeats after a wait, since the checks may have changed. */
export function decide({ matches, hazard, hazardAllowedBy }: Findings, checks: CheckStates): Verdict {
  const bindings = matches.flatMap((match) => bindingsOf(match, checks))
  const binding = (action: Action) => bindings.filter(({ rule, allowedBy }) => rule.action === action && !allowedBy)
  const [denying] = binding('deny')
  const [asking] = binding('ask')
  const advising = binding('advise')
  const lifted = [hazardAllowedBy, ...bindings.map(({ allowedBy }) => allowedBy)]
  const lifters = [...new Set(lifted.filter((rule) => rule !== undefined))]

  const builtIn = hazard && ({ action: 'ask', id: BUILT_IN_RULE } as const)
  const winner = denying?.rule ?? asking?.rule ?? builtIn ?? advising[0]?.rule ?? lifters[0]
  return { action: winner?.action ?? null, rule: winner?.id ?? null, denying, asking, hazard, advising, lifters }
}

/** What the rules say to a call. It runs nothing, and reads only the scripts that the call would run. */
export const judge = (policy: Policy, call: PlainCall, checks: CheckStates, machine: Machine): Verdict =>
  decide(examine(policy, call, machine) ?? { matches: [] }, checks)
