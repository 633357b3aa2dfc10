import type { PluginSettings } from '../config/plugin'
import { BUILT_IN_RULE } from '../config/rule-reading'
import type { Action } from '../config/rule-reading'
import { controlModelMessages } from '../messages/control-model'
import type { Language } from '../messages/define'
import { judgementMessages, scriptMessages } from '../messages/judgement'
import type { PlainCall } from '../plain-call'
import { excerpt } from '../redact'
import type { Machine } from './machine'
import { runsOf } from './programs/sightings'
import { compileRule } from './rule'
import { Subject } from './subject'
import { examine, judge, policyOf } from './verdict'
import type { Binding, Policy, Verdict } from './verdict'

/** A verdict for a person to read. */
export interface Judgement {
  action: Action | null
  rule: string | null
  headline: string
  reasons: string[]
}

const MAX_QUOTED_CHARS = 200
const MAX_UNREAD = 5

const shown = (text: string) => excerpt(text, MAX_QUOTED_CHARS)

function whyBound({ rule, sighting, timedOut }: Binding, language: Language): string[] {
  const t = judgementMessages[language]
  const { command = '', script, isUnclear } = sighting ?? {}
  const seen = isUnclear
    ? scriptMessages[language].unclear(shown(script ?? command))
    : t.runs(shown(command), script && shown(script))
  const matched = timedOut ? t.tooSlow : rule.patterns.length > 0 ? t.matchesPattern : t.everyCall
  return [sighting ? seen : matched, ...(rule.message ? [rule.message] : [])]
}

function inWords(verdict: Verdict, language: Language): Pick<Judgement, 'headline' | 'reasons'> | undefined {
  const t = judgementMessages[language]
  const { action, rule, denying, asking, advising, hazard } = verdict
  if (action === null || rule === null) return undefined
  if (hazard && rule === BUILT_IN_RULE && !denying && !asking) {
    return { headline: t.verdicts.ask(rule), reasons: [t.hazard(controlModelMessages[language].hazard[hazard.kind])] }
  }
  const binding = denying ?? asking ?? advising[0]
  const needs = binding?.rule.unless ?? []
  return {
    headline: t.verdicts[action](rule) + (needs.length > 0 ? t.unless(needs) : ''),
    reasons: binding ? whyBound(binding, language) : [],
  }
}

/** The rules that only an exception of theirs keeps from applying. */
function exceptedBy({ rules }: Policy, call: PlainCall, machine: Machine): string[] {
  const strict = rules.filter(({ except }) => except.length > 0).map((rule) => ({ ...rule, except: [] }))
  return examine({ rules: strict, builtIn: false }, call, machine)?.matches.map(({ rule }) => rule.id) ?? []
}

/** What the plugin would say to a call while every check is failing, and why. */
export function tryCommand(settings: PluginSettings, call: PlainCall, machine: Machine, language: Language): Judgement {
  const t = judgementMessages[language]
  const policy = policyOf(settings, settings.feedforward.map(compileRule))
  const verdict = judge(policy, call, { readings: [] }, machine)
  const { action, rule } = verdict
  const bound = inWords(verdict, language)
  if (bound) return { action, rule, ...bound }

  const programs = policy.rules.flatMap((one) => one.programs)
  const unread = programs.length > 0 ? runsOf(programs, new Subject(call), machine).unread : []
  const excepted = [...new Set(exceptedBy(policy, call, machine))]
  const why = settings.watchOnly ? t.watchOnly : excepted.length > 0 ? t.excepted(excepted) : t.noRule
  const notes = [...new Set(unread)].slice(0, MAX_UNREAD).map((script) => t.unread(shown(script)))
  return { action, rule, headline: t.passes, reasons: [why, ...notes] }
}
