import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Pacer } from './pacer'

/** Each piece of work takes 3 ms on a clock that only it moves. */
function rig() {
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const done: number[] = []
  const piece = (number: number) => () => {
    now += 3
    done.push(number)
  }
  return { pacer: new Pacer('a test'), done, piece }
}

test('works at once until its slice is over, and goes on in order in later turns', async () => {
  const { pacer, done, piece } = rig()
  for (const number of [1, 2, 3, 4, 5]) pacer.run(piece(number))
  expect(done).toEqual([1, 2])
  await nextTurn()
  pacer.run(piece(6))
  expect(done).toEqual([1, 2, 3, 4])
  await nextTurn()
  expect(done).toEqual([1, 2, 3, 4, 5, 6])
})

test('lets the event loop turn during a chain of promises', async () => {
  const { pacer, done, piece } = rig()
  setImmediate(() => done.push(0))
  for (const number of [1, 2, 3, 4]) await pacer.turn().then(piece(number))
  expect(done).toEqual([1, 2, 0, 3, 4])
})

test('forgets what waits when it is cleared', async () => {
  const { pacer, done, piece } = rig()
  for (const number of [1, 2, 3]) pacer.run(piece(number))
  pacer.clear()
  await nextTurn()
  expect(done).toEqual([1, 2])
})
