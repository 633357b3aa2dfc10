import { isDeepStrictEqual } from 'node:util'
import { pathTo } from '#shared/checks/data-path'
import type { Rule } from '#shared/checks/fields'
import type { Match } from '#shared/checks/look-up'
import { shortName, withUnits } from '#shared/checks/units'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import type { Content, Fault } from '../kind'
import { byteOr } from '../parse/byte'
import type { Located } from './locate'

const NUMERAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i
/** The last item of a list that `ros2 topic echo` has shortened. */
const ELLIPSIS = '...'
/** A rule with `[*]` has failed by then, and looks no further. */
const MAX_FAILED_ITEMS = 1000

/** Only a number, or text that is one. `Number()` would make 0 of null, "" and []. */
function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && NUMERAL.test(value.trim()) ? Number(value) : byteOr(value)
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(',')
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '')
}

const equal = (a: unknown, b: unknown) => byteOr(a) === byteOr(b) || isDeepStrictEqual(a, b)
const itemsOf = (wanted: unknown): unknown[] => (wanted === undefined ? [] : [wanted].flat())

/** In a list, the port 8080 and "8080" are the same item. */
const sameItem = (a: unknown, b: unknown) => equal(a, b) || (asNumber(a) ?? NaN) === asNumber(b)

/** Of a list, only the items that a rule asks about. Any other value is kept whole. */
export function relevantPart(rule: Rule, value: unknown): unknown {
  const asked = [...itemsOf(rule.includes), ...itemsOf(rule.excludes)]
  if (!Array.isArray(value) || asked.length === 0) return value
  return asked.filter((wanted) => value.some((item) => sameItem(item, wanted)))
}

interface BoundRule {
  path: string
  rule: Rule
  /** Where in the reply a picked field comes from. */
  source?: string
  /** The text for a value, with secrets kept out. */
  show(value: unknown): string
}

/** What is wrong, by operator. */
type Wrongs = Map<string, string>
type Show = (value: unknown) => string
type Messages = (typeof checkMessages)[Language]

const isPlain = (value: unknown) => typeof value !== 'object' || value === null

/** `"estop"` is never an item of `[{ "name": "estop" }]`, which shows nothing. */
const canNeverHold = (list: unknown[], unwanted: unknown[]) =>
  list.length > 0 && !list.some(isPlain) && unwanted.some(isPlain)

function judgeList({ includes, excludes }: Rule, name: string, value: unknown, show: Show, t: Messages): Wrongs {
  const wrongs: Wrongs = new Map()
  if (!Array.isArray(value)) return wrongs.set('list', t.notList(name, show(value)))
  const holds = (wanted: unknown) => value.some((item) => sameItem(item, wanted))
  const absent = itemsOf(includes).filter((wanted) => !holds(wanted))
  const unwanted = itemsOf(excludes).filter(holds)
  if (absent.length) wrongs.set('includes', t.lacksItem(name, absent.map((item) => show(item)).join(', ')))
  if (unwanted.length) wrongs.set('excludes', t.holds(name, unwanted.map((item) => show(item)).join(', ')))
  else if (excludes !== undefined && value.at(-1) === ELLIPSIS) wrongs.set('excludes', t.shortened(name))
  else if (canNeverHold(value, itemsOf(excludes))) wrongs.set('excludes', t.notPlainItems(name))
  return wrongs
}

/** `whole` is the content, when the value is all of it: `true` is then both text and a value. */
function judgeValue(rule: Rule, name: string, value: unknown, show: Show, t: Messages, whole?: Content): Wrongs {
  const wrongs: Wrongs = new Map()
  const { exists, min, max, equals, contains } = rule
  const forms = whole ? [value, whole.bare, whole.text, whole.text.trim()] : [value]
  if (exists === false) wrongs.set('exists', t.present(name, show(value)))
  if (Number.isNaN(value)) return exists === false ? wrongs : wrongs.set('number', t.notNumber(name, show(value)))

  if (min !== undefined || max !== undefined) {
    const number = asNumber(value) ?? asNumber(whole?.bare)
    const beyond = (side: 'below' | 'above', seen: number, limit: number) => {
      const [shownSeen, shownLimit] = withUnits(name, seen, limit).map(([amount, unit]) => show(amount) + unit)
      return t[side](shortName(name), shownSeen!, shownLimit!)
    }
    if (number === undefined) wrongs.set('number', t.notNumber(name, show(value)))
    else if (min !== undefined && number < min) wrongs.set('min', beyond('below', number, min))
    else if (max !== undefined && number > max) wrongs.set('max', beyond('above', number, max))
  }
  if (equals !== undefined && !forms.some((form) => equal(form, equals))) {
    wrongs.set('equals', t.notEqual(name, show(value), show(equals)))
  }
  if (contains !== undefined && !forms.toReversed().some((form) => form != null && asText(form).includes(contains))) {
    wrongs.set('contains', t.lacks(name, show(value), show(contains)))
  }
  const isAboutList = rule.includes !== undefined || rule.excludes !== undefined
  return isAboutList ? new Map([...wrongs, ...judgeList(rule, name, value, show, t)]) : wrongs
}

/** With `[*]`, the part of a rule that is about the values together, as one list. The rest is about each of them. */
function splitRule(rule: Rule, values: unknown[]): [each: Rule, together: Rule] {
  const { includes, excludes, equals, ...each } = rule
  if (rule.exists === false || (values.length > 0 && values.every(Array.isArray))) return [rule, {}]
  return Array.isArray(equals)
    ? [each, { includes, excludes, equals }]
    : [
        { ...each, equals },
        { includes, excludes },
      ]
}

const isEmpty = (rule: Rule) => Object.values(rule).every((wanted) => wanted === undefined)

/** What is wrong with the values that a rule is about: at most one fault for each operator. */
export function judgeRule({ path, rule, source, show }: BoundRule, found: Located, language: Language): Fault[] {
  const t = checkMessages[language]
  const { matches, isEach, whole, unread } = found
  const label = source ? `${path} (${source})` : path
  if (unread) return [{ id: `${path}:missing`, reason: t.notLookedUp(label, unread) }]

  const values = matches.map(({ value }) => value)
  const [each, together] = isEach ? splitRule(rule, values) : [rule, {}]
  const missing = (reason: string): Wrongs => new Map([['missing', reason]])

  function judgeMatch({ trail, value, gap }: Match): Wrongs {
    const place = isEach || gap ? trail.reduce<string>(pathTo, '') || '$' : undefined
    if (gap) return missing(t.notLookedUp(label, t.gaps[gap](place ?? '')))
    const isAbsent = value === undefined || (value === null && each.exists !== undefined)
    if (isAbsent) return each.exists === false ? new Map() : missing(t.missing(place ?? label))
    return judgeValue(each, place ?? path, value, show, t, whole)
  }

  const results: Wrongs[] = []
  for (const match of matches) {
    const wrongs = judgeMatch(match)
    if (wrongs.size > 0 && results.push(wrongs) === MAX_FAILED_ITEMS) break
  }
  if (!isEmpty(together) && !results.some((wrongs) => wrongs.has('missing'))) {
    results.push(judgeValue(together, path, values.flat(), show, t))
  }
  // An empty list shows that nothing unwanted is in it, and nothing else.
  const needsItems = each.exists !== false && (isEmpty(together) || !isEmpty(each))
  if (matches.length === 0 && needsItems) results.push(missing(t.noItems(label)))

  return [...new Set(results.flatMap((wrongs) => [...wrongs.keys()]))].map((operator) => {
    const [first = '', ...others] = results.flatMap((wrongs) => wrongs.get(operator) ?? [])
    return {
      id: `${path}:${operator}`,
      reason: others.length
        ? t.andMore(first, `${others.length}${results.length < MAX_FAILED_ITEMS ? '' : '+'}`)
        : first,
    }
  })
}
