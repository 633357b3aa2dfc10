import { CONTENT_KINDS, type ContentCheck, isOwnKey, pickNameOf } from '#shared/checks/content'
import { EVERY, splitPath } from '#shared/checks/data-path'
import type { Definition } from '#shared/checks/definition'
import type { Rule } from '#shared/checks/fields'
import { lookUp, type Match } from '#shared/checks/look-up'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { isRecord } from '#shared/records'
import type { Content, Reading } from '../kind'

/** What a rule is about. */
export interface Located {
  matches: Match[]
  /** The path has `[*]`. */
  isEach?: boolean
  /** Set when the rule is about all of the content, which it may then take as text or as a value. */
  whole?: Content
  /** Why the path could not be looked up at all. */
  unread?: string
}

const at = (root: unknown, steps: string[]): Located => ({
  matches: lookUp(root, steps),
  isEach: steps.includes(EVERY),
})
const unread = (why: string): Located => ({ matches: [], unread: why })

function inContent(content: Content, steps: string[], language: Language): Located {
  if (steps.length === 0) return { ...at(content.value, steps), whole: content }
  const hasKeys = typeof content.value === 'object' && content.value !== null
  if (hasKeys || steps.join() === 'length') return at(content.value, steps)
  return unread(content.whyNotData?.() ?? checkMessages[language].plainValue)
}

/** An absent value proves nothing when its name may have been lost in decoding. */
const mayBeGarbled = (path: string, { exists, excludes }: Rule) =>
  (exists === false && /[^ -~]/.test(path)) || /[^ -~]/.test(JSON.stringify(excludes ?? ''))

const NO_FIELDS: Record<string, string> = {}

/** A rule with its path read, once for all runs. */
export interface Aim {
  path: string
  rule: Rule
  steps: string[]
  /** Absent for a kind that measures, and reads no content. */
  check: ContentCheck | undefined
  /** The field that the path begins with, and where that is picked from. */
  pick: { sourceSteps: string[]; isAll: boolean } | undefined
  needsDecoding: boolean
}

export function aimOf(definition: Definition, path: string, rule: Rule): Aim {
  const steps = splitPath(path)
  const check = definition.kind in CONTENT_KINDS ? (definition as ContentCheck) : undefined
  const fields = check?.fields ?? NO_FIELDS
  const name = pickNameOf(path, fields)
  if (name === undefined) return { path, rule, steps, check, pick: undefined, needsDecoding: mayBeGarbled(path, rule) }
  const source = fields[name] ?? ''
  const pick = { sourceSteps: splitPath(source), isAll: name === path || name === steps.join('.') }
  return { path, rule, steps, check, pick, needsDecoding: mayBeGarbled(source + steps.slice(1).join(), rule) }
}

/** What Belfry measures has fixed keys, so one that is not there was not asked for, or does not exist. */
function inMeasured({ path, rule, steps }: Aim, { data = {}, unshown = {} }: Reading, language: Language): Located {
  if (Object.hasOwn(data, path)) return { matches: [{ trail: [path], value: data[path] }] }
  const holder = [data, unshown].find((keys) => steps.length === 0 || Object.hasOwn(keys, steps[0]!))
  return holder || rule.exists !== false ? at(holder ?? data, steps) : unread(checkMessages[language].notMeasured)
}

const hasPicks = ({ check }: Aim) => Object.keys(check?.fields ?? NO_FIELDS).length > 0

/** Data with keys may have one called `body` or `payload`. It is then missing, unless the rule is plainly about text. */
function namesText(aim: Aim, { value }: Content, textKey: string): boolean {
  const { rule, steps } = aim
  if (steps[0] !== textKey) return false
  if (!isRecord(value)) return true
  const isShadowed = Object.hasOwn(value, textKey) && !hasPicks(aim)
  const asksForText = rule.contains !== undefined || typeof rule.equals === 'string'
  return !isShadowed && (textKey === 'stdout' || (asksForText && steps.length === 1))
}

/** `body.error` may be meant as the `error` of the body, and must not count as absent for that alone. */
function meant(rule: Rule, written: string[], { value }: Content, textKey: string): string[] {
  const isPrefixed = written[0] === textKey && isRecord(value) && !Object.hasOwn(value, textKey)
  return isPrefixed && written.length > 1 && rule.exists === false ? written.slice(1) : written
}

/** Finds where in a reading a rule's path leads. */
export function locate(aim: Aim, reading: Reading, language: Language): Located {
  const { path, rule, steps, check, pick } = aim
  const { content, data } = reading
  const head = steps[0] ?? ''
  if (!check || !content || (!pick && isOwnKey(check.kind, head))) return inMeasured(aim, reading, language)
  if (aim.needsDecoding && content.text.includes('\uFFFD')) return unread(checkMessages[language].garbled)
  const { textKey } = CONTENT_KINDS[check.kind]
  if (pick) {
    const picked = inContent(content, meant(rule, pick.sourceSteps, content, textKey), language)
    return pick.isAll || picked.unread || picked.matches.some(({ gap }) => gap) ? picked : at(data, steps)
  }
  if (namesText(aim, content, textKey)) {
    return steps.length === 1 ? inContent(content, [], language) : at({ [head]: content.text.trim() }, steps)
  }
  if (hasPicks(aim)) return unread(checkMessages[language].notPicked)
  const isKey = isRecord(content.value) && Object.hasOwn(content.value, path)
  return inContent(content, isKey ? [path] : meant(rule, steps, content, textKey), language)
}
