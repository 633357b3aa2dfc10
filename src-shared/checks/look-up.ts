import { isRecord } from '../records'
import { EVERY } from './data-path'

/** One place that a path leads to. */
export interface Match {
  /** The keys and indexes that were followed. */
  trail: (string | number)[]
  /** Undefined when nothing is there. */
  value?: unknown
  /**
   * The path could not be followed past `trail`, so nothing shows that the value is absent: it goes into text, names a
   * key of a list's items without `[*]`, or has `[*]` where there is no list or too long a one.
   */
  gap?: 'text' | 'list' | 'noList' | 'tooLong'
}

type Trail = Match['trail']

const MAX_ITEMS = 100_000
const INDEX = /^-?\d+$/
const isFound = ({ value }: Match) => value !== undefined
const isContainer = (value: unknown) => typeof value === 'object' && value !== null

function nothing(trail: Trail, steps: readonly string[]): Match[] {
  const every = steps.indexOf(EVERY)
  return [every < 0 ? { trail: [...trail, ...steps] } : { trail: [...trail, ...steps.slice(0, every)], gap: 'noList' }]
}

/** A key may hold dots, and so take several steps. The shortest key that leads to a value wins. */
function inRecord(record: Record<string, unknown>, steps: readonly string[], trail: Trail): Match[] {
  let firstTry: Match[] | undefined
  for (let taken = 1; taken <= steps.length && steps[taken - 1] !== EVERY; taken++) {
    const key = steps.slice(0, taken).join('.')
    if (!Object.hasOwn(record, key)) continue
    const matches = follow(record[key], steps.slice(taken), [...trail, key])
    if (matches.some(isFound)) return matches
    firstTry ??= matches
  }
  return firstTry ?? nothing(trail, steps)
}

function follow(value: unknown, steps: readonly string[], trail: Trail): Match[] {
  const [step, ...rest] = steps
  if (step === undefined) return [{ trail, value }]
  if (step === EVERY) {
    if (!isContainer(value)) return [{ trail, gap: 'noList' }]
    if ((Array.isArray(value) ? value : Object.keys(value)).length > MAX_ITEMS) return [{ trail, gap: 'tooLong' }]
    const items = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
    return items.flatMap(([key, item]) => follow(item, rest, [...trail, key]))
  }
  if (isRecord(value)) return inRecord(value, steps, trail)
  if (typeof value !== 'string' && !Array.isArray(value)) return nothing(trail, steps)
  if (step === 'length') return follow(value.length, rest, [...trail, step])
  if (INDEX.test(step)) return follow(value.at(Number(step)), rest, [...trail, Number(step)])
  if (typeof value === 'string') return value ? [{ trail, gap: 'text' }] : nothing(trail, steps)
  const mayBeInItems = follow(value, [EVERY, ...steps], trail).some(
    (match) => isFound(match) || match.gap === 'tooLong',
  )
  return mayBeInItems ? [{ trail, gap: 'list' }] : nothing(trail, steps)
}

/** One JSON object a line is a list, also while there is only one line. */
function isListOfOne(root: unknown, [first = '', next]: readonly string[]): boolean {
  if (!isRecord(root) || next === undefined) return false
  if (first === EVERY) return Object.hasOwn(root, next) || !Object.values(root).some(isContainer)
  return (first === '0' || first === '-1') && !Object.keys(root).some((key) => key.split('.')[0] === first)
}

/** One match, or with `[*]` one for each item. `length` works on lists and on text. */
export const lookUp = (root: unknown, steps: readonly string[]): Match[] =>
  follow(isListOfOne(root, steps) ? [root] : root, steps, [])

/** Undefined when it is missing. With `[*]` it is a list, in which each item keeps its place. */
export function valueAtSteps(root: unknown, steps: readonly string[]): unknown {
  const matches = lookUp(root, steps)
  if (!steps.includes(EVERY)) return matches[0]?.value
  return matches.length === 1 && matches[0]?.gap ? undefined : matches.map(({ value }) => value ?? null)
}
