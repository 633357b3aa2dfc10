import { expect, onTestFinished, test, vi } from 'vitest'
import { startClock } from './clock'

const HOUR = 3_600_000

function fakeClock() {
  vi.useFakeTimers({ now: 0 })
  onTestFinished(() => void vi.useRealTimers())
  return startClock()
}

test('a hole in the clock is one sleep; time passing or going back is none', () => {
  const clock = fakeClock()
  const sleeps: unknown[] = []
  clock.onWake((sleep) => sleeps.push(sleep))

  vi.advanceTimersByTime(60_000)
  vi.setSystemTime(10_000)
  vi.advanceTimersByTime(1000)
  vi.setSystemTime(8 * HOUR)
  expect(clock.now()).toBe(8 * HOUR)
  expect(sleeps).toEqual([{ from: 11_000, to: 8 * HOUR }])
  vi.advanceTimersByTime(5000)
  expect(sleeps).toHaveLength(1)
  expect(clock.awake()).toBe(66_000)
  expect(clock.sleptBetween(0, HOUR)).toBe(HOUR - 11_000)
  expect(clock.sleptBetween(8 * HOUR, 9 * HOUR)).toBe(0)
})

test('awake time stands still where the monotonic clock runs on during sleep', () => {
  const clock = fakeClock()
  vi.advanceTimersByTime(2000)
  vi.setSystemTime(HOUR)
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + HOUR)
  expect(clock.awake()).toBe(2000)
})

test('the first listener already gets answers that include the sleep', () => {
  const clock = fakeClock()
  const heard: unknown[] = []
  clock.onWake(() => heard.push([clock.now(), clock.awake(), clock.sleeps()]))
  vi.setSystemTime(HOUR)
  vi.advanceTimersByTime(1000)
  expect(heard).toEqual([[HOUR + 1000, 0, [{ from: 0, to: HOUR + 1000 }]]])
})
