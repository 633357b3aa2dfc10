import { expect, test } from 'vitest'
import { pickRequest, readChoice } from './requests'

const request = (id: string, ending: object | null = null): any => ({
  id,
  ending,
  session: 's',
  kind: 'approval',
  tool: 'bash',
  text: `make ${id}`,
  folder: '/w',
  options: ['allow', 'reject'],
  questions: [],
  since: 0,
  expiresAt: null,
})

test('picks the only open request, or the one that is named, and never one of several', () => {
  const [over, first, second] = [request('aa01', {}), request('ab02'), request('bb03')]
  expect(pickRequest([over, first], undefined, 'en')).toBe(first)
  expect(pickRequest([over, first], 'aa', 'en')).toBe(over)
  expect(() => pickRequest([first, second], undefined, 'en')).toThrow(/nothing was done.*make ab02.*make bb03/s)
  for (const id of ['cc', '']) expect(() => pickRequest([first], id, 'en')).toThrow('No request has an id')
})

test.each([
  ['left, then right', false, { selected: ['Left, then right'] }],
  ['3', false, { selected: ['1'] }],
  ['1', false, { selected: ['1'] }],
  ['2', false, { selected: ['Stop'] }],
  ['42', false, { selected: [], custom: '42' }],
  ['0', false, { selected: [], custom: '0' }],
  ['2,3', false, { selected: [], custom: '2,3' }],
  ['stop，3', true, { selected: ['Stop', '1'] }],
  ['Left, then right', true, { selected: ['Left, then right'] }],
  ['stop, please', true, { selected: [], custom: 'stop, please' }],
])('reads %j', (typed, multiple, choice) => {
  const options = ['Left, then right', 'Stop', '1'].map((label) => ({ label, description: '' }))
  expect(readChoice({ id: 'q', text: '', options, multiple }, typed)).toEqual({ id: 'q', ...choice })
})
