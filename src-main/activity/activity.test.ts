import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lossRate } from '#shared/outcome'
import type { PluginEvent } from '#shared/wire/events'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { call, instanceInfo, openRig, session, setClock, times, usage } from './testing/rig'
import { tokenCount } from '../model/tally'

const NOON = '2026-11-04T12:00:00.400Z'
const turnStart = (id: string): PluginEvent => ({ type: 'turn-start', at: Date.now(), session: id, turn: 1 })
const callStart = (number: number, id?: string): PluginEvent => ({
  type: 'call-start',
  at: Date.now(),
  session: id,
  call: number,
  tool: 'bash',
  summary: 'sleep 99',
})

test('each call has one outcome, and a call that never ran has no latency', async () => {
  const { send, ask, activity } = await openRig()
  await send([
    ...times(12, () => call({ outcome: 'failed', code: 'exit-1' })),
    call({ outcome: 'blocked', code: 'denied', error: 'timeout', latencyMs: undefined, tool: 'write' }),
    call({ outcome: 'timedOut', latencyMs: 500 }),
    call({ latencyMs: 50 }),
  ])
  const board = await ask('activity.board', {})
  expect(board.outcomes).toEqual({ ok: 1, failed: 12, blocked: 1, cancelled: 0, timedOut: 1 })
  expect(activity.totals()).toMatchObject({ calls: 15, outcomes: board.outcomes })
  expect(lossRate(board.outcomes)).toBe(2 / 15)
  expect(board.latency).toMatchObject({ samples: 14, p50: 5, max: 500 })
  expect(board.execMs).toBe(610)
  expect(board.errorCodes).toEqual([
    { code: 'exit-1', count: 12 },
    { code: 'timedOut', count: 1 },
  ])
  expect(board.blockCodes).toEqual([{ code: 'denied', count: 1 }])
  expect(board.tools[1]).toEqual({ name: 'write', calls: 1, failed: 0, lost: 1, blocked: 1, meanMs: null, bytes: 30 })
  expect(board.recent.map(({ latencyMs }) => latencyMs).slice(0, 3)).toEqual([50, 500, null])
})

test('100 slow calls are not pushed out by 900 fast ones', async () => {
  const { send, ask } = await openRig()
  await send([...times(100, () => call({ latencyMs: 5000 })), ...times(900, () => call({ latencyMs: 5 }))])
  expect((await ask('activity.board', {})).latency).toEqual({
    mean: 504.5,
    p50: 5,
    p95: 5000,
    p99: 5000,
    max: 5000,
    samples: 1000,
  })
})

test('one call a second is 60 a minute in a window of 600 s', async () => {
  const now = setClock(NOON)
  const { send, ask } = await openRig()
  await send(times(900, (index) => call({ at: now - index * 1000, bytesIn: 3000, bytesOut: 0 })))
  expect(await ask('activity.board', { range: { spanMs: 600_000 } })).toMatchObject({
    calls: 600,
    callsPerMinute: 60,
    bytesPerSecond: 3000,
  })
})

test('any range counts exactly its own calls, with percentiles within 1%', async () => {
  const now = setClock(NOON)
  const { send, ask } = await openRig()
  const age = fc.oneof(...[MINUTE, HOUR, DAY, 31 * DAY].map((max) => fc.integer({ min: 0, max })))
  const calls = fc
    .sample(fc.tuple(age, fc.integer({ min: -2000, max: 14_000 })), { seed: 7, numRuns: 2000, unbiased: true })
    .map(([ago, log]) => call({ at: now - ago, latencyMs: Math.exp(log / 1000) }))
  await Promise.all([send(calls.slice(0, 1000), 'a'), send(calls.slice(1000), 'b')])

  const ranges = fc.record({
    spanMs: age.map((span) => span + 1000),
    to: fc.option(
      age.map((ago) => now - ago),
      { nil: undefined },
    ),
  })
  await fc.assert(
    fc.asyncProperty(ranges, async (range) => {
      const board = await ask('activity.board', { range })
      expect(board.to - board.from - range.spanMs).toBeLessThan(MINUTE)
      expect(board.t.length).toBeLessThanOrEqual(182)
      const exact = calls
        .filter(({ at }) => at >= board.from && at < board.to)
        .map(({ latencyMs }) => latencyMs!)
        .sort((a, b) => a - b)
      expect(board.calls).toBe(exact.length)
      expect(board.series.calls.reduce((sum, count) => sum! + (count ?? 0), 0)).toBe(exact.length)
      if (!exact.length) return void expect(board.latency).toBeNull()
      for (const percent of [50, 95, 99] as const)
        expect(
          Math.abs(board.latency![`p${percent}`] / exact[Math.ceil((exact.length * percent) / 100) - 1]! - 1),
        ).toBeLessThan(0.01)
      expect(board.latency!.max).toBe(exact.at(-1))
    }),
    { seed: 7, numRuns: 40, unbiased: true },
  )
})

test('subagents roll up, a fork stands alone, and a resend after a restart adds nothing', async () => {
  const first = await openRig()
  const events = [
    session('parent'),
    usage('parent', { input: 80 }),
    usage('parent', { input: 10, output: 5, cacheRead: 2, cacheWrite: 3 }),
    session('child', { parent: 'parent', subagent: true }),
    session('grandchild', { parent: 'child', subagent: true }),
    usage('grandchild', { output: 7 }),
    call({ session: 'grandchild' }),
    session('fork', { parent: 'parent' }),
    usage('fork', { input: 10 }),
    call({ session: 'fork' }),
  ]
  await first.send(events)
  await first.close()

  const { activity, ask } = await openRig(first.home)
  const heard: PluginEvent[] = []
  activity.onEvents((batch) => heard.push(...batch))
  expect(
    await activity.journal.take(instanceInfo(), { first: 1, events: [...events, usage('child', { output: 1 })] }),
  ).toBe(11)
  expect(heard).toHaveLength(1)
  const tokens = Object.fromEntries(activity.sessions().map((view) => [view.id, tokenCount(view.tokens)]))
  expect(tokens).toEqual({ parent: 108, child: 8, grandchild: 7, fork: 10 })
  expect([activity.totals(), activity.today()].map((sum) => tokenCount(sum.tokens))).toEqual([118, 118])
  const board = await ask('activity.board', { session: 'parent' })
  expect([board.calls, tokenCount(board.tokens), board.recent[0]!.session]).toEqual([1, 108, 'grandchild'])
  expect((await ask('history.sessions', {})).items.map(({ id, subagents }) => [id, subagents]).sort()).toEqual([
    ['fork', 0],
    ['parent', 2],
  ])
  expect((await ask('history.sessions', { parent: 'parent' })).items).toMatchObject([{ id: 'child' }])
})

test('a DSH that dies while the app is closed loses its turn and its calls, once', async () => {
  const first = await openRig()
  const wait = {
    type: 'wait-start',
    at: Date.now(),
    session: 'busy',
    wait: 'w',
    kind: 'approval',
    tool: 'bash',
    summary: 'rm',
  } as const
  await first.send([
    session('busy'),
    session('idle'),
    turnStart('busy'),
    callStart(1, 'busy'),
    callStart(2),
    callStart(3),
    wait,
  ])
  await first.send([{ type: 'call-delegated', at: Date.now(), call: 3 }])
  await first.close()

  const second = await openRig(first.home)
  const { activity } = second
  expect(activity.session('busy')).toMatchObject({
    status: 'waiting',
    waiting: { summary: 'rm' },
    inFlight: [{ summary: 'sleep 99' }],
  })
  expect([activity.openInstances().length, activity.instanceOf('busy')]).toEqual([1, 'dsh'])
  const lost: string[] = []
  activity.onSessionLost(({ session }) => lost.push(session.id))
  const answers: object[] = []
  activity.onEvents((events) => answers.push(...events.filter(({ type }) => type === 'answer')))
  for (const id of ['dsh', 'dsh', 'unknown']) await second.end(id, wait.at + 5)
  expect(lost).toEqual(['busy'])
  expect(answers).toMatchObject([{ session: 'busy', summary: 'rm', outcome: 'cancelled', waitedMs: 5 }])
  await second.close()

  for (const state of [activity, (await openRig(first.home)).activity]) {
    expect(state.totals()).toMatchObject({ calls: 2, outcomes: { cancelled: 2 } })
    expect([state.session('busy')!.status, state.session('idle')!.status]).toEqual(['lost', 'ended'])
    expect([state.openInstances(), state.instanceOf('busy')]).toEqual([[], undefined])
  }
})

test('a request that its plugin cancelled on the way out does not end twice', async () => {
  const { send, end, activity } = await openRig()
  const asked = { at: Date.now(), session: 's', kind: 'approval', tool: 'bash', summary: 'rm' } as const
  await send([
    session('s'),
    turnStart('s'),
    { type: 'wait-start', wait: 'w', ...asked },
    { type: 'answer', request: '0000000a', outcome: 'cancelled', waitedMs: 0, ...asked },
  ])
  const types: string[] = []
  activity.onEvents((events) => types.push(...events.map(({ type }) => type)))
  await end('dsh', Date.now())
  expect([activity.session('s')!.status, types]).toEqual(['lost', []])
})

test("an old process's late events do not end a session that has been resumed", async () => {
  const now = Date.now()
  const { send, end, activity } = await openRig()
  await send([session('s'), turnStart('s')], 'new')
  await send(
    [
      session('s', { at: now - HOUR }),
      call({ at: now - HOUR, session: 's' }),
      { type: 'session-end', at: now - HOUR, session: 's' },
    ],
    'old',
  )
  await end('old', now - HOUR)
  expect(activity.session('s')).toMatchObject({ status: 'running', startedAt: now - HOUR, outcomes: { ok: 1 } })
})

test('a reset is exact to the moment, survives a restart, and keeps history and the day’s spending', async () => {
  const now = setClock(NOON)
  const first = await openRig()
  await first.send([session('s'), call({ session: 's', latencyMs: 9000 }), usage('s', { input: 100 })])
  setClock(now + 1)
  await first.ask('activity.reset', {})
  expect(await first.ask('activity.board', {})).toMatchObject({
    calls: 0,
    latency: null,
    recent: [],
    countedFrom: now + 1,
  })
  await first.send([call({ session: 's' }), call({ at: now - MINUTE }), usage('s', { input: 1 })])
  setClock(now + 5 * HOUR)
  await first.send([call({ session: 's' })])
  await first.close()

  const { ask, activity } = await openRig(first.home)
  const range = { spanMs: DAY }
  for (const id of [undefined, 's'])
    expect(await ask('activity.board', { range, session: id })).toMatchObject({
      calls: 2,
      latency: { max: 5 },
      tokens: { input: 1 },
    })
  expect(activity.totals()).toMatchObject({ calls: 2, tokens: { input: 1 } })
  expect((await ask('activity.board', { range, ignoreReset: true })).calls).toBe(4)
  expect((await ask('history.cost', { days: 2 })).total.tokens.input).toBe(101)
  expect(activity.session('s')!.tokens.input).toBe(101)
})

test('eight hours asleep are a gap and no latency; late events fill their part of it', async () => {
  const from = setClock(NOON)
  const { send, ask, wake } = await openRig()
  setClock(from + HOUR)
  await send([call()])
  const to = setClock(from + 9 * HOUR)
  wake({ from: from + HOUR, to })
  await send([call({ latencyMs: 8 * HOUR + 50 }), call({ at: from + 5 * HOUR })])
  const board = await ask('activity.board', { range: { spanMs: 10 * HOUR } })
  const at = (hours: number) => board.series.calls[Math.floor((from + hours * HOUR - board.t[0]!) / board.stepMs)]
  expect([-0.5, 0.5, 1, 3, 5, 7, 9].map(at)).toEqual([null, 0, 1, null, 1, null, 1])
  expect(board.latency).toMatchObject({ max: 5, samples: 2 })
  expect((await ask('history.timeline', { range: { spanMs: 8.5 * HOUR } })).gaps).toEqual([{ from: from + HOUR, to }])
})

test('counting goes on when the clock is set back past a reset', async () => {
  const now = setClock(NOON)
  const { send, ask, activity } = await openRig()
  await ask('activity.reset', {})
  setClock(now - DAY)
  await send([call({ at: now }), call()])
  expect([activity.totals().calls, (await ask('activity.board', {})).calls]).toEqual([2, 2])
})

test('the load of several processes is added up', async () => {
  setClock(NOON)
  const { send, end, ask } = await openRig()
  const sample: PluginEvent = { type: 'process', at: Date.now(), cpuPercent: 10, rssBytes: 100, heapBytes: 50 }
  await send([sample], 'a')
  await send([{ ...sample, at: setClock(Date.now() + 2000) }], 'b')
  const board = await ask('activity.board', { range: { spanMs: MINUTE } })
  expect(board.process).toMatchObject({ cpuPercent: 20, rssBytes: 200, processes: 2 })
  expect(board.series.cpuPercent.slice(-4)).toEqual([null, 10, 10, 20])
  for (const id of ['a', 'b']) await end(id, Date.now())
  expect(await ask('activity.board', {})).toMatchObject({ process: null, uptimeMs: null })
})

test('a flood of names stays bounded, and a session that was let go comes back whole', async () => {
  const { send, ask, activity } = await openRig()
  await send([
    session('old', { at: Date.now() - HOUR, title: 'Kept' }),
    usage('old', { at: Date.now() - HOUR, input: 5 }),
  ])
  await send(
    times(1100, (n) => [
      session(`s${n}`),
      call({ tool: `t${n}`, outcome: 'failed', code: `c${n}` }),
      usage(`s${n}`, { model: `m${n}`, output: 1 }),
    ]).flat(),
  )
  const board = await ask('activity.board', {})
  expect([board.calls, board.tools.length, board.errorCodes.length]).toEqual([1100, 201, 101])
  expect(board.tools[0]).toMatchObject({ name: '(other)', calls: 900 })
  expect([activity.sessions().length, activity.totals().cost.unpricedModels.length]).toEqual([200, 100])
  expect(activity.session('old')).toBeUndefined()
  await send([usage('old', { input: 1 })])
  expect(activity.session('old')).toMatchObject({ title: 'Kept', tokens: { input: 6 } })
})
