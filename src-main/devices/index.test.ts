import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createSignal } from '#shared/signal'
import { startDevices } from '.'
import { unstoppedIn } from './store'
import { testContext } from '../kernel/testing/context'

const sent = vi.hoisted(() => [] as { url: string; apart: boolean; signal: AbortSignal; answer: any }[])
vi.mock('./action', () => ({
  openAction: ({ url }: any) => ({
    prepare() {},
    close() {},
    run: (how: any) =>
      new Promise((answer) => {
        sent.push({ url, ...how, answer })
        how.signal.addEventListener('abort', () => answer('withdrawn'))
      }),
  }),
}))

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void (vi.useRealTimers(), sent.splice(0)))

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)
const answer = (error: string | null = null) => (sent.at(-1)!.answer(error), pass(0))
const arm = (more = {}) => ({ id: 'arm', pattern: 'armctl', unless: 'robot', stop: to('one'), ...more })
const to = (host: string) => ({ kind: 'http', url: `http://${host}/stop` })

function newHome() {
  const home = mkdtempSync(join(tmpdir(), 'belfry-devices-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  return home
}

function start(config: object[] | string, home = newHome()) {
  const text = typeof config === 'string' ? config : JSON.stringify({ plugin: { feedforward: config } })
  writeFileSync(join(home, 'config.json'), text)
  const context = testContext(home)
  const [news, results] = [createSignal<any>(), createSignal<any>()]
  const app = { shared: [] as any[], recorded: [] as any[], ran: [] as string[], status: undefined as any }
  const read = (state: string, more = {}) => {
    const timing = { observedAt: Date.now(), intervalMs: 600_000, timeoutMs: 1000 }
    results.emit((app.status = { key: 'robot', id: 'robot', state, reasons: ['battery 8'], ...timing, ...more }))
  }
  read('ok')
  const devices = startDevices(context, {
    activity: { onInstanceNews: news.on, session: () => undefined },
    checks: {
      status: (key) => (key === app.status?.key ? app.status : undefined),
      run: async (keys) => void app.ran.push(...keys),
      onResult: results.on,
      onChange: () => () => {},
    },
    history: { recordStop: (attempt, unproven) => void app.recorded.push({ ...attempt, unproven }) },
    link: { onStopAsked: () => () => {}, shareDevices: (all) => void (app.shared = all) },
  })
  function drive(state: string, { unproven = false, ...more }: any = {}) {
    const event = { type: 'drive', at: Date.now(), session: 's', drive: 1, interlocks: ['arm'], state, ...more }
    news.emit({ instance: 'dsh', unproven, events: [event] })
  }
  const edit = (feedforward: object[]) =>
    context.settings.edit([{ path: ['plugin', 'feedforward'], value: feedforward }])
  const quit = () => Promise.all([devices.close(), pass(2000)])
  return { home, app, devices, read, drive, edit, quit, state: () => devices.list()[0]?.state }
}

test('the grace counts from when the check was last ok, through a change of how it fails', async () => {
  const { read, drive } = start([arm({ graceSeconds: 5 })])
  read('failing')
  await pass(2000)
  drive('running')
  read('unknown', { cause: 'stale' })
  await pass(2700)
  expect(sent).toHaveLength(0)
  await pass(500)
  expect(sent).toHaveLength(1)
})

test.each([
  ['grows old', ({ read }: any) => read('ok', { intervalMs: 500 })],
  ['is removed', ({ app }: any) => (app.status = undefined)],
  ['never gives its first reading', ({ read }: any) => read('unknown', { cause: 'pending' })],
])('a check that %s has lost its reading', async (_what, lose) => {
  const rig = start([arm()])
  rig.drive('returned')
  lose(rig)
  await pass(1500)
  expect(rig.state()).toBe('inUse')
  await pass(2000)
  expect(rig.state()).toBe('stopping')
})

test('the stops that are owed are saved at once, and the answers that come together once for all', async () => {
  const ids = ['a', 'b', 'c', 'd']
  const { home, drive, devices } = start(ids.map((id) => arm({ id })))
  drive('cancelled', { interlocks: ids })
  expect(unstoppedIn(home)).toEqual(ids)
  const saves = vi.spyOn(writeFileAtomic, 'sync')
  onTestFinished(() => saves.mockRestore())
  for (const attempt of sent.slice(0, 3)) attempt.answer(null)
  await pass(1)
  expect([saves.mock.calls.length, unstoppedIn(home)]).toEqual([1, ['d']])
  const closing = devices.close()
  sent[3]!.answer(null)
  await closing
  expect(unstoppedIn(home)).toEqual([])
})

test('a stop that fails for long leaves room on the timeline', async () => {
  const { drive, app, state } = start([arm()])
  drive('cancelled')
  while (sent.length < 130) await answer('no route').then(() => pass(1000))
  await answer()
  expect(state()).toBe('idle')
  const numbers = app.recorded.map(({ attempt }) => attempt)
  expect(numbers).toEqual([...Array.from({ length: 30 }, (_, index) => index + 1), 60, 120, 130])
})

test('an attempt that hangs holds up no other, and is withdrawn once the device is stopped', async () => {
  const { devices, drive, app, state } = start([arm()])
  await pass(1000)
  const timersAtRest = vi.getTimerCount()
  drive('cancelled')
  expect(devices.alarms()).toEqual([])
  await pass(3900)
  expect(sent.map(({ apart }) => apart)).toEqual([false, true, true])
  expect(devices.alarms()).toMatchObject([{ stage: 'trying', critical: true }])
  await answer()
  expect([state(), sent[0]!.signal.aborted, devices.alarms()]).toEqual(['idle', true, []])
  expect(app.recorded.map(({ attempt, stopped }) => `${attempt} ${stopped}`)).toEqual(['3 true', '1 false', '2 false'])
  await pass(1000)
  expect(vi.getTimerCount()).toBe(timersAtRest)
})

test('an owed stop takes up an edited action, and outlasts the removal of its rule', async () => {
  const { drive, edit, app, devices } = start([arm()])
  drive('timedOut')
  await answer('refused')
  edit([arm({ stop: to('two') })])
  await pass(1100)
  await answer('refused')
  edit([])
  await pass(1100)
  expect(app.shared).toMatchObject([{ id: 'arm', stop: { state: 'stopping', cause: 'timedOut' } }])
  await answer()
  expect(sent.map(({ url }) => new URL(url).host)).toEqual(['one', 'two', 'two'])
  expect([devices.list(), app.shared]).toEqual([[], []])
})

test('an owed stop goes on after a restart with a broken file, and is owned up to when its action is gone', async () => {
  const first = start([arm()])
  first.drive('timedOut')
  await answer('refused')
  await first.quit()
  expect(readFileSync(join(first.home, 'devices.json'), 'utf8')).not.toContain('http')

  sent.splice(0)
  const second = start('{ "plugin": { "feedforward": [', first.home)
  expect(sent).toMatchObject([{ url: 'http://one/stop' }])
  await second.quit()

  const third = start([arm({ stop: undefined })], first.home)
  expect(third.devices.alarms()).toMatchObject([{ stage: 'actionGone', critical: true }])
  expect(third.app.shared).toMatchObject([{ stop: { state: 'notStopped' } }])
})

test("a rule that only a profile's row has is shown, and has no stop", async () => {
  const { devices, drive, app } = start([])
  drive('cancelled', { stop: to('theirs') })
  expect(devices.list()).toMatchObject([{ id: 'arm', hasStop: false, state: 'inUse' }])
  expect([sent, app.shared]).toEqual([[], []])
  drive('running', { interlocks: Array.from({ length: 500 }, (_, index) => `made-up-${index}`) })
  expect(devices.list()).toHaveLength(50)
})

test('a call that is cancelled for one device is owned up to for another that has no stop', () => {
  const { devices, drive, read } = start([arm(), arm({ id: 'crane', stop: undefined })])
  drive('running', { interlocks: ['arm', 'crane'] })
  read('failing')
  drive('cancelled', { interlocks: ['arm', 'crane'] })
  expect(devices.alarms()).toEqual([{ device: 'crane', stage: 'noStop', critical: true }])
})

test('a stop that only an unproven plugin called for is made, and counts toward its quota', async () => {
  const { drive, app } = start([arm()])
  drive('cancelled', { unproven: true })
  await answer()
  expect(app.recorded).toMatchObject([{ stopped: true, unproven: true }])
})

test('a file that cannot be read is a problem, until it has been written anew', () => {
  const home = newHome()
  writeFileSync(join(home, 'devices.json'), '{"version":1,"devices":[["arm",{"uses":7}]]}')
  const { devices, drive } = start([arm()], home)
  expect(devices.problems()).toEqual([expect.stringContaining('cannot be read')])
  drive('running')
  expect(devices.problems()).toEqual([])
})

test('a call that ended out of sight is owned up to at each stop, through a restart, for twelve hours', async () => {
  const first = start([arm()])
  first.drive('running', { unseen: true })
  first.drive('returned', { unseen: true })
  await first.quit()
  const { devices, app } = start([arm()], first.home)
  async function halt() {
    const results = devices.handlers['devices.halt']({}, { language: 'en' })
    await answer()
    return (await results)[0].text
  }
  expect([await halt(), await halt()]).toEqual(Array(2).fill(expect.stringContaining('cannot see')))
  expect([app.shared[0].stop.unseen, app.recorded[0].unseen]).toEqual([true, true])
  vi.setSystemTime(Date.now() + 12 * 3_600_000)
  expect(await halt()).toBe('arm was stopped.')
})
