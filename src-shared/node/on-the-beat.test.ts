import { expect, onTestFinished, test, vi } from 'vitest'
import { catchWith } from '../signal'
import { onTheBeat } from './on-the-beat'

test('polls share one timer and keep their own periods, whichever of them throws or stops', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const caught = vi.fn()
  onTestFinished(catchWith(caught))
  const [often, seldom]: [number[], number[]] = [[], []]
  const stopThrowing = onTheBeat(1000, () => {
    stopThrowing()
    throw new Error('once')
  })
  const stops = [
    onTheBeat(750, () => often.push(performance.now())),
    onTheBeat(1000, () => seldom.push(performance.now())),
  ]
  expect(vi.getTimerCount()).toBe(1)

  vi.advanceTimersByTime(3000)
  expect(often).toEqual([750, 1500, 2250, 3000])
  expect(seldom).toEqual([1000, 2000, 3000])
  expect(caught).toHaveBeenCalledOnce()
  for (const stop of stops) stop()
  expect(vi.getTimerCount()).toBe(0)
})
