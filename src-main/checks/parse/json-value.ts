import { type Cause, type Flaw, isFlaw } from './parsed'

const MAX_DEPTH = 500
const NUMBER = /-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?(?![\w.])/y
const WORD = /[-+]?[a-z]+\b/iy
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(["'\\/bfnrt]))/y
const ESCAPED: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }
const WORDS = new Map<string, unknown>([
  ...Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }),
  ...['NaN', 'nan', '-nan'].map((word) => [word, Number.NaN] as const),
  ...['Infinity', '+Infinity', 'inf'].map((word) => [word, Infinity] as const),
  ...['-Infinity', '-inf'].map((word) => [word, -Infinity] as const),
])

/**
 * Gives a function that reads the value at a position, and says where it ends. Beside JSON it takes what Python and C
 * print: NaN and Infinity, True, False and None, single quotes and tuples. It repairs nothing that is cut short.
 */
export function createValueReader(text: string): (start: number) => { value: unknown; end: number } | Flaw {
  let at = 0
  const flaw = (cause: Cause): Flaw => ({ cause: at >= text.length ? 'endsEarly' : cause, at })

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at
    const found = pattern.exec(text)
    if (found) at = pattern.lastIndex
    return found
  }

  function skipSpace() {
    while (text[at] === ' ' || text[at] === '\n' || text[at] === '\r' || text[at] === '\t') at++
  }

  function skip(mark: string): boolean {
    skipSpace()
    const isNext = text[at] === mark
    if (isNext) at++
    return isNext
  }

  function string(): string {
    const quote = text[at++]
    let [result, from] = ['', at]
    while (text[at] !== quote) {
      if (at >= text.length || text[at] === '\n') throw flaw('openQuote')
      if (text[at] !== '\\') {
        at++
        continue
      }
      result += text.slice(from, at)
      const escape = take(ESCAPE)
      if (!escape) throw flaw('badEscape')
      const [, byte, unit, point, letter] = escape
      result += letter ? (ESCAPED[letter] ?? letter) : String.fromCodePoint(parseInt(byte ?? unit ?? point ?? '', 16))
      from = at
    }
    return result + text.slice(from, at++)
  }

  const atQuote = () => text[at] === '"' || text[at] === "'"

  function items<Item>(close: string, item: () => Item): Item[] {
    const found: Item[] = []
    while (!skip(close)) {
      if (found.length > 0 && !skip(',')) throw flaw('needsComma')
      if (found.length > 0 && close === ')' && skip(close)) break
      found.push(item())
    }
    return found
  }

  function entry(depth: number): [string, unknown] {
    skipSpace()
    const key = atQuote() ? string() : take(NUMBER)?.[0]
    if (key === undefined) throw flaw('needsKey')
    if (!skip(':')) throw flaw('needsColon')
    return [key, value(depth)]
  }

  function value(depth: number): unknown {
    if (depth > MAX_DEPTH) throw flaw('tooDeep')
    if (skip('{')) return Object.fromEntries(items('}', () => entry(depth + 1)))
    if (skip('[')) return items(']', () => value(depth + 1))
    if (depth > 0 && skip('(')) return items(')', () => value(depth + 1))
    if (atQuote()) return string()
    const number = take(NUMBER)
    if (number) return Number(number[0])
    const noValue = flaw('needsValue')
    const word = take(WORD)?.[0] ?? ''
    if (!WORDS.has(word)) throw noValue
    return WORDS.get(word)
  }

  return (start) => {
    at = start
    try {
      return { value: value(0), end: at }
    } catch (thrown) {
      if (thrown instanceof Object && isFlaw(thrown)) return thrown
      throw thrown
    }
  }
}
