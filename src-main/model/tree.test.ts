import { expect, test } from 'vitest'
import { lineage, rootOf } from './tree'

const sub = (id: string, parent: string | null, subagent = true) => ({ id, parent, subagent })

function idsFrom(id: string, sessions: ReturnType<typeof sub>[]) {
  const find = (wanted: string) => sessions.find((session) => session.id === wanted)
  const ids = lineage(find(id)!, find).map((session) => session.id)
  expect(rootOf(find(id)!, find).id).toBe(ids.at(-1))
  return ids
}

test('a subagent belongs to those above it, up to a fork, which stands alone', () => {
  const sessions = [sub('first', null, false), sub('fork', 'first', false), sub('a', 'fork'), sub('b', 'a')]
  expect(idsFrom('b', sessions)).toEqual(['b', 'a', 'fork'])
  expect(idsFrom('first', sessions)).toEqual(['first'])
})

test('the walk ends at an unknown parent, at a loop, and at 32 sessions', () => {
  expect(idsFrom('a', [sub('a', 'unknown')])).toEqual(['a'])
  expect(idsFrom('a', [sub('a', 'b'), sub('b', 'a')])).toEqual(['a', 'b'])
  const chain = Array.from({ length: 100 }, (_, index) => sub(`${index}`, `${index + 1}`))
  expect(idsFrom('0', chain)).toHaveLength(32)
})
