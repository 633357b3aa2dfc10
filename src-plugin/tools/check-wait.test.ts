import { expect, test, vi } from 'vitest'
import { HOUR, MINUTE } from '#shared/time'
import { wholePlugin } from '../testing/whole-plugin'

const leadOf = ({ text }: { text: string }) => text.split('\n')[1]

async function waiting(args: object, { row = {}, call = {}, before = async (_plugin: any) => {} } = {}) {
  const plugin = await wholePlugin(row)
  await plugin.send('robot', 'failing')
  await before(plugin)
  const done = vi.fn()
  const result = plugin.run('status_check', args, call)
  result.then(done, done)
  await vi.advanceTimersByTimeAsync(1)
  return { ...plugin, done, result }
}

test('returns at the first moment when every check has a fresh ok, and is not timed', async () => {
  const { send, link, done, result, events } = await waiting(
    { waitMinutes: '60' },
    { before: (p) => p.send('arm', 'ok') },
  )
  expect(events('check-wait')).toMatchObject([{ checks: ['robot'], until: expect.closeTo(Date.now() + HOUR, -2) }])
  await vi.advanceTimersByTimeAsync(30 * MINUTE)
  // The other check's ok is now half an hour old.
  await send('robot', 'ok')
  await send('spare', 'disabled')
  link.state = 'closed'
  await send('arm', 'ok')
  await vi.advanceTimersByTimeAsync(1000)
  expect(done).not.toHaveBeenCalled()
  link.state = 'open'
  await send('arm', 'ok')
  expect(done).toHaveBeenCalled()
  expect([leadOf(await result), (await result).healthy]).toEqual(['Now ok, after 30min: robot, arm.', true])
  expect(events('check-wait-end')).toMatchObject([{ ending: 'ok', waitedMs: expect.closeTo(30 * MINUTE, -4) }])
  expect(events('call').at(-1)).toMatchObject({ tool: 'status_check', outcome: 'ok', latencyMs: undefined })
})

test('takes no ok from before the wait while the checks have not been run again', async () => {
  async function before({ send, link }: any) {
    await send('robot', 'ok')
    link.runChecks = () => Promise.reject(new Error('Belfry did not answer'))
  }
  const { send, done, run, events } = await waiting({ waitMinutes: 1 }, { before })
  expect(done).not.toHaveBeenCalled()
  await send('robot', 'ok')
  expect(done).toHaveBeenCalled()
  expect(await run('status_check', { waitMinutes: 1, refresh: false })).toMatchObject({ healthy: true })
  expect(events('check-wait')).toHaveLength(1)
})

test.each([
  [0.05, undefined, 3000, /^Still NOT ready after 3s: robot\. Wait again, or tell the user\.$/],
  [1e9, undefined, 12 * HOUR, /^Still NOT ready after 12h: robot\..* 720 minutes at most/],
  [60, Symbol('a program'), 9 * MINUTE, / 9 minutes at most/],
])('says so when %d minutes pass', async (waitMinutes, parent, ms, lead) => {
  const { done, result } = await waiting({ waitMinutes }, { call: { parent } })
  await vi.advanceTimersByTimeAsync(ms - 10)
  expect(done).not.toHaveBeenCalled()
  await vi.advanceTimersByTimeAsync(10)
  expect(await result).toMatchObject({ healthy: false })
  expect(leadOf(await result)).toMatch(lead)
})

test.each([
  [{ waitMinutes: -1 }, /waitMinutes/],
  [{ waitMinutes: 'a while' }, /waitMinutes/],
  [{ wait_minutes: 5 }, /waitMinutes/],
  [{ waitMinutes: 5, id: 'leg' }, 'There is no check leg. The checks are: robot'],
])('refuses %j', async (args, message) => {
  await expect((await waiting(args)).result).rejects.toThrow(message)
})

test('does not wait for what cannot come', async () => {
  const { send, run, result } = await waiting({ waitMinutes: 60, id: 'robot' })
  await send('robot')
  await vi.advanceTimersByTimeAsync(16_000)
  expect(leadOf(await result)).toContain('Missing or disabled: robot')
  const nothing = await run('status_check', { waitMinutes: 60 })
  expect([leadOf(nothing), nothing.healthy]).toEqual([expect.stringContaining('nothing to wait for'), false])
  await send('robot', 'disabled')
  expect(leadOf(await run('status_check', { waitMinutes: 60, id: 'robot' }))).toContain('Missing or disabled: robot')
})

test("ends for a cancel and for a person's message, but not for DSH's", async () => {
  const cancel = new AbortController()
  const { agent, run, result, events } = await waiting({ waitMinutes: 60 }, { call: { signal: cancel.signal } })
  cancel.abort(new Error('cancelled'))
  await expect(result).rejects.toThrow('cancelled')

  const next = run('status_check', { waitMinutes: 60 })
  for (const kind of ['plugin', 'user']) {
    agent.inbox.nextStep.push({ id: kind, source: { kind } })
    await vi.advanceTimersByTimeAsync(5000)
  }
  expect(leadOf(await next)).toMatch(/NOT ready after 6s.*user's message/)
  expect(events('check-wait-end').map(({ ending }) => ending)).toEqual(['cancelled', 'prompted'])
})

test('after a refusal it waits for that interlock alone, also through a reload', async () => {
  const row = { feedforward: [{ id: 'arm', pattern: 'armctl', unless: ['robot', 'battery'] }] }
  async function before({ send, run }: any) {
    for (const id of ['battery', 'disk']) await send(id, 'failing')
    await run('bash', { command: 'armctl move' })
  }
  const { send, reload, done, result } = await waiting({ waitMinutes: 60 }, { row, before })
  await reload()
  await send('robot', 'ok')
  expect(done).not.toHaveBeenCalled()
  await send('battery', 'ok')
  expect([leadOf(await result), (await result).healthy]).toEqual([expect.stringMatching(/ok.*: robot, battery/), false])
})

test('does not say go while an interlock is owed a stop', async () => {
  const row = { feedforward: [{ id: 'arm', pattern: 'armctl', unless: 'robot' }] }
  const { send, tellStop, run, done, result } = await waiting({ waitMinutes: 60 }, { row })
  await tellStop('stopping')
  await send('robot', 'ok')
  const [short] = await Promise.all([run('status_check', { waitMinutes: 0.01 }), vi.advanceTimersByTimeAsync(600)])
  expect([leadOf(short), short.healthy]).toEqual([expect.stringMatching(/NOT ready.*may still be moving/), false])
  expect(await run('bash', { command: 'armctl move' })).toMatch(/did not run.*waitMinutes/)
  expect(done).not.toHaveBeenCalled()
  await tellStop('stopped')
  expect(leadOf(await result)).toMatch(/^Now ok/)
})

test('waiting again and again is not being stuck', async () => {
  const { run, events } = await waiting({ waitMinutes: 0.01 })
  for (let count = 0; count < 130; count++) {
    await Promise.all([run('status_check', { waitMinutes: 0.01 }), vi.advanceTimersByTimeAsync(600)])
  }
  expect([events('check-wait-end').length, events('verdict')]).toEqual([131, []])
})
