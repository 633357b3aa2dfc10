import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import type { CheckState } from '#shared/checks/status'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { call, checkResult, openRig, session, setClock } from '../../activity/testing/rig'
import { MIGRATIONS } from '../store/schema'

const NOON = '2026-11-04T12:00:00Z'

/** Records the results of one check, each at its second after noon. */
async function replay(results: [second: number, state: CheckState][], untilSecond: number) {
  const start = setClock(NOON)
  const rig = await openRig()
  for (const [second, state] of results) {
    setClock(start + second * SECOND)
    rig.history.recordCheck(checkResult('arm', { state, reasons: state === 'failing' ? [`down at ${second}`] : [] }))
  }
  setClock(start + untilSecond * SECOND)
  rig.history.noteWatched(start, Date.now())
  async function told(spanMs: number, { ask } = rig) {
    const { checkChanges } = await ask('history.timeline', { range: { spanMs } })
    return checkChanges.map(({ at, state, exact, reason }) => [(at - start) / SECOND, state, exact, reason])
  }
  return { rig, told }
}

test('a failure and its recovery have the times of their results in every range, also once stored', async () => {
  const { rig, told } = await replay(
    [
      [4, 'ok'],
      [64, 'ok'],
      [94, 'failing'],
      [104, 'failing'],
      [131, 'failing'],
      [141, 'ok'],
      [151, 'ok'],
    ],
    155,
  )
  const expected = [
    [94, 'failing', true, 'down at 94'],
    [141, 'ok', true, null],
  ]
  const spans = [5 * MINUTE, HOUR, DAY, 30 * DAY]
  for (const spanMs of spans) expect(await told(spanMs)).toEqual(expected)
  await rig.close()
  const reopened = await openRig(rig.home)
  for (const spanMs of spans) expect(await told(spanMs, reopened)).toEqual(expected)
})

test('a check that fails across a gap is one event, and one that was already failing did not begin then', async () => {
  const { told } = await replay(
    [
      [0, 'ok'],
      [70, 'failing'],
      [250, 'unknown'],
      [430, 'failing'],
      [550, 'ok'],
    ],
    560,
  )
  expect(await told(HOUR)).toEqual([
    [70, 'failing', true, 'down at 70'],
    [550, 'ok', true, null],
  ])
  expect(await told(125 * SECOND)).toEqual([[550, 'ok', true, null]])
})

test('a check that is switched off or removed stops being ok at once, and has not recovered', async () => {
  const { rig, told } = await replay(
    [
      [0, 'failing'],
      [1, 'ok'],
      [3, 'disabled'],
    ],
    5,
  )
  const { checks } = await rig.ask('history.timeline', { range: { spanMs: 4 * SECOND } })
  expect(checks[0]!.states).toEqual(['ok', 'disabled', 'disabled', 'disabled'])
  expect(await told(4 * SECOND)).toEqual([])
})

test('each change keeps its second a day later, however close, once the single results are gone', async () => {
  const results = [0, 61, 63, 65, 67, 69].map((second, index) => [second, index % 2 ? 'failing' : 'ok'])
  const { rig, told } = await replay([...results, [86_000, 'failing']] as any, 86_001)
  await rig.close()
  const file = new DatabaseSync(rig.context.paths.history)
  file.exec('DELETE FROM check_runs')
  file.close()
  const reopened = await openRig(rig.home)
  const changes = await told(DAY, reopened)
  expect(changes.map((change) => change.slice(0, 3))).toEqual(results.slice(1).map((result) => [...result, true]))
  const { failingBefore } = await reopened.ask('history.timeline', { range: { spanMs: 5 * MINUTE } })
  expect(failingBefore).toMatchObject([{ id: 'arm', at: Date.parse(NOON) + 69 * SECOND, reason: 'down at 69' }])
})

test('a history from before outages were kept has each change once, also of one that outlasts the upgrade', async () => {
  const { rig, told } = await replay(
    [
      [0, 'ok'],
      [70, 'failing'],
      [130, 'ok'],
      [250, 'failing'],
      [260, 'failing'],
    ],
    265,
  )
  await rig.close()
  const file = new DatabaseSync(rig.context.paths.history)
  file.exec(`DROP TABLE outages; ${/CREATE TABLE outages[^]*?WHERE run [^;]*;/.exec(MIGRATIONS[1])![0]}`)
  file.close()
  const reopened = await openRig(rig.home)
  setClock(Date.parse(NOON) + 400 * SECOND)
  reopened.history.recordCheck(checkResult('arm'))
  expect((await told(HOUR, reopened)).map((change) => change.slice(0, 2).join(' '))).toEqual([
    '70 failing',
    '130 ok',
    '250 failing',
    '400 ok',
  ])
})

test('lists failed calls in order, and with a session chosen, no call or alert of another', async () => {
  const start = setClock(NOON)
  const rig = await openRig()
  const outcomes = ['failed', 'ok', 'timedOut', 'cancelled', 'blocked'] as const
  await rig.send([
    session('a'),
    session('child', { parent: 'a', subagent: true }),
    session('b'),
    ...outcomes.map((outcome, index) => call({ session: index ? 'a' : 'child', outcome, summary: outcome })),
    call({ session: 'b', outcome: 'failed', summary: 'other' }),
  ])
  for (const about of ['a', 'b', null])
    rig.history.recordAlert({ id: `${about}`, session: about, raisedAt: start, resolvedAt: null } as any)
  setClock(start + 20 * HOUR)
  async function listed(id?: string) {
    const { failedCalls, alerts } = await rig.ask('history.timeline', { range: { spanMs: DAY }, session: id })
    return [...failedCalls.map(({ summary }) => summary), ...alerts.map((alert) => alert.id)]
  }
  expect(await listed()).toEqual(['failed', 'timedOut', 'blocked', 'other', 'a', 'b', 'null'])
  expect(await listed('a')).toEqual(['failed', 'timedOut', 'blocked', 'a', 'null'])
})

test('a turn that will be woken has one ending, which says so', async () => {
  const at = setClock(NOON)
  const rig = await openRig()
  const refusal = { type: 'rule-hit', rule: 'arm', effect: 'denied', interlock: 'robot', tool: 'bash', summary: 'go' }
  const end = { type: 'turn-end', turn: 1, reason: 'completed', durationMs: 1 }
  for (const event of [session('a'), refusal, end, { type: 'wake-due', checks: ['robot'] }])
    await rig.send([{ at, session: 'a', ...event } as any])
  const { moments } = await rig.ask('history.timeline', { range: { spanMs: HOUR } })
  expect(moments).toMatchObject([{ type: 'ending', ending: 'waiting', awaits: ['robot'] }])
})
