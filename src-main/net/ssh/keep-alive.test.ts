import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { keepAlive } from './keep-alive'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function watched() {
  const [pings, dead, life] = [vi.fn(), vi.fn(), new AbortController()]
  return { pings, dead, life, heard: keepAlive({ unforwardIn: pings } as never, life.signal, dead) }
}

test('a link that talks gets no ping, and one that is silent for a minute is dead', () => {
  const { pings, dead, heard } = watched()
  for (let beat = 0; beat < 20; beat++) {
    vi.advanceTimersByTime(5000)
    heard()
  }
  expect(pings).toHaveBeenCalledTimes(0)
  vi.advanceTimersByTime(30_000)
  expect(pings).toHaveBeenCalledTimes(2)
  heard()
  vi.advanceTimersByTime(59_999)
  expect([pings.mock.calls.length, dead.mock.calls.length]).toEqual([5, 0])
  vi.advanceTimersByTime(1)
  expect(dead).toHaveBeenCalledOnce()
})

test('a link that has ended leaves no timer', () => {
  watched().life.abort()
  expect(vi.getTimerCount()).toBe(0)
})
