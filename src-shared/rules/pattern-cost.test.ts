import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PatternCost } from './pattern-cost'
import { whileQuick } from './search'

const isQuick = (source: string, text: string) => whileQuick((search) => search(RegExp(source), text)) !== undefined

test.each([
  '^(a+)+$',
  '(a|a)*b',
  '(?:a?){40}a{40}b',
  'a*a*a*a*a*b',
  '(?=(a*)*b)',
  '(?<=b(a*)*)',
  '(?<name>a|aa){1,60}?b',
  '(a*)\\1b',
  'x|[(a](a+)+b',
  '\\x61(a+)+b',
  '(?:){99999999}b',
  `${'(?:a|a)'.repeat(40)}b`,
])('%s is never run without a time limit on a text that makes it slow', (source) => {
  expect(isQuick(source, 'a'.repeat(60))).toBe(false)
})

test('a pattern is quick on a short text, or on one that lacks its beginning', () => {
  expect(isQuick('^armctl .*stop$', 'armctl move 3')).toBe(true)
  expect(isQuick('x(a+)+b', 'a'.repeat(1000))).toBe(true)
  expect(isQuick('x(a+)+b', `x${'a'.repeat(1000)}`)).toBe(false)
})

test('many quick searches add up', () => {
  const [pattern, text] = [/a.*b/, 'a'.repeat(100)]
  const searches = (count: number) => whileQuick((search) => Array.from({ length: count }, () => search(pattern, text)))
  expect([searches(1), searches(1000)]).toEqual([[-1], undefined])
})

function compiled(source: string) {
  try {
    return RegExp(source, 's')
  } catch {
    return undefined
  }
}

test('wherever a pattern matches, its head does', () => {
  const part = fc.constantFrom(
    ...String.raw`a a b | * + ? {2} {0,1} { } , 1 ( ( ) ) (?: (?= (?! (?<= (?<! [ ] ^ $ . \ \b \x61 \u0062`.split(' '),
  )
  const text = fc.string({ unit: fc.constantFrom(...'aab{}1,(|') })
  let heads = 0
  const holds = fc.property(fc.array(part, { maxLength: 7 }), text, (parts, one) => {
    const pattern = compiled(parts.join(''))
    const head = pattern && new PatternCost(pattern).head
    if (!head || !pattern.test(one)) return
    heads++
    expect(one.search(head)).toSatisfy((at: number) => at >= 0 && at <= one.search(pattern))
  })
  fc.assert(holds, { seed: 1, numRuns: 20_000 })
  expect(heads).toBeGreaterThan(100)
})
