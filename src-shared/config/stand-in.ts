import { likelyWord } from '../input/explain-issue'
import { parseTyped } from '../input/parse-typed'
import { isRecord } from '../records'
import { unicodePattern } from '../unicode-pattern'
import { EARLIER_ASK, SHELL_TOOLS } from './rule-reading'
import {
  IN_SLASHES,
  intendedAction,
  LOOSE_BAR,
  namesNoShell,
  NOT_A_NAME,
  ruleKeys,
  ruleSchema,
  ruleShape,
} from './rules'
import type { RuleSetting } from './rules'

const MAX_WORDS = 100
const WORD = unicodePattern(String.raw`[\p{L}\d_]{2,}`, 'g')

/** Its fields under the keys that were probably meant, and whether it has a key that is like none. */
function fieldsOf(written: Record<string, unknown>) {
  const keys = ruleKeys()
  const meant = Object.entries(written).map(([key, value]) => [keys.includes(key) ? key : likelyWord(key, keys), value])
  const known = meant.filter(([key]) => key !== undefined)
  return { fields: { ...Object.fromEntries(known), ...written }, hasOthers: known.length < meant.length }
}

/** Whether something that stands where no rule belongs was meant as one. */
export function looksLikeRule(value: unknown): boolean {
  if (!isRecord(value) || 'kind' in value) return false
  const { fields } = fieldsOf(value)
  const has = (...keys: string[]) => keys.some((key) => key in fields)
  return has('unless', 'action', 'stop') && has('pattern', 'match', 'tools', 'programs')
}

const textsIn = (value: unknown): string[] => [value].flat(2).filter((item) => typeof item === 'string')

function compiles(source: string): boolean {
  try {
    return Boolean(RegExp(source)) && source !== '' && !source.includes('${env:')
  } catch {
    return false
  }
}

const asMeant = (source: string) =>
  source
    .replaceAll('\b', String.raw`\b`)
    .replace(IN_SLASHES, '$1')
    .replace(RegExp(LOOSE_BAR, 'g'), '')

const sourcesIn = (value: unknown) => textsIn(value).map(asMeant)

/** A pattern of a text's plain words: whatever the text was meant to catch has one of them. */
function wordsIn(source: string): string[] {
  const plain = source.replaceAll(/\$\{env:[^}]*\}|\\.|\[[^\]]*\]|\{[\d,]*\}|\w[?*]/g, ' ')
  const words = plain.match(WORD())
  return words ? [words.slice(0, MAX_WORDS).join('|').slice(0, 2000)] : []
}

const widened = (source: string): string[] => (compiles(source) ? [source] : wordsIn(source))

function actionOf(fields: Record<string, unknown>, hasOthers: boolean, lastGood?: RuleSetting) {
  const written = fields.action ?? lastGood?.action
  const strategy = isRecord(written) ? written.strategy : written
  const isInterlock =
    Boolean(fields.stop || fields.resume) || fields.unless !== undefined || lastGood?.unless !== undefined
  // A key that is like none may be the one that was to make it refuse.
  if (written === undefined) return isInterlock || hasOthers ? 'deny' : undefined
  if (typeof strategy !== 'string') return 'deny'
  const meant = intendedAction(strategy.normalize('NFKC').trim().toLowerCase())
  if (meant === 'ask' || meant === EARLIER_ASK) return 'ask'
  return meant === 'deny' || (isInterlock && meant !== 'advise') ? 'deny' : undefined
}

/** An interlock whose only mistake is in its stop action guards as it is written, and stops as it last could. */
function withoutItsStop({ stop, ...rest }: Record<string, unknown>, lastGood?: RuleSetting): RuleSetting | undefined {
  if (stop === undefined || !rest.unless || JSON.stringify(rest).includes('${env:')) return undefined
  const parsed = parseTyped(ruleSchema, { ...rest, ...(lastGood?.stop && { stop: lastGood.stop }) }, 'en')
  return parsed.ok ? parsed.value : undefined
}

/**
 * What is in force in place of a rule that has a mistake, if it may have been meant to refuse or ask. It covers at least
 * what the rule would have, and keeps every exception that can be read, since that is how a device is stopped.
 */
export function standInFor(written: unknown, lastGood?: RuleSetting): RuleSetting | undefined {
  if (!isRecord(written)) return undefined
  const guarding = withoutItsStop(written, lastGood)
  if (guarding) return guarding
  const { fields, hasOthers } = fieldsOf(written)
  const action = actionOf(fields, hasOthers, lastGood)
  if (!action) return undefined

  const { pattern: _pattern, match: _match, programs: _programs, ...inherited } = lastGood ?? {}
  const rule: Record<string, unknown> = inherited
  for (const key of ruleKeys().filter(
    (name) => !['programs', 'pattern', 'match', 'except'].includes(name) && name in fields,
  )) {
    const parsed = parseTyped(ruleShape, { [key]: fields[key] }, 'en')
    const isUnset = key !== 'stop' && JSON.stringify(fields[key]).includes('${env:')
    if (parsed.ok && !isUnset) Object.assign(rule, parsed.value)
  }
  const named = textsIn(fields.programs).filter((entry) => entry.trim() !== '')
  const misnamed = named.filter((entry) => NOT_A_NAME.test(entry))
  const sources = [
    ...sourcesIn([fields.pattern, fields.match]).map(widened),
    ...misnamed.map((entry) => wordsIn(asMeant(entry).replaceAll('*', ' '))),
  ]
  const isKnown = sources.every((some) => some.length > 0)
  const match = isKnown ? sources.flat() : []
  const programs = isKnown ? named.filter((entry) => !misnamed.includes(entry)) : []
  const except = [...textsIn(lastGood?.except), ...sourcesIn(fields.except).filter(compiles)]
  if (match.length > 0) rule.match = match
  if (programs.length > 0) rule.programs = programs
  // Its last good version says more about what it is for than "every call" would.
  if (lastGood && match.length + programs.length === 0) return undefined
  if (except.length > 0) rule.except = except
  const tools = textsIn(rule.tools)
  const matchesNothing = match.length + tools.length + programs.length === 0
  if (matchesNothing && rule.unless === undefined) return undefined
  if (matchesNothing || namesNoShell(tools)) rule.tools = [...tools, ...SHELL_TOOLS]
  rule.action = action

  // A field that is sound alone may not fit the others, and then the rule does without it.
  const parsed = parseTyped(ruleSchema, rule, 'en')
  if (parsed.ok) return parsed.value
  for (const { path } of parsed.issues) delete rule[String(path[0])]
  const bare = parseTyped(ruleSchema, rule, 'en')
  return bare.ok ? bare.value : { id: lastGood?.id ?? textsIn(rule.id)[0], tools: SHELL_TOOLS, action }
}
