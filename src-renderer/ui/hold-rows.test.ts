import fc from 'fast-check'
import { expect, test } from 'vitest'
import { holdRows } from './hold-rows'

const rows = (keys: Iterable<string>) => [...keys].map((key) => ({ key, row: key, isGone: false }))
const spell = (held: any[]) => held.map(({ key, isGone }) => (isGone ? `(${key})` : key)).join('')

test.each([
  ['abc', 'bc', 0, false, 'bc'],
  ['abc', 'bc', 1, false, '(a)bc'],
  ['abc', 'xcba', 2, false, 'abxc'],
  ['ab', 'xb', Infinity, true, '(a)b'],
  ['ab', 'xb', Infinity, false, '(a)bx'],
])('%s becoming %s, with %d pinned and closed %s, shows %s', (shown, wanted, pinned, isClosed, expected) => {
  expect(spell(holdRows(rows(shown), rows(wanted), { pinned, isClosed }))).toBe(expected)
})

test('pinned rows never move, and every row of an open list is shown once', () => {
  const keys = fc.shuffledSubarray([...'abcdefg'])
  fc.assert(
    fc.property(keys, keys, fc.nat(8), (shown, wanted, pinned) => {
      const held = holdRows(rows(shown), rows(wanted), { pinned, isClosed: false })
      const kept = shown.slice(0, pinned)
      expect(held.slice(0, kept.length).map(({ key }) => key)).toEqual(kept)
      expect(held.flatMap(({ key, isGone }) => (isGone ? [] : key)).sort()).toEqual(wanted.toSorted())
    }),
    { seed: 16 },
  )
})
