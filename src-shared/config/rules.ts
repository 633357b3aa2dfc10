import * as z from 'zod/mini'
import { described } from '../checks/connections'
import { messageOf } from '../errors'
import { likelyWord } from '../input/explain-issue'
import type { JsonPath } from '../input/problem'
import { ruleMessages } from '../messages/control-rules'
import {
  actionOf,
  ACTIONS,
  EARLIER_ADVICE,
  EARLIER_ASK,
  listOf,
  programsOf,
  SHELL_TOOLS,
  strategyOf,
  toolsOf,
} from './rule-reading'
import { stopActionSchema } from './stop-action'

export const MAX_RULES = 200
const MAX_PATTERN_CHARS = 2000
const MAX_LIST_ITEMS = 100

const oneOrMany = <Item extends z.ZodMiniType>(item: Item) =>
  z.union([item, z.array(item).check(z.maxLength(MAX_LIST_ITEMS))])

/** Built when the first rule is read. */
export const ruleShape = z.lazy(() => {
  const word = z.string().check(z.trim(), z.minLength(1), z.maxLength(200))
  const pattern = z.string().check(z.minLength(1), z.maxLength(MAX_PATTERN_CHARS))
  return z.strictObject({
    id: z.optional(word),
    name: z.optional(word),
    description: z.optional(z.string()),
    tools: z.optional(oneOrMany(word)),
    programs: described(
      'Programs to match, each with any leading arguments: "armctl", "ros2 topic pub". Up to 16 scripts in a call are read, one level deep.',
      z.optional(oneOrMany(word)),
    ),
    pattern: described(
      'A regular expression, tried on the arguments and on each shell command alone. With "programs" too, either one matches.',
      z.optional(pattern),
    ),
    match: z.optional(oneOrMany(pattern)),
    ignoreCase: z.optional(z.boolean()),
    action: z.optional(z.union([word, z.looseObject({ strategy: word })])),
    message: described(
      'Shown to the model, and to the person who is asked.',
      z.optional(z.string().check(z.maxLength(300))),
    ),
    unless: described(
      'Makes the rule an interlock, which lets calls through while all these checks are ok.',
      z.optional(oneOrMany(word)),
    ),
    except: described(
      'Patterns of commands to leave alone. One that names a script covers all that is in it. A variable counts only where it has surely been set.',
      z.optional(oneOrMany(pattern)),
    ),
    graceSeconds: z.optional(z.number().check(z.gte(0), z.lte(3600))),
    stop: z.optional(stopActionSchema),
    resume: described(
      'Wakes a session that ended its turn after a refusal, once the checks are ok. It gives up after 3 wakes in a row with no call let through.',
      z.optional(z.boolean()),
    ),
  })
})

export type RuleSetting = z.output<typeof ruleShape>
export const ruleKeys = (): string[] => Object.keys(ruleShape._zod.innerType.shape)

/** A misspelt `deny` must not quietly become advice. */
export function intendedAction(strategy: string): string | undefined {
  if (/^(?:block|forbid|refuse|reject|denied|拒绝|禁止|拦截)$/.test(strategy)) return 'deny'
  return /^(?:confirm|approve|prompt|询问|确认)$/.test(strategy)
    ? 'ask'
    : likelyWord(strategy, [...ACTIONS, EARLIER_ASK])
}

/** Whether these are all other words for the shell. Only DSH knows whether any other name is that of a tool. */
export function namesNoShell(tools: string | string[] | undefined): boolean {
  const isOtherWord = (tool: string) => /^(?:shell|sh|zsh|terminal|powershell|cmd|命令行|终端)$/.test(tool)
  const isSlip = (tool: string) => !SHELL_TOOLS.includes(tool) && likelyWord(tool, SHELL_TOOLS) !== undefined
  const names = toolsOf(tools)
  return names.length > 0 && names.every((tool) => isOtherWord(tool) || isSlip(tool))
}

/** `/^armctl/` as JavaScript writes it, which as a pattern matches nothing. `/armctl/` may be a folder. */
export const IN_SLASHES = /^\/(\^[^]*|\\b[^]*|[^]*(?:\$|\\b))\/[gimsu]*$/
/** A `|` with nothing beside it matches every command. */
export const LOOSE_BAR = /^\||(?<!\\)\|$/
/** What a regular expression, a wildcard or a line of shell has, and a program's name does not. */
export const NOT_A_NAME = /[\^$*?|;&<>[\]{}\b]|\\[bsw](?![a-z])|^\\b|^[-(]|\.\+/

function* mistakesIn(rule: RuleSetting): Generator<[JsonPath, (t: typeof ruleMessages.en) => string]> {
  for (const key of ['pattern', 'match', 'except'] as const) {
    for (const source of listOf(rule[key])) {
      if (source.includes('\b')) yield [[key], (t) => t.backspace]
      if (IN_SLASHES.test(source)) yield [[key], (t) => t.inSlashes]
      if (key === 'except' && LOOSE_BAR.test(source)) yield [[key], (t) => t.looseBar]
      try {
        RegExp(source)
      } catch (error) {
        yield [[key], (t) => t.badPattern(messageOf(error).split(': ').at(-1) ?? '')]
      }
    }
  }
  for (const entry of listOf(rule.programs)) {
    if (NOT_A_NAME.test(entry) || programsOf(entry).length === 0) yield [['programs'], (t) => t.notAProgram(entry)]
  }
  const strategy = strategyOf(rule)
  const intended = strategy && intendedAction(strategy)
  if (intended && intended !== strategy) yield [['action'], (t) => t.badAction(strategy, intended)]
  // Any other name is advice, which would leave the device unguarded.
  if (rule.unless && strategy && !intended && strategy !== EARLIER_ADVICE) {
    yield [['action'], (t) => t.badAction(strategy, 'deny')]
  }
  if (rule.unless && namesNoShell(rule.tools)) yield [['tools'], (t) => t.notTheShell]
  if (![rule.programs, rule.pattern, rule.match, rule.tools].some((part) => part?.length))
    yield [[], (t) => t.matchesNothing]
  if (rule.unless && actionOf(rule) === 'allow') yield [['unless'], (t) => t.allowWithCheck]
  if (rule.graceSeconds && !rule.unless) yield [['graceSeconds'], (t) => t.needsUnless]
  for (const key of ['stop', 'resume'] as const) {
    if (rule[key] && listOf(rule.unless).length === 0) yield [[key], (t) => t.needsUnless]
  }
}

export const ruleSchema = ruleShape.check(({ value, issues }) => {
  if (issues.length > 0) return
  for (const [path, say] of mistakesIn(value)) {
    const params = { 'zh-CN': say(ruleMessages['zh-CN']) }
    issues.push({ code: 'custom', input: value, path: [...path], message: say(ruleMessages.en), params })
  }
})

export const rulesSchema = z.array(ruleSchema).check(z.maxLength(MAX_RULES))
