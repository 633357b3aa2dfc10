import { closest, distance } from 'fastest-levenshtein'
import type * as z from 'zod/mini'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { isRecord } from '../records'
import { excerpt, isSecretName } from '../redact'
import type { Issue, JsonPath } from './problem'

type ZodIssue = z.core.$ZodIssue

/** The word that was probably meant, when one is near enough. */
export function likelyWord(typed: string, words: readonly string[]): string | undefined {
  if (words.length === 0 || typed.length > 64) return undefined
  const folded = words.map((word) => word.toLowerCase())
  const wanted = typed.toLowerCase()
  const letters = (word: string) => word.split('').sort().join('')
  const swapped = folded.find((word) => letters(word) === letters(wanted))
  const nearest = closest(wanted, folded)
  const near = distance(wanted, nearest) <= Math.max(1, Math.floor(wanted.length / 3)) ? nearest : undefined
  const longer = wanted.length >= 3 ? folded.find((word) => word.startsWith(wanted)) : undefined
  const match = swapped ?? near ?? longer
  return match === undefined ? undefined : words[folded.indexOf(match)]
}

/** The values that an enum, literal or discriminated union would have taken. */
export function acceptedValues(issue: ZodIssue): unknown[] | undefined {
  if (issue.code === 'invalid_value') return issue.values
  return issue.code === 'invalid_union' && 'options' in issue ? (issue.options as unknown[]) : undefined
}

function show(value: unknown, path: JsonPath): string {
  if (Array.isArray(value)) return '[…]'
  if (isRecord(value)) return '{…}'
  if (isSecretName(String(path.at(-1)))) return typeof value
  return typeof value === 'string' ? `"${excerpt(value, 40)}"` : String(value)
}

/** Zod's issue in plain words. `knownKeys` are those of the object that the issue is about. */
export function explainIssue(issue: ZodIssue, found: unknown, knownKeys: string[], language: Language): Issue[] {
  const t = inputMessages[language]
  const path = issue.path as JsonPath
  const hint = (typed: unknown, words: string[]) => {
    const word = typeof typed === 'string' && likelyWord(typed, words)
    return word ? t.didYouMean(word) : ''
  }
  const say = (message: string) => [{ path, message }]

  // A schema's own message may bring its translations along, by language.
  if (issue.code === 'custom') return say(String(issue.params?.[language] ?? issue.message))
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: t.unknownKey + hint(key, knownKeys) }))
  }
  if (found === undefined) return say(t.required)
  const options = acceptedValues(issue)?.map(String)
  if (options) return say(t.notOneOf(show(found, path), options.join(', ')) + hint(found, options))

  const isNumber = typeof found === 'number'
  switch (issue.code) {
    case 'invalid_type':
      return say(t.wrongType(issue.expected, show(found, path)))
    case 'too_small':
      return say((!isNumber ? t.tooShort : issue.inclusive ? t.atLeast : t.moreThan)(String(issue.minimum)))
    case 'too_big':
      return say((isNumber ? t.atMost : t.tooLong)(String(issue.maximum)))
    default:
      return say(issue.message || t.invalid)
  }
}
