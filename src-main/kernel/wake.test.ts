import { expect, onTestFinished, test, vi } from 'vitest'
import { watchForWake } from './wake'

test('a hole in the clock is one sleep; time passing or going back is none', () => {
  vi.useFakeTimers({ now: 0 })
  onTestFinished(() => void vi.useRealTimers())
  const wake = watchForWake()
  const sleeps: unknown[] = []
  wake.onWake((sleep) => sleeps.push(sleep))

  vi.advanceTimersByTime(60_000)
  vi.setSystemTime(10_000)
  vi.advanceTimersByTime(1000)
  vi.setSystemTime(8 * 3_600_000)
  wake.noticeWake()
  vi.advanceTimersByTime(5000)
  expect(sleeps).toEqual([{ from: 11_000, to: 8 * 3_600_000 }])
})
