import { actionOf, idOf, listOf, patternsOf, strategyOf, toolsOf } from '../config/rule-reading'
import type { Action } from '../config/rule-reading'
import type { RuleSetting } from '../config/rules'

export interface Rule {
  id: string
  action: Action
  strategy: string
  /** In lower case. Empty for every tool. */
  tools: string[]
  /** Empty for every call of those tools. */
  patterns: RegExp[]
  except: RegExp[]
  /** The checks of an interlock. */
  unless: string[]
  graceMs: number
  message?: string
}

/** It changes nothing about what matches, but would be tried from each character of a long text to its end. */
const LEADING_ANYTHING = /^\.\*\??/

export function compileRule(setting: RuleSetting, index: number): Rule {
  // `.` spans lines, as it does in the JSON text of the arguments, where a line break is `\n`.
  const flags = setting.ignoreCase ? 'is' : 's'
  const compile = (sources: string[]) => sources.map((source) => RegExp(source.replace(LEADING_ANYTHING, ''), flags))
  return {
    id: idOf(setting, index),
    action: actionOf(setting),
    strategy: strategyOf(setting) ?? actionOf(setting),
    tools: toolsOf(setting.tools),
    patterns: compile(patternsOf(setting)),
    except: compile(listOf(setting.except)),
    unless: listOf(setting.unless),
    graceMs: (setting.graceSeconds ?? 0) * 1000,
    message: setting.message,
  }
}
