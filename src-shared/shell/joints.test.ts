import { expect, test } from 'vitest'
import { flatten, invocationsOf } from './invocations'

const read = (command: string) => flatten(invocationsOf({ command, dialect: 'bash' })!)

test.each([
  ['a && b || c | d; e & f', '; a && b || c | d ; e ; f'],
  ['a &&\n  b\nc', '; a && b ; c'],
  ['a && (b; c) && d', '; a && b ; c && d'],
  ['a && (b); c', '; a && b ; c'],
  ['a && b $(c; d)', '; a $( c ; d && b'],
  ["a && ssh robot 'b; c' | d", '; a && b ; c | d'],
])('each command of %j knows what joins it to the one before', (command, joined) => {
  expect(read(command).flatMap(({ joint, program }) => [joint, program])).toEqual(joined.split(' '))
})

test('a command knows the files that its output goes to', () => {
  expect(read('a > "x y" 2>z; b >>y 2>&1; c ">" d <e').map(({ outputs }) => outputs)).toEqual([
    ['x y'],
    ['y'],
    undefined,
  ])
})
