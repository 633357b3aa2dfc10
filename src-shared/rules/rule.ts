import { actionOf, idOf, listOf, patternsOf, programsOf, strategyOf, toolsOf } from '../config/rule-reading'
import type { Action } from '../config/rule-reading'
import type { RuleSetting } from '../config/rules'
import type { StopAction } from '../config/stop-action'
import { literally } from '../literally'
import { toProgram } from './programs/names'
import type { Program } from './programs/names'

export interface Rule {
  id: string
  action: Action
  strategy: string
  /** In lower case. Empty for every tool. */
  tools: string[]
  /** With neither these nor patterns, it is for every call of those tools. */
  programs: Program[]
  patterns: RegExp[]
  except: RegExp[]
  /** The checks of an interlock. */
  unless: string[]
  graceMs: number
  stop?: StopAction
  resume: boolean
  message?: string
}

/** It changes nothing about what matches, but would be tried from each character of a long text to its end. */
const LEADING_ANYTHING = /^\.\*\??/

/** `/armctl/i` as JavaScript writes it. With a slash inside, or in a folder that every system has, it is only a path. */
const LITERAL =
  /^\/(?!(?:bin|boot|dev|etc|home|lib|media|mnt|opt|proc|root|run|sbin|srv|sys|tmp|usr|var|Users)\/)((?:[^\\/]|\\.)+)\/([gimsu]{0,2})$/

/** What a pattern that may be a folder means if it is not one. */
function withoutSlashes(source: string, flags: string): RegExp[] {
  const [, body, own = ''] = LITERAL.exec(source) ?? []
  try {
    return body ? [RegExp(body.replace(LEADING_ANYTHING, ''), own.includes('i') ? 'is' : flags)] : []
  } catch {
    return []
  }
}

/** A space that was pasted from a web page or typed on a Chinese keyboard must not hold back the command that stops a device. */
const withAnySpace = (source: string): string => source.replaceAll(/\\?[\u00a0\u3000]/g, String.raw`\s`)

export function compileRule(setting: RuleSetting, index: number): Rule {
  // `.` spans lines, as it does in the JSON text of the arguments, where a line break is `\n`.
  const flags = setting.ignoreCase ? 'is' : 's'
  const compile = (sources: string[]) => sources.map((source) => RegExp(source.replace(LEADING_ANYTHING, ''), flags))
  // An interlock holds for both meanings. Its exceptions are then read the same way, so that the device can be stopped.
  const alsoMeant = (sources: string[]) => sources.flatMap((source) => withoutSlashes(source, flags))
  const patterns = setting.unless ? alsoMeant(patternsOf(setting)) : []
  const except = patterns.length > 0 ? alsoMeant(listOf(setting.except)) : []
  const programs = programsOf(setting.programs).map(toProgram)
  // What lifts a rule must surely be the program, which is how a pattern of an `allow` rule is read.
  const lifting = actionOf(setting) === 'allow' ? programs : []
  const named = lifting.map(({ name, leading }) => RegExp(`^${literally([name, ...leading].join(' '))}(?: |$)`, flags))
  return {
    id: idOf(setting, index),
    action: actionOf(setting),
    strategy: strategyOf(setting) ?? actionOf(setting),
    tools: toolsOf(setting.tools),
    programs,
    patterns: [...compile(patternsOf(setting)), ...patterns, ...named],
    except: [
      ...compile(listOf(setting.except).map((source) => (setting.unless ? withAnySpace(source) : source))),
      ...except,
    ],
    unless: listOf(setting.unless),
    graceMs: (setting.graceSeconds ?? 0) * 1000,
    stop: setting.stop,
    resume: setting.resume ?? false,
    message: setting.message,
  }
}
