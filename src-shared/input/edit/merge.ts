import { isRecord } from '../../records'
import { valueAt } from '../json-path'
import type { JsonPath } from '../problem'

/** A field that was changed both in a form and in the file, to different values. Undefined is a removal. */
export interface Conflict {
  path: JsonPath
  mine: unknown
  theirs: unknown
}

export const SIDES = ['mine', 'theirs'] as const
export type Side = (typeof SIDES)[number]

/** The order of keys does not count, and neither does a key that is undefined. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => isSameJson(item, b[at]))
  if (!isRecord(a) || !isRecord(b)) return false
  return Object.keys({ ...a, ...b }).every((key) => isSameJson(valueAt(a, [key]), valueAt(b, [key])))
}

/**
 * Joins two sets of changes to `base`, field by field. A list is one field. With no `winner`, the fields that both
 * changed are given as conflicts, and hold `mine`.
 */
export function merge<Value>(base: unknown, mine: Value, theirs: unknown, winner?: Side) {
  const conflicts: Conflict[] = []
  function mergeAt(path: JsonPath): unknown {
    const [was, own, other] = [base, mine, theirs].map((root) => valueAt(root, path))
    if (isSameJson(was, own) || isSameJson(own, other)) return other
    if (isSameJson(was, other)) return own
    if (isRecord(own) && isRecord(other) && isRecord(was ?? {})) {
      const fields = Object.keys({ ...other, ...own }).map((key) => [key, mergeAt([...path, key])])
      return Object.fromEntries(fields.filter(([, value]) => value !== undefined))
    }
    if (!winner) conflicts.push({ path, mine: own, theirs: other })
    return winner === 'theirs' ? other : own
  }
  return { value: mergeAt([]) as Value, conflicts }
}

/** Makes in `written` the changes that lead from `before` to `after`, which are tidier forms of it. The rest stays as spelled. */
export const withChanges = <Value>(written: unknown, before: unknown, after: Value): Value =>
  merge(before, after, written, 'mine').value
