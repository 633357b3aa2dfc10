import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import type { Span } from '#shared/api/report'
import { alertMessages } from '#shared/messages/alerts'
import { cliMessages } from '#shared/messages/cli'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import { LANGUAGES } from '#shared/messages/define'
import type { Language } from '#shared/messages/define'
import { reportMessages } from '#shared/messages/report'
import { homePaths } from '#shared/node/paths'
import { foldIncidents } from '#shared/report/fold'
import { reportAsLines } from '#shared/report/text'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { collectGarbage, openRig, session, setClock, temporaryHome, times } from '../activity/testing/rig'
import { readAlert } from '../app/read-alert'
import { reportAlone } from '../app/report-alone'
import { covered } from '../history/queries/report-waits'
import { startReports } from '.'

const START = Date.UTC(2027, 0, 9, 22)
const at = (minutes: number) => START + minutes * MINUTE
const span = (from: number, to: number) => ({ from: at(from), to: at(to) })
const event = (minutes: number, type: string, more = {}, id = 's'): any => ({
  type,
  at: at(minutes),
  session: id,
  ...more,
})
const begin = (minutes: number, id = 's', more = {}) => [
  session(id, { at: at(minutes), title: id, ...more }),
  event(minutes, 'turn-start', { turn: 1 }, id),
]
const end = (minutes: number, text: string, id = 's') => [
  event(minutes, 'message', { text }, id),
  event(minutes, 'turn-end', { turn: 1, reason: 'completed', durationMs: 1 }, id),
]
const asking = { wait: 'w', kind: 'approval', tool: 'bash', summary: 'deploy' }
const usage = (minutes: number, output: number, id = 's') =>
  event(minutes, 'usage', { model: 'm', input: 0, cacheRead: 0, cacheWrite: 0, output }, id)
const alert = (id: string, from: number, to: number | null, more = {}): any => ({
  id,
  kind: 'check',
  severity: 'critical',
  title: `${id} is failing`,
  lines: [],
  session: null,
  checks: [id],
  acknowledgedAt: null,
  raisedAt: at(from),
  resolvedAt: to === null ? null : at(to),
  ...more,
})

/** It is minute 600, and Belfry has watched since minute 0. */
async function night(watched: Span[] = [span(0, 600)]) {
  setClock(at(600))
  const rig = await openRig(
    temporaryHome({ prices: { table: [{ model: 'm', cacheHit: 0, cacheMiss: 0, output: 1 }] } }),
  )
  for (const { from, to } of watched) rig.history.noteWatched(from, to)
  const channels = { send: () => Promise.reject(new Error('There is no channel')) }
  const { handlers } = startReports(rig.context, { history: rig.history, channels, readAlert })
  const caller = { access: 'user', language: 'en', signal: new AbortController().signal } as const
  return { ...rig, read: async (from = 0, to = 600) => handlers['report.get'](span(from, to), caller) }
}

test('waits are cut to the range, and those that overlap count once, a subagent’s too', async () => {
  const { send, read } = await night()
  await send([
    ...begin(0),
    ...begin(1, 'child', { parent: 's', subagent: true }),
    event(10, 'wait-start', asking),
    event(20, 'check-wait', { call: 1, checks: ['robot'], until: at(999) }, 'child'),
    event(30, 'wait-end', { wait: 'w' }),
    event(50, 'check-wait-end', { call: 1, checks: ['robot'], waitedMs: 30 * MINUTE, ending: 'ok' }, 'child'),
    event(590, 'wait-start', asking, 'child'),
  ])
  const minutes = async (from: number, to: number) =>
    (await read(from, to)).sessions.map(({ id, state, waitedMs, waitedFor: { personMs, deviceMs } }) => [
      id,
      state,
      ...[waitedMs, personMs, deviceMs].map((ms) => ms / MINUTE),
    ])
  expect(await minutes(0, 600)).toEqual([['s', 'waiting', 50, 30, 30]])
  expect(await minutes(25, 40)).toEqual([['s', 'waitingForCheck', 15, 5, 15]])
  expect(await minutes(100, 200)).toEqual([['s', 'working', 0, 0, 0]])
  expect((await read()).needs).toMatchObject([{ text: 's: Waiting for you', since: at(590) }])
  expect((await read(0, 15)).needs).toEqual([])
})

test('a wait counts however it ends: by a wake, or with its DSH', async () => {
  const { send, end: die, read } = await night()
  await send([
    ...begin(0),
    ...end(5, 'Later'),
    event(5, 'wake-due', { checks: ['robot'] }),
    ...begin(65),
    event(70, 'wait-start', asking),
  ])
  await die('dsh', at(80))
  expect((await read()).sessions).toMatchObject([{ state: 'lost', ending: 'failed', waitedMs: 70 * MINUTE }])
  expect(await read(0, 30)).toMatchObject({ sessions: [{ ending: 'waiting', waitedMs: 25 * MINUTE }], needs: [] })
})

test('each pause has its cause, also one that began before the range or went on for another', async () => {
  const { send, read } = await night()
  const hold = (minutes: number, by?: string) => event(minutes, 'hold', { paused: by !== undefined, by })
  await send([...begin(0), hold(10, 'dayCost'), hold(40, 'person'), hold(45), hold(540, 'sessionTokens')])
  const said = async (from: number, to: number, language: Language = 'en') =>
    reportAsLines(await read(from, to), language).join('\n')
  expect(await said(20, 100)).toContain('paused for 20 min by the day’s budget · paused for 5 min by you')
  expect(await said(20, 100, 'zh-CN')).toMatch(/因当日预算用完而暂停 20.* · 被你暂停 5/)
  expect((await read(20, 30)).sessions).toMatchObject([{ state: 'paused', pausedBy: 'dayCost' }])
  expect((await read(20, 100)).sessions).toMatchObject([{ state: 'working', pausedBy: null, pausedMs: 25 * MINUTE }])
  expect(await read(550, 600)).toMatchObject({
    needs: [{ text: 's: Paused: its token budget is spent', since: at(540) }],
    sessions: [{ pauses: [{ by: 'sessionTokens', ms: 50 * MINUTE }] }],
  })
})

test('every place says of a session whose DSH is gone that it died', () => {
  const [en, chinese] = LANGUAGES.map((language) => [
    cliMessages[language].sessionStates.lost,
    kitMessages[language].sessionStatus.lost,
    timelineMessages[language].sessionLost,
    reportMessages[language].states.lost,
    alertMessages[language].titles.died('alpha'),
  ])
  for (const text of en!) expect(text).toContain('DSH died')
  for (const text of chinese!) expect(text).toContain('意外退出')
})

test('any waits cover as many minutes as one of them is open in', () => {
  const wait = fc.tuple(fc.nat(50), fc.nat(20)).map(([since, length]): any => ['person', since, since + length])
  const agrees = fc.property(fc.array(wait), fc.nat(30), fc.nat(40), (waits, from, length) => {
    const open = times(length, (step) => waits.some(([, since, until]) => since <= from + step && from + step < until))
    expect(covered(waits, { from, to: from + length })).toBe(open.filter(Boolean).length)
  })
  fc.assert(agrees, { seed: 1 })
})

test('a range has the words, work and cost of its own turns', async () => {
  const { send, read } = await night()
  const file = (path: string, added: number) => ({ path, status: 'modified', added, removed: 0 })
  const changes = (minutes: number, files: object[], ...hashes: string[]) =>
    event(minutes, 'changes', {
      since: 0,
      source: 'git',
      files,
      commits: hashes.map((hash) => ({ hash, subject: hash })),
    })
  await send([
    ...begin(0),
    usage(2, 1e6),
    changes(3, [file('a', 1), file('b', 2)], 'one'),
    ...end(4, 'Shall I go on?'),
    ...begin(8),
    ...begin(8, 'child', { parent: 's', subagent: true }),
    usage(9, 2e6),
    usage(9, 4e6, 'child'),
    ...end(10, 'Found it.', 'child'),
    changes(20, [file('a', 1), file('b', 5), file('c', 7)], 'one', 'two'),
    ...end(21, 'Done.'),
    event(300, 'session-end'),
  ])
  expect(await read(0, 6)).toMatchObject({
    needs: [],
    cost: { amount: 1 },
    sessions: [{ ending: 'asked', lastMessage: 'Shall I go on?', cost: { amount: 1 }, commits: [{ hash: 'one' }] }],
  })
  expect((await read(7, 600)).sessions).toMatchObject([
    {
      ending: 'finished',
      lastMessage: 'Done.',
      subagents: 1,
      cost: { amount: 6 },
      files: [{ path: 'b' }, { path: 'c' }],
      commits: [{ hash: 'two' }],
      changes: { files: 2, added: 12, wider: true },
    },
  ])
  expect(await read()).toMatchObject({ verdict: { tone: 'ok', text: 'Nothing needs you. 1 of 1 session finished.' } })
  expect((await read(100, 600)).sessions).toEqual([])
})

test('each incident has what was done about it, and what had no alert stands alone', async () => {
  const { send, history, read } = await night()
  const stop = (minutes: number, error: string | null, check = 'battery'): any =>
    event(minutes, 'stop-attempt', { device: 'arm', cause: 'check', check, reading: 'low', error, stopped: !error })
  const deliveries = [
    { channel: 'phone', at: at(12), failures: 2, error: null },
    { channel: 'mail', at: at(13), failures: 9, error: 'refused' },
  ]
  await send([
    ...begin(0),
    event(14, 'rule-hit', {
      rule: 'arm',
      effect: 'denied',
      interlock: 'battery',
      tool: 'bash',
      summary: 'armctl move',
    }),
    event(200, 'woken', { rule: 'arm' }),
    event(310, 'answer', { ...asking, request: '0000000a', outcome: 'allowed', via: 'channel:phone', waitedMs: 1 }),
  ])
  for (const attempt of [stop(9, 'no route'), stop(10, 'no route'), stop(11, null), stop(202, null)])
    history.recordStop(attempt, false)
  history.recordAlert(alert('battery', 11, 199, { deliveries }))
  history.recordAlert(alert('asks', 300, 310, { kind: 'waiting', session: 's', request: '0000000a', deliveries: [] }))
  history.recordAlert(alert('disk', -DAY / MINUTE, null))
  history.recordAlert(alert('over', 1, 2))

  const { incidents, needs } = await read(100, 600)
  expect(
    incidents.map(({ title, untold, actions }) => [
      title,
      untold,
      ...actions.map(({ text, count }) => `${count} ${text}`),
    ]),
  ).toEqual([
    ['disk is failing', false],
    [
      'battery is failing',
      false,
      '2 Could not stop arm',
      '1 arm was stopped',
      '1 Delivered to “phone” after 2 failed attempts',
      '1 Not delivered to “mail”',
      '1 The rule “arm” refused a call',
      '1 Woke the agent to go on',
    ],
    ['arm was stopped', false],
    ['asks is failing', true, '1 Allowed from the channel “phone”'],
  ])
  expect(needs).toMatchObject([{ text: 'disk is failing', tone: 'critical' }])
})

test('each stop with no alert is one incident, with its own reading', async () => {
  const { history, read } = await night()
  for (const [minutes, reading] of [
    [10, '8%'],
    [11, '3%'],
    [12, '1%'],
  ] as const) {
    const stop = { device: 'arm', cause: 'check', check: 'battery', reading, error: null }
    for (const stopped of [false, true]) history.recordStop(event(minutes, 'stop-attempt', { ...stop, stopped }), false)
  }
  expect(foldIncidents((await read()).incidents)).toMatchObject([
    { title: 'arm was stopped', detail: expect.stringContaining('8%'), actions: [] },
    { title: 'arm was stopped', detail: expect.stringContaining('3%'), actions: [] },
    { title: 'arm was stopped', detail: expect.stringContaining('1%'), actions: [] },
  ])
})

test('time that was not watched is never calm', async () => {
  const { read } = await night([span(0, 100), span(160, 600)])
  expect(await read()).toMatchObject({
    gaps: [span(100, 160)],
    verdict: { tone: 'unknown', text: 'Nothing on record needs you. 1 h not watched.' },
  })
  expect((await read(110, 150)).verdict.text).toContain('cannot say')
  expect((await read(200, 600)).verdict.tone).toBe('ok')
  expect((await read((-40 * DAY) / MINUTE)).cautions).toEqual([expect.stringContaining('keeps 30 days')])
})

test('a crowded range keeps what matters, and counts what it leaves out', async () => {
  const { send, history, read } = await night()
  const run = (id: string, minutes: number, text: string) => [
    ...begin(minutes, id),
    ...end(minutes, text, id),
    event(minutes, 'session-end', {}, id),
  ]
  await send([
    ...run('first', 1, 'Which one shall I use?'),
    ...times(229, (index) => run(`s${index}`, 2 + index, 'Done.')).flat(),
  ])
  history.recordAlert(alert('disk', 0, null))
  for (let index = 0; index < 1100; index++) history.recordAlert(alert(`c${index % 10}`, 1 + index / 2, 2 + index / 2))

  const report = await read()
  expect(report.verdict.text).toBe('2 things need you. 229 of 230 sessions finished, 1,101 incidents.')
  expect([report.sessions[0]!.id, report.incidents[0]!.title]).toEqual(['first', 'disk is failing'])
  expect(report.leftOut).toEqual({ sessions: 30, incidents: 101, gaps: 0 })
  expect(foldIncidents(report.incidents)).toHaveLength(11)
  const lines = reportAsLines(report, 'en')
  expect(lines.length).toBeLessThan(320)
  expect(lines.join('\n')).toMatch(/30 more sessions left out[^]*101 earlier incidents left out/)
})

test('the history of version 0.1.0 is read where it lies, and claims no ending or delivery', async () => {
  const fixture = join(import.meta.dirname, '../../e2e/upgrade/fixtures/a7e6604')
  const { closedAt } = JSON.parse(readFileSync(join(fixture, 'answers.json'), 'utf8'))
  const paths = homePaths(temporaryHome())
  cpSync(join(fixture, 'home/history.db'), paths.history)
  const before = readFileSync(paths.history)
  // Windows removes no file that is still open.
  onTestFinished(async () => {
    collectGarbage()
    await nextTurn()
  })
  setClock(closedAt + HOUR)
  const { sessions, incidents, gaps, verdict } = await reportAlone(
    paths,
    { from: closedAt - HOUR, to: closedAt + HOUR },
    'en',
  )
  expect(sessions.map(({ state }) => state)).toEqual(expect.arrayContaining(['over', 'lost']))
  expect(sessions.filter(({ ending }) => ending === 'finished')).toEqual([])
  expect(incidents.length).toBeGreaterThanOrEqual(4)
  expect(incidents.filter(({ untold }) => untold)).toEqual([])
  expect(verdict.text).toMatch(/need you\. \d sessions ran/)
  expect(gaps.at(-1)!.to).toBe(closedAt + HOUR)
  expect(readFileSync(paths.history).equals(before)).toBe(true)
})

test('a run that ended stuck is not counted as finished, and needs the person once', async () => {
  const { send, read, history } = await night()
  const stuck = event(2, 'verdict', { verdict: 'stuck', active: true })
  await send([...begin(0), stuck, ...end(3, 'Done.'), ...begin(0, 'b'), ...end(4, 'I cannot go on.', 'b')])
  history.recordAlert(alert('loop', 2, null, { kind: 'stuck', severity: 'warning', session: 's', checks: [] }))
  const expected = {
    verdict: { text: expect.stringContaining('2 things need you. 0 of 2 sessions finished') },
    sessions: expect.arrayContaining([expect.objectContaining({ id: 's', ending: 'stuck' })]),
    needs: [{ text: 'b: Gave up', detail: 'I cannot go on.' }, { text: 's: Ended while stuck' }],
  }
  expect(await read()).toMatchObject(expected)
  await send([event(5, 'session-end')])
  expect(await read()).toMatchObject(expected)
})
