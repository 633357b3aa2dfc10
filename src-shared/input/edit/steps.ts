import { isRecord } from '../../records'
import { valueAt } from '../json-path'
import type { JsonPath } from '../problem'
import { isSameJson } from './merge'

/** One small change to a text. Its path holds once the steps before it have been made. */
export type Step =
  | { does: 'replace' | 'insert'; path: JsonPath; value: unknown }
  | { does: 'remove'; path: JsonPath }
  | { does: 'rename'; path: JsonPath; name: string }

function listSteps(before: unknown[], after: unknown[], path: JsonPath): Step[] {
  const shortest = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shortest && isSameJson(before[head], after[head])) head++
  while (head + tail < shortest && isSameJson(before.at(-1 - tail), after.at(-1 - tail))) tail++
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)]
  return [
    ...fresh.flatMap((value, index): Step[] => {
      const at = [...path, head + index]
      return index < old.length ? stepsBetween(old[index], value, at) : [{ does: 'insert', path: at, value }]
    }),
    ...old.slice(fresh.length).map((): Step => ({ does: 'remove', path: [...path, head + fresh.length] })),
  ]
}

function objectSteps(before: object, after: object, path: JsonPath): Step[] {
  const gone = new Set(Object.keys(before).filter((key) => !Object.hasOwn(after, key)))
  const steps = Object.entries(after).flatMap(([key, value]): Step[] => {
    if (Object.hasOwn(before, key)) return stepsBetween(valueAt(before, [key]), value, [...path, key])
    // Under a new name a value keeps its place, beside the comments about it.
    const former = [...gone].find((old) => isSameJson(valueAt(before, [old]), value))
    if (former === undefined) return [{ does: 'insert', path: [...path, key], value }]
    gone.delete(former)
    return [{ does: 'rename', path: [...path, former], name: key }]
  })
  return [...steps, ...[...gone].map((key): Step => ({ does: 'remove', path: [...path, key] }))]
}

/** The steps from one value to another, which touch nothing that the two share. */
export function stepsBetween(before: unknown, after: unknown, path: JsonPath = []): Step[] {
  if (isSameJson(before, after)) return []
  if (Array.isArray(before) && Array.isArray(after)) return listSteps(before, after, path)
  if (isRecord(before) && isRecord(after)) return objectSteps(before, after, path)
  return [{ does: 'replace', path, value: after }]
}
