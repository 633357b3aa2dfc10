import { expect, test } from 'vitest'
import type { CheckState } from '#shared/checks/status'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { checkResult, openRig, setClock } from '../../activity/testing/rig'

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
