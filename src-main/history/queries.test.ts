import { expect, test } from 'vitest'
import type { AlertView } from '#shared/api/alerts'
import type { ExportPage } from '#shared/api/history'
import type { ControlState } from '#shared/wire/control-events'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { call, checkResult, openRig, session, setClock, times } from '../activity/testing/rig'

const NOON = '2026-11-04T12:00:00Z'

async function download(page: (cursor?: string) => Promise<ExportPage>) {
  const pages = [await page()]
  while (pages.at(-1)!.next) pages.push(await page(pages.at(-1)!.next!))
  return { text: pages.map(({ text }) => text).join(''), pages: pages.length }
}

test('the call list is searched, filtered and paged without a gap or a repeat, and can be cancelled', async () => {
  const at = setClock(NOON)
  const { send, ask } = await openRig()
  await send([
    session('s'),
    call({ summary: '读取 100%_Done.txt', outcome: 'failed', error: 'ENOENT', session: 's' }),
    ...times(21_000, (index) => call({ summary: `step ${index}`, tool: index % 5000 ? 'bash' : 'read' })),
    call({ at: at - HOUR, summary: '100 x Done' }),
    call({ summary: 'ls\0; hidden' }),
  ])
  const found = async (query: object) => (await ask('history.calls', query)).items.map(({ summary }) => summary)
  for (const query of [
    { search: '100%_done' },
    { search: ' enoent  读取 ' },
    { outcomes: ['failed'] },
    { session: 's' },
  ])
    expect(await found(query)).toEqual(['读取 100%_Done.txt'])
  expect(await found({ range: { spanMs: MINUTE, to: at - HOUR + 1 } })).toEqual(['100 x Done'])
  expect(await found({ search: `${'x '.repeat(11)}100 x Done` })).toEqual(['100 x Done'])
  expect(await found({ search: 'hidden' })).toEqual(['ls␀; hidden'])
  expect(await found({ session: 'nobody' })).toEqual([])

  const first = await ask('history.calls', { tool: 'read', limit: 3 })
  expect(first.items.map(({ summary }) => summary)).toEqual(['step 20000', 'step 15000', 'step 10000'])
  expect(await ask('history.calls', { tool: 'read', cursor: first.next! })).toMatchObject({
    items: [{ summary: 'step 5000' }, { summary: 'step 0' }],
    next: null,
  })
  await expect(ask('history.calls', { cursor: 'x' })).rejects.toThrow('Not a cursor')

  const cancel = new AbortController()
  const search = ask('history.calls', { search: 'nowhere' }, cancel.signal)
  cancel.abort()
  await expect(search).rejects.toThrow('aborted')
}, 60_000)

test('exports are whole files, and safe in a spreadsheet', async () => {
  setClock(NOON)
  const { send, ask, history } = await openRig()
  expect(JSON.parse((await ask('history.exportCalls', { format: 'json' })).text)).toEqual([])
  await send([...times(1500, () => call()), call({ summary: '=cmd|"中文"', tool: '@x', error: 'a\n-1', code: 'a;=1' })])
  const csv = await download((cursor) => ask('history.exportCalls', { format: 'csv', cursor }))
  const lines = csv.text.split('\r\n')
  expect([csv.pages, lines.length]).toEqual([2, 1503])
  expect(lines[0]).toBe('\uFEFFat,session,tool,summary,outcome,code,error,inferred,latencyMs,bytesIn,bytesOut')
  expect(lines[1]).toBe(`2026-11-04T12:00:00.000Z,,'@x,"'=cmd|""中文""",ok,"a;=1","a\n-1",false,5,10,20`)
  const json = JSON.parse((await download((cursor) => ask('history.exportCalls', { format: 'json', cursor }))).text)
  expect([json.length, json[0].summary]).toEqual([1501, '=cmd|"中文"'])

  for (let index = 0; index < 2500; index++)
    for (const key of ['robot', 'other'])
      history.recordCheck(
        checkResult(key, {
          observedAt: Date.now() - (2500 - index) * MINUTE,
          data: { volts: -index - 1 },
          reasons: ['-1 < 0', 'b'],
        }),
      )
  const results = await download((cursor) => ask('history.exportChecks', { format: 'json', keys: ['robot'], cursor }))
  expect(JSON.parse(results.text).map(({ data }: any) => data.volts)).toEqual(times(2500, (index) => -index - 1))
  expect((await ask('history.exportChecks', { format: 'csv', keys: ['robot'], range: { spanMs: MINUTE } })).text).toBe(
    `\uFEFFat,id,workspace,kind,state,durationMs,reasons,data\r\n2026-11-04T11:59:00.000Z,robot,,http,ok,4,"'-1 < 0; b","{""volts"":-2500}"\r\n`,
  )
})

test('a check has recent runs, uptime and a series for each number, the same before and after they are stored', async () => {
  const start = setClock(NOON)
  const first = await openRig()
  for (let index = 0; index < 100; index++) {
    setClock(start + index * 10 * SECOND)
    const failing = index >= 90 && index < 95
    const data = { battery: failing ? null : 100 - index, disk: [{ free: '7.5' }], name: 'r2' }
    const result = checkResult('robot', {
      data,
      state: failing ? 'failing' : 'ok',
      reasons: failing ? ['no battery'] : [],
    })
    // An edit reports the same result again.
    times(2, () => first.history.recordCheck(result))
  }
  first.history.recordCheck(checkResult('robot', { state: 'unknown', cause: 'stale' }))
  const read = (rig: typeof first) =>
    Promise.all(
      [2 * MINUTE, HOUR, 30 * DAY].map((spanMs) =>
        rig.ask('history.checks', { keys: ['robot', 'new'], range: { spanMs }, points: 60 }),
      ),
    )
  const answers = await read(first)
  const [minutes, hour, month] = answers.map(({ checks }) => checks[0]!)
  expect(month).toMatchObject({ runs: 100, uptime: 0.95 })
  expect(month!.recent).toHaveLength(60)
  expect(month!.recent.at(-6)).toEqual({ at: start + 940_000, state: 'failing', durationMs: 4, reason: 'no battery' })
  expect(Object.keys(hour!.fields)).toEqual(['battery', 'disk[0].free'])
  expect(hour!.fields.battery!.slice(-18, -15)).toEqual([null, 97.5, 91.5])
  expect(hour!.states.slice(-3)).toEqual(['ok', 'failing', 'ok'])
  expect(minutes!.fields.battery!.slice(0, 6)).toEqual([13, 13, 13, 13, 12, 12])
  expect(minutes!.fields.battery!.filter((value) => value === null)).toHaveLength(25)
  expect(answers[0]!.checks[1]).toMatchObject({ key: 'new', recent: [], uptime: null, fields: {} })

  await first.close()
  expect(await read(await openRig(first.home))).toEqual(answers)
})

test('results that still wait in memory are in the charts, and a reading stops holding when it is overdue', async () => {
  const start = setClock(NOON)
  const { history, ask } = await openRig()
  history.recordCheck(checkResult('robot', { data: { x: 1 }, intervalMs: 2000, timeoutMs: 1000 }))
  setClock(start + 9 * SECOND)
  const [robot] = (await ask('history.checks', { keys: ['robot'], range: { spanMs: 10 * SECOND } })).checks
  expect(robot!.fields.x).toEqual([1, 1, 1, 1, 1, 1, null, null, null, null])
})

test('the timeline puts failures, gears, checks, load and alerts on one axis', async () => {
  const start = setClock(NOON)
  const { send, ask, history } = await openRig()
  const alert = { id: 'a', title: 'Robot', raisedAt: start + MINUTE, resolvedAt: null } as AlertView
  for (let minute = 0; minute < 3; minute++) {
    setClock(start + minute * MINUTE)
    for (let index = 0; index < 30; index++) history.recordCheck(checkResult(`c${index}`))
    history.recordCheck(checkResult('robot', { state: minute === 1 ? 'failing' : 'ok' }))
    history.recordCheck(checkResult('pc', { kind: 'hardware', data: { cpu: { usagePercent: minute * 10 } } }))
  }
  const at = start + MINUTE
  await send([
    session('s', { title: 'Drive' }),
    call({ at, session: 's', outcome: 'failed' }),
    { type: 'gear', at, session: 's', from: 'fast', to: 'deep' },
    { type: 'notice', at, session: 's', text: 'Check the robot' },
    { type: 'turn-end', at, session: 's', turn: 1, reason: 'completed', durationMs: 1 },
  ])
  history.recordAlert(alert)
  history.recordAlert({ ...alert, resolvedAt: start + 2 * MINUTE })
  history.recordAlert({ ...alert, id: 'old', raisedAt: start - DAY, resolvedAt: start - 2 * HOUR })
  history.recordAlert({ ...alert, id: 'open', raisedAt: start - 2 * DAY })

  const timeline = await ask('history.timeline', { range: { spanMs: HOUR } })
  expect(timeline.failed.slice(-4)).toEqual([null, 0, 1, 0])
  expect(timeline.cpuPercent.slice(-4)).toEqual([null, 0, 10, 20])
  expect([timeline.checks[0]!.id, timeline.checks[0]!.states.slice(-4)]).toEqual([
    'robot',
    [null, 'ok', 'failing', 'ok'],
  ])
  expect([timeline.checks.length, timeline.moreChecks]).toEqual([24, 8])
  expect(timeline.moments).toMatchObject([
    { type: 'gear', to: 'deep', sessionTitle: 'Drive' },
    { type: 'ending', ending: 'finished' },
  ])
  expect(timeline.alerts).toMatchObject([{ id: 'open' }, { id: 'a', resolvedAt: start + 2 * MINUTE }])
  expect((await ask('history.moments', { session: 's', types: ['notice'] })).items).toMatchObject([
    { text: 'Check the robot' },
  ])
  const page = await ask('history.alerts', { resolvedOnly: true, limit: 1 })
  expect([page.items[0]!.id, await ask('history.alerts', { resolvedOnly: true, cursor: page.next! })]).toMatchObject([
    'a',
    { items: [{ id: 'old' }], next: null },
  ])
})

test('control state is kept whole, and holds until it changes or the session ends', async () => {
  const start = setClock(NOON)
  const { send, ask } = await openRig()
  const control = (second: number, pHat: number) =>
    ({
      type: 'control',
      at: start + second * SECOND,
      session: 's',
      state: { pHat, entropy: 2 } as unknown as ControlState,
    }) as const
  setClock(start + 6 * SECOND)
  await send([
    session('s', { at: start }),
    control(0, 0.1),
    control(3, 0.5),
    { type: 'session-end', at: start + 4 * SECOND, session: 's' },
  ])
  const { states } = await ask('history.control', { session: 's', range: { spanMs: 6 * SECOND } })
  expect(states.map((state) => state?.pHat)).toEqual([0.1, 0.1, 0.5, undefined, undefined, undefined])
  expect(states[0]).toEqual({ pHat: 0.1, entropy: 2 })
})

test('sessions are paged and searched', async () => {
  const now = setClock(NOON)
  const { send, ask } = await openRig()
  await send(
    times(5, (index) => session(`s${index}`, { at: now - index * HOUR, title: index === 3 ? '修复 Arm' : 'Other' })),
  )
  const first = await ask('history.sessions', { limit: 3 })
  const second = await ask('history.sessions', { cursor: first.next! })
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(['s0', 's1', 's2', 's3', 's4'])
  expect((await ask('history.sessions', { search: 'arm 修复' })).items).toMatchObject([{ id: 's3', status: 'idle' }])
  expect(await ask('history.session', { id: 'nobody' })).toBeNull()
})
