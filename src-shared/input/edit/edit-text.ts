import type { Language } from '../../messages/define'
import { editMessages } from '../../messages/edit'
import { isRecord } from '../../records'
import { valueAt, withValueAt } from '../json-path'
import { parseJson } from '../parse-json'
import { formatIssue } from '../problem'
import type { JsonPath } from '../problem'
import { lineEndOf, startsLine } from './layout'
import { isSameJson } from './merge'
import { stepsBetween } from './steps'
import { takeStep } from './take-step'

/** No `value` removes the key or item. A last index of -1 appends to a list. */
export interface JsonEdit {
  path: JsonPath
  value?: unknown
}

const APPEND = -1

/** The part of the path where something else stands than the edit expects, and would be overwritten. */
function obstacleOn(root: unknown, path: JsonPath): JsonPath | undefined {
  const blocked = path.findIndex((step, depth) => {
    const holder = valueAt(root, path.slice(0, depth)) ?? (typeof step === 'string' ? {} : [])
    if (typeof step === 'string') return !isRecord(holder)
    return !Array.isArray(holder) || !(step in holder || (step === APPEND && depth === path.length - 1))
  })
  return blocked < 0 ? undefined : path.slice(0, blocked)
}

function withEdit(root: unknown, { path, value }: JsonEdit): unknown {
  const plain: unknown = JSON.parse(JSON.stringify(value))
  if (path.at(-1) !== APPEND) return withValueAt(root, path, plain)
  const list = path.slice(0, -1)
  return withValueAt(root, list, [...((valueAt(root, list) ?? []) as unknown[]), plain])
}

/**
 * Changes values in the text of a person's file, and keeps its comments and layout. The result is read back, and is
 * returned only if it holds exactly what was meant.
 */
export function editJsonText(
  current: { text: string; value: unknown },
  edits: readonly JsonEdit[],
  language: Language,
): string {
  const t = editMessages[language]
  let { text, value: meant = {} } = current
  if (current.value === undefined) text += `${startsLine(text, text.length) ? '' : lineEndOf(text)}{}${lineEndOf(text)}`
  for (const edit of edits) {
    const { path, value } = edit
    if (value === undefined) {
      if (valueAt(meant, path) === undefined) continue
      meant = withValueAt(meant, path, undefined)
      text = takeStep(text, { does: 'remove', path })
      continue
    }
    const obstacle = obstacleOn(meant, path)
    if (obstacle) throw new Error(t.notSaved(formatIssue({ path: obstacle, message: t.otherShape })))
    const before = meant
    meant = withEdit(meant, edit)
    text = stepsBetween(before, meant).reduce(takeStep, text)
  }
  const result = parseJson('', text, language)
  if (result.kind === 'broken') throw new Error(t.notSaved(t.wouldBreak(result.problem.message)))
  if (!isSameJson(result.value, meant)) throw new Error(t.notSaved(t.wouldDiffer))
  return text
}
