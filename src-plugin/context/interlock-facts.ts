import type { PluginSettings } from '#shared/config/plugin'
import { idOf, listOf as asList, patternsOf, programsOf, toolsOf } from '#shared/config/rule-reading'
import type { RuleSetting } from '#shared/config/rules'
import type { StopAction } from '#shared/config/stop-action'
import { contextMessages } from '#shared/messages/context-model'
import type { Language } from '#shared/messages/define'
import { interlockMessages } from '#shared/messages/interlock-model'
import { commandsOf } from '#shared/rules/allowed-commands'
import { sentences } from '../control/wording'
import { named, quoted } from '../quote'
import type { Fact } from './memory'
import { listOf } from './wording'

const MAX_ITEMS = 8
const MAX_COMMAND_CHARS = 120
const MAX_REPORT_CHARS = 3000

/** The commands themselves where the pattern spells them out, since a model can copy those. */
const allowedBy = (pattern: string, language: Language): string[] =>
  commandsOf(pattern)?.map((command) => quoted(command, MAX_COMMAND_CHARS)) ?? [
    interlockMessages[language].matching(quoted(pattern, MAX_COMMAND_CHARS)),
  ]

function describeStop(stop: StopAction, language: Language): string {
  const t = interlockMessages[language]
  if (stop.kind === 'http' || stop.kind === 'mqtt') return t.stopOver(stop.kind.toUpperCase())
  const command = quoted([stop.command].flat().join(' '), MAX_COMMAND_CHARS)
  return stop.kind === 'ssh' ? t.stopOnHost(command, named(stop.host)) : t.stopCommand(command)
}

const some = (items: string[], language: Language) => listOf(contextMessages[language], items, MAX_ITEMS, String)

export const someNames = (names: string[], language: Language): string =>
  listOf(contextMessages[language], names, MAX_ITEMS, (name) => named(name))

/** What stays possible while an interlock is shut, and how its device is stopped. */
export function describeExits({ except, stop }: RuleSetting, language: Language): string {
  const allowed = asList(except).flatMap((pattern) => allowedBy(pattern, language))
  return sentences(
    allowed.length > 0 && interlockMessages[language].allowed(some(allowed, language)),
    stop && describeStop(stop, language),
  )
}

function describeInterlock(rule: RuleSetting, index: number, language: Language): string {
  const t = interlockMessages[language]
  const guarded = [
    ...programsOf(rule.programs).map((words) => named(words.join(' '))),
    ...patternsOf(rule).map((pattern) => t.matching(quoted(pattern, MAX_COMMAND_CHARS))),
  ]
  const subject = guarded.length > 0 ? some(guarded, language) : someNames(toolsOf(rule.tools), language)
  const needs = someNames(asList(rule.unless), language)
  return sentences(t.interlock(named(idOf(rule, index)), subject, needs), describeExits(rule, language))
}

function describeAll({ feedforward, language }: PluginSettings): string {
  const lines = feedforward.flatMap((rule, index) =>
    rule.unless?.length ? describeInterlock(rule, index, language) : [],
  )
  let chars = 0
  const shown = lines.filter((line, index) => (chars += line.length) <= MAX_REPORT_CHARS || index === 0)
  const left = lines.length - shown.length
  return [...shown, ...(left > 0 ? [interlockMessages[language].notShown(left)] : [])].join('\n')
}

const facts = new WeakMap<PluginSettings, Fact>()

/** The interlocks in force. They are told in the first report, and again when the user changes them. */
export function interlockFact(settings: PluginSettings): Fact {
  const known = facts.get(settings)
  if (known) return known
  const state = describeAll(settings)
  const fact = {
    key: 'interlocks',
    state,
    silent: !state,
    line: () => state || interlockMessages[settings.language].none,
  }
  facts.set(settings, fact)
  return fact
}
