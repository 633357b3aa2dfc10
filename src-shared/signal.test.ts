import { expect, onTestFinished, test } from 'vitest'
import { catchWith, createSignal } from './signal'

test('a listener that throws or rejects is reported, and the others still hear', async () => {
  const caught: unknown[] = []
  onTestFinished(catchWith((_where, error) => void caught.push(error)))
  const signal = createSignal<number>()
  const heard: number[] = []
  signal.on(() => JSON.parse('{'))
  signal.on(() => Promise.reject('later'))
  signal.on((value) => heard.push(value))
  signal.emit(1)
  expect(heard).toEqual([1])
  await expect.poll(() => caught).toEqual([expect.any(SyntaxError), 'later'])
})
