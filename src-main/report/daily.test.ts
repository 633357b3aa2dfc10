import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { temporaryHome } from '../activity/testing/rig'
import type { Attempt } from '../channels'
import { testContext } from '../kernel/testing/context'
import { startDaily } from './daily'

beforeEach(() => {
  vi.stubEnv('TZ', 'Europe/Berlin')
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout'] })
  return () => void (vi.useRealTimers(), vi.unstubAllEnvs())
})

const local = (at: number) => new Date(at).toLocaleString('sv').slice(5, 16)
const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)

function daily(now: string, reportAt: string, answer: (id: string) => Attempt | null = () => ({ ok: true, gapMs: 0 })) {
  vi.setSystemTime(new Date(now))
  const channels = ['a', 'b'].map((id) => ({ id, kind: 'webhook', url: `http://127.0.0.1:1/${id}` }))
  const context = testContext(temporaryHome({ alerts: { reportAt }, channels }))
  // Watching the file would take a timer for each half second of these days.
  context.settings.close()
  const tried: Record<string, string[]> = { a: [], b: [] }
  const start = () =>
    startDaily(context, async ({ id }, from) => (tried[id]!.push(`${local(from)} to ${local(Date.now())}`), answer(id)))
  let running = start()
  onTestFinished(async () => void (await running.close()))
  return {
    context,
    tried,
    problems: () => running.problems(),
    async restart(downMs: number) {
      await running.close()
      vi.setSystemTime(Date.now() + downMs)
      running = start()
      await pass(10_000)
    },
  }
}

test.each([
  ['skips', '2027-03-27T12:00', ['03-27 02:30 to 03-28 03:30', '03-28 03:30 to 03-29 02:30']],
  ['repeats', '2027-10-30T12:00', ['10-30 02:30 to 10-31 02:30', '10-31 02:30 to 11-01 02:30']],
])('it goes once on the day that summer time %s its hour', async (_what, now, sent) => {
  const { tried } = daily(now, '02:30')
  await pass(2 * DAY)
  expect(tried.a!.map((text) => text.slice(-11))).toEqual(sent.map((text) => text.slice(-11)))
  expect(tried.a![1]).toBe(sent[1])
})

test('a restart repeats nothing, and days that were missed make one report', async () => {
  const { tried, restart } = daily('2027-01-05T07:00', '08:00')
  await pass(HOUR)
  await restart(MINUTE)
  await restart(3 * DAY)
  await restart(MINUTE)
  expect(tried.a).toEqual(['01-04 08:00 to 01-05 08:00', '01-05 08:00 to 01-08 08:01'])
})

test('it goes on waking from a sleep across its time, and not again when the clock is set back', async () => {
  const { tried, context } = daily('2027-01-05T01:00', '08:00')
  const from = Date.now()
  vi.setSystemTime(from + 9 * HOUR)
  context.clock.wake({ from, to: Date.now() })
  await pass(MINUTE)
  vi.setSystemTime(from)
  await pass(12 * HOUR)
  expect(tried.a).toEqual(['01-04 08:00 to 01-05 10:00'])
})

test('only the channel that failed is tried again, also after a restart', async () => {
  let isDown = true
  const answer = (id: string): Attempt =>
    id === 'b' && isDown ? { ok: false, error: 'no route', permanent: false } : { ok: true, gapMs: 0 }
  const { tried, restart, problems } = daily('2027-01-05T07:59', '08:00', answer)
  await pass(MINUTE + 7500)
  expect([tried.b!.length, problems()]).toEqual([4, [expect.stringMatching(/“b”.*no route/)]])
  isDown = false
  await restart(HOUR)
  await pass(HOUR)
  expect([tried.a!.length, tried.b!.slice(4), problems()]).toEqual([1, ['01-04 08:00 to 01-05 09:00'], []])
})

test('a day with nothing to tell is not looked at again, and a new time counts from now', async () => {
  const { tried, context } = daily('2027-01-05T07:00', '08:00', () => null)
  await pass(5 * HOUR)
  context.settings.edit([{ path: ['alerts', 'reportAt'], value: '11:00' }])
  await pass(DAY)
  context.settings.edit([{ path: ['alerts', 'reportAt'], value: undefined }])
  await pass(2 * DAY)
  expect(tried.a).toEqual(['01-04 08:00 to 01-05 08:00', '01-05 08:00 to 01-06 11:00'])
})
