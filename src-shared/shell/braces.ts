import { TooDeepError } from './grammar'

/** How many more characters brace expansion may make, shared by a script and those nested in it. */
export interface Allowance {
  chars: number
}

export const newAllowance = (): Allowance => ({ chars: 1_000_000 })

/** The places of the braces and commas of the first list in a word. `${a,b}` is a variable. */
function firstList(word: string, unquoted: string): number[] | undefined {
  const open: number[][] = []
  let first: number[] | undefined
  for (const { 0: char, index = 0 } of unquoted.matchAll(/[{,}]/g)) {
    if (char === '{') open.push([])
    open.at(-1)?.push(index)
    const [start = 0, ...rest] = (char === '}' && open.pop()) || []
    if (rest.length > 1 && word[start - 1] !== '$' && start < (first?.[0] ?? Infinity)) first = [start, ...rest]
  }
  return first
}

/**
 * The words that bash makes of `a{b,c}`. `unquoted` is the word with whatever was quoted blanked out.
 * A range such as `{1..9}` stays as typed, since it only numbers names.
 */
export function expandBraces(word: string, unquoted: string, allowance: Allowance): string[] {
  const words: string[] = []
  const pending = [{ word, unquoted }]
  for (let next = pending.pop(); next; next = pending.pop()) {
    const marks = firstList(next.word, next.unquoted)
    if (!marks) {
      if (next.word) words.push(next.word)
      continue
    }
    allowance.chars -= next.word.length * marks.length
    if (allowance.chars < 0) throw new TooDeepError()
    const [open = 0, close = 0] = [marks[0], marks.at(-1)]
    for (let item = marks.length - 1; item > 0; item--) {
      const choose = (text: string) =>
        text.slice(0, open) + text.slice((marks[item - 1] ?? 0) + 1, marks[item]) + text.slice(close + 1)
      pending.push({ word: choose(next.word), unquoted: choose(next.unquoted) })
    }
  }
  return words
}
