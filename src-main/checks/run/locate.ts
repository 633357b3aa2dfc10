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

/** Finds where in a reading a rule's path leads. */
export function createLocator(definition: Definition, path: string, rule: Rule) {
  const steps = splitPath(path)
  const [head = '', ...tail] = steps
  const check = definition.kind in CONTENT_KINDS ? (definition as ContentCheck) : undefined
  const fields = check?.fields ?? {}
  const pick = pickNameOf(path, fields)
  const source = pick === undefined ? '' : (fields[pick] ?? '')
  const sourceSteps = splitPath(source)
  const isAllOfPick = pick === path || pick === steps.join('.')
  const needsDecoding = mayBeGarbled(pick === undefined ? path : source + tail.join(), rule)
  const asksForText = rule.contains !== undefined || typeof rule.equals === 'string'

  /** What Belfry measures has fixed keys, so one that is not there was not asked for, or does not exist. */
  function inMeasured({ data = {}, unshown = {} }: Reading, language: Language): Located {
    if (Object.hasOwn(data, path)) return { matches: [{ trail: [path], value: data[path] }] }
    const holder = [data, unshown].find((keys) => steps.length === 0 || Object.hasOwn(keys, head))
    return holder || rule.exists !== false ? at(holder ?? data, steps) : unread(checkMessages[language].notMeasured)
  }

  /** Data with keys may have one called `body` or `payload`. It is then missing, unless the rule is plainly about text. */
  function namesText({ value }: Content, textKey: string): boolean {
    if (head !== textKey) return false
    if (!isRecord(value)) return true
    const isShadowed = Object.hasOwn(value, textKey) && Object.keys(fields).length === 0
    return !isShadowed && (textKey === 'stdout' || (asksForText && tail.length === 0))
  }

  /** `body.error` may be meant as the `error` of the body, and must not count as absent for that alone. */
  function meant(written: string[], { value }: Content, textKey: string): string[] {
    const isPrefixed = written[0] === textKey && isRecord(value) && !Object.hasOwn(value, textKey)
    return isPrefixed && written.length > 1 && rule.exists === false ? written.slice(1) : written
  }

  return (reading: Reading, language: Language): Located => {
    const { content, data } = reading
    if (!check || !content || (pick === undefined && isOwnKey(check.kind, head))) return inMeasured(reading, language)
    if (needsDecoding && content.text.includes('\uFFFD')) return unread(checkMessages[language].garbled)
    const { textKey } = CONTENT_KINDS[check.kind]
    if (pick !== undefined) {
      const picked = inContent(content, meant(sourceSteps, content, textKey), language)
      return isAllOfPick || picked.unread || picked.matches.some(({ gap }) => gap) ? picked : at(data, steps)
    }
    if (namesText(content, textKey)) {
      return tail.length === 0 ? inContent(content, [], language) : at({ [head]: content.text.trim() }, steps)
    }
    if (Object.keys(fields).length > 0) return unread(checkMessages[language].notPicked)
    const isKey = isRecord(content.value) && Object.hasOwn(content.value, path)
    return inContent(content, isKey ? [path] : meant(steps, content, textKey), language)
  }
}
