import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { planCheck } from '../file/load'
import { testClock, testLog } from '../../kernel/testing/context'
import { createScheduler } from './scheduler'
import { createTimetable, TICK_MS } from './timetable'

const HOUR = 3_600_000
const OK = { data: {} }
const DOWN = { faults: [{ id: 'unreachable', reason: 'down' }] }
const hang = ({ signal }) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(OK)))
const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** Each check is `[id, settings, read]`, on a simulated clock. */
function schedule(...checks: [string, object, (run: any, count: number) => unknown][]) {
  const starts: Record<string, number[]> = {}
  const results = []
  const log = []
  const zero = performance.now()
  const options = { env: {}, language: 'en', defaultIntervalSeconds: 30 } as const
  const plan = (id, more) => planCheck(id, { kind: 'tcp', host: 'localhost', port: 1, ...more }, '/', options) as any
  const reads = new Map(checks.map(([id, , read]) => [id, read]))
  const open = async (_, { id }) => ({
    host: 'Robot',
    read: async (run) => reads.get(id)(run, (starts[id] ??= []).push(performance.now() - zero)),
    close: () => log.push(`closed ${id}`),
  })
  const clock = testClock()
  const scheduler = createScheduler({
    drivers: { open } as any,
    language: () => 'en',
    clock,
    stillTrusted: async () => true,
    onResult: (view) => results.push(view),
    onChange: (view) => log.push(`${view.id} ${view.cause ?? view.state}`),
    onRemoved: (key) => log.push(`removed ${key}`),
  })
  scheduler.apply(
    'file',
    checks.map(([id, more]) => plan(id, more)),
  )
  log.length = 0
  const gaps = (id) => starts[id].slice(1).map((at, index) => Math.round((at - starts[id][index]) / 1000))
  return { scheduler, clock, starts, results, log, plan, gaps, view: (id) => scheduler.get(id).view }
}

it('keeps every check to its own time, also one that always times out', async () => {
  const { starts, view } = schedule(['fast', { intervalSeconds: 1 }, () => OK], ['hung', { intervalSeconds: 5 }, hang])
  await pass(599_900)
  expect([starts.fast.length, starts.hung.length]).toEqual([600, 120])
  expect(starts.hung.at(-1) - starts.hung[0] - 119 * 5000).toBeLessThan(50)
  expect(view('hung')).toMatchObject({ state: 'failing', host: 'robot', link: { loss: 1, latencyMs: null, runs: 30 } })
})

it('never has two reads in flight, and keeps failing while one is stuck', async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 10_500, OK))
  const { starts, results } = schedule(['sensor', { intervalSeconds: 1 }, slow])
  await pass(20_500)
  expect(starts.sensor).toHaveLength(2)
  expect(results.map((view) => view.faults[0])).toEqual(Array(20).fill('timeout'))
})

it('spreads a thousand checks over their interval, with one timer', async () => {
  const { starts } = schedule(
    ...Array.from({ length: 1000 }, (_, index) => [`c${index}`, { intervalSeconds: 5 }, () => OK] as any),
  )
  await pass(4990)
  const perMoment = new Map()
  for (const [at] of Object.values(starts)) perMoment.set(at, (perMoment.get(at) ?? 0) + 1)
  expect(Object.keys(starts)).toHaveLength(1000)
  expect(Math.max(...perMoment.values())).toBeLessThanOrEqual((1000 * TICK_MS) / 5000 + 1)
  expect(vi.getTimerCount()).toBe(1)
})

it('works off a backlog in lots, oldest first', async () => {
  const timetable = createTimetable({ awake: () => performance.now() })
  const started = []
  for (let late = 1; late <= 200; late++)
    timetable.set({ onDue: () => started.push(late) }, performance.now() - late * TICK_MS)
  await vi.advanceTimersToNextTimerAsync()
  expect([started.length, started[0]]).toEqual([64, 200])
  await pass(50)
  expect(started).toHaveLength(200)
})

it('sleeps until something is due', async () => {
  const { starts } = schedule(['hourly', { intervalSeconds: 3600 }, () => OK])
  await pass(100)
  await vi.advanceTimersToNextTimerAsync()
  expect(starts.hourly).toHaveLength(2)
})

it('confirms a fault and a recovery of an hourly check soon', async () => {
  const { gaps } = schedule(['a', { intervalSeconds: 3600 }, (_, count) => (count >= 2 && count <= 5 ? DOWN : OK)])
  await pass(2.5 * HOUR)
  expect(gaps('a')).toEqual([3600, 30, 30, 300, 300, 30, 3600])
})

it('calls fail, fail, ok unstable once, and not an outage or two blips', async () => {
  const { results } = schedule(
    ['flaky', {}, (_, count) => (count % 3 && count <= 120 ? DOWN : OK)],
    ['outage', {}, (_, count) => ([5, 9].includes(count) || (count > 12 && count < 40) ? DOWN : OK)],
  )
  await pass(1.5 * HOUR)
  const phases = (id) =>
    results
      .filter((view) => view.id === id)
      .map((view) => Number(view.unstable))
      .join('')
  expect(phases('flaky')).toMatch(/^0{5,15}1{110,}0+$/)
  expect(phases('outage')).toMatch(/^0+$/)
})

it('wakes with stale readings, forgets the run that spanned the sleep, and runs each check once', async () => {
  const { clock, starts, results, view } = schedule(
    ['a', {}, () => OK],
    ['b', {}, (run, count) => (count === 1 ? hang(run) : OK)],
  )
  await pass(1000)
  vi.setSystemTime(Date.now() + 8 * HOUR)
  clock.wake({ from: Date.now() - 8 * HOUR, to: Date.now() })
  expect(view('a')).toMatchObject({ state: 'unknown', cause: 'stale' })
  await pass(20_000)
  expect([starts.a.length, starts.b.length]).toEqual([2, 2])
  expect(results.map((result) => result.state)).toEqual(['ok', 'ok', 'ok'])
})

it('is not green once checking has stopped, and ignores a clock that is set back', async () => {
  const { starts, view } = schedule(['a', {}, () => OK])
  vi.setSystemTime(Date.now() - 8 * HOUR)
  await pass(61_000)
  expect([starts.a.length, view('a').state]).toEqual([3, 'ok'])
  vi.clearAllTimers()
  await pass(76_000)
  expect(view('a')).toMatchObject({ state: 'unknown', cause: 'stale' })
})

it('leaves unchanged checks alone and releases the others', async () => {
  const { scheduler, starts, log, plan } = schedule(
    ...['same', 'edited', 'off', 'gone'].map((id) => [id, {}, () => DOWN] as any),
  )
  await pass(1000)
  scheduler.apply('file', [plan('same', {}), plan('edited', { port: 2 }), plan('off', { enabled: false })])
  await pass(1000)
  expect(Object.values(starts).map((times) => times.length)).toEqual([1, 2, 1, 1])
  expect(log).toEqual(['removed gone', 'edited pending', 'off disabled', 'closed edited', 'closed off', 'closed gone'])
})

it('runs on demand after the run in flight, once for all who ask, and rations an agent', async () => {
  const slowFirst = (_, count) => new Promise((resolve) => (count === 1 ? setTimeout(resolve, 500, DOWN) : resolve(OK)))
  const { scheduler, starts, view } = schedule(['a', {}, slowFirst], ['off', { enabled: false }, () => DOWN])
  await pass(100)
  await Promise.all([scheduler.run(['a', 'off'], false), scheduler.run(['a'], false), pass(1000)])
  expect([starts.a.length, view('a').state, starts.off]).toEqual([2, 'ok', undefined])
  for (let asked = 0; asked < 100; asked++) await scheduler.run(['a'], true)
  expect(starts.a).toHaveLength(12)
  await scheduler.run(['off'], false)
  expect(view('off')).toMatchObject({ state: 'disabled', reasons: ['down'] })
})

it('runs a check again after a run whose result could not be made', async () => {
  const log = testLog()
  const poisoned = Object.defineProperty({ data: {} }, 'latencyMs', { get: () => JSON.parse('{') })
  const { results } = schedule(['a', {}, (_, count) => (count === 1 ? poisoned : OK)])
  await pass(35_000)
  expect(log.errors.splice(0)).toEqual([expect.any(SyntaxError)])
  expect(results.map((result) => result.state)).toEqual(['ok'])
})
