import { expect, onTestFinished, test, vi } from 'vitest'
import { BEAT_MS } from '#shared/node/on-the-beat'
import { startClock } from './clock'

const HOUR = 3_600_000

function fakeClock() {
  vi.useFakeTimers({ now: 0 })
  onTestFinished(() => void vi.useRealTimers())
  const clock = startClock()
  onTestFinished(clock.close)
  return clock
}

test('a hole in the clock is one sleep; time passing or going back is none', () => {
  const clock = fakeClock()
  const sleeps: unknown[] = []
  clock.onWake((sleep) => sleeps.push(sleep))

  vi.advanceTimersByTime(60_000)
  vi.setSystemTime(11_000 - BEAT_MS)
  vi.advanceTimersByTime(BEAT_MS)
  vi.setSystemTime(8 * HOUR)
  expect(clock.now()).toBe(8 * HOUR)
  expect(sleeps).toEqual([{ from: 11_000, to: 8 * HOUR }])
  vi.advanceTimersByTime(5000)
  expect(sleeps).toHaveLength(1)
  expect(clock.awake()).toBe(65_000 + BEAT_MS)
  expect(clock.sleptBetween(0, HOUR)).toBe(HOUR - 11_000)
  expect(clock.sleptBetween(8 * HOUR, 9 * HOUR)).toBe(0)
})

test('awake time stands still where the monotonic clock runs on during sleep', () => {
  const clock = fakeClock()
  vi.advanceTimersByTime(2 * BEAT_MS)
  vi.setSystemTime(HOUR)
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + HOUR)
  expect(clock.awake()).toBe(2 * BEAT_MS)
})

test('the first listener already gets answers that include the sleep', () => {
  const clock = fakeClock()
  const heard: unknown[] = []
  clock.onWake(() => heard.push([clock.now(), clock.awake(), clock.sleeps()]))
  vi.setSystemTime(HOUR)
  vi.advanceTimersByTime(1000)
  expect(heard).toEqual([[HOUR + BEAT_MS, 0, [{ from: 0, to: HOUR + BEAT_MS }]]])
})
