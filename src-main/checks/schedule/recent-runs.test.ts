import { expect, test } from 'vitest'
import { RecentRuns } from './recent-runs'

test('keeps the last thirty runs exactly, and counts those without an answer as lost', () => {
  const recent = new RecentRuns()
  const runs = Array.from({ length: 45 }, (_, index) => ({
    at: 1_790_000_000_001 + index,
    state: ['ok', 'failing', 'unknown'][index % 3],
    durationMs: index + 0.1,
  }))
  const add = ({ at, state, durationMs }: any) =>
    recent.add({ observedAt: at, state, durationMs, latencyMs: state === 'failing' ? null : durationMs } as any)

  expect(recent.list()).toEqual([])
  add(runs[1])
  expect(recent.linkQuality()).toEqual({ latencyMs: null, maxLatencyMs: null, loss: 1, runs: 1 })
  runs.forEach(add)
  expect(recent.list()).toEqual(runs.slice(-30))
  expect(recent.linkQuality()).toEqual({ latencyMs: 29.1, maxLatencyMs: 44.1, loss: 1 / 3, runs: 30 })
})
