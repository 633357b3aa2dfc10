import fc from 'fast-check'
import { expect, test } from 'vitest'
import { loadRuns, storeRuns } from './check-runs'
import { isCorrupt, openInMemory } from './database'

const resultAt = (second: number) => [
  1_790_000_000_000 + second * 1003,
  'ok',
  (second * 7) / 10,
  [],
  { _status: 200, battery: { percent: 87 - second / 10, charging: false }, mode: 'idle' },
]
const halfMinute = Array.from({ length: 30 }, (_, second) => JSON.stringify(resultAt(second)))

test('any results read back as they were stored, in order, after those that version 1 stored as text', () => {
  const db = openInMemory()
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\0', '\uD800', '电量'))
  const run = fc.tuple(fc.maxSafeNat(), fc.constant('failing'), fc.double(), fc.array(text), fc.jsonValue())
  fc.assert(
    fc.property(fc.array(fc.array(run, { minLength: 1 })), (rows) => {
      db.exec('DELETE FROM check_runs')
      db.run('INSERT INTO check_runs VALUES (0, 1, ?)', `[${halfMinute.join()}]`)
      const added = rows.map((runs) => runs.map((one) => JSON.stringify(one)))
      for (const runs of added) storeRuns(db, 0, 1, runs)
      expect(loadRuns(db, 1, '[0]')).toEqual([halfMinute, ...added].flat().map((json) => JSON.parse(json)))
    }),
    { seed: 1, numRuns: 40 },
  )
})

test('a result among others of its check takes a few bytes', () => {
  const db = openInMemory()
  storeRuns(db, 0, 1, halfMinute)
  expect(db.value<number>('SELECT octet_length(runs) FROM check_runs')! / halfMinute.length).toBeLessThan(20)
})

test.each([
  ['a changed byte', (bytes: Uint8Array) => bytes.with(100, bytes[100]! ^ 1)],
  ['a lost end', (bytes: Uint8Array) => bytes.slice(0, -8)],
])('%s in deflated results is corruption, and never another value', (_, damage) => {
  const db = openInMemory()
  storeRuns(db, 0, 1, halfMinute)
  db.run(
    'UPDATE check_runs SET runs = ?',
    damage(Uint8Array.from(db.value<Uint8Array>('SELECT runs FROM check_runs')!)),
  )
  expect(() => loadRuns(db, 1, '[0]')).toThrow(expect.toSatisfy(isCorrupt))
})
