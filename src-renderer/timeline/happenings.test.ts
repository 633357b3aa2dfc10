import { expect, test } from 'vitest'
import { folded, happeningsOf, silenceOf } from './happenings'
import { gearLanes, packRows, spansOf, stepAt } from './spans'

const frame = { from: 0, to: 60, stepMs: 10, t: [0, 10, 20, 30, 40, 50] }
const nothing = { failingBefore: [], checkChanges: [], failedCalls: [], moments: [], alerts: [] }
const quiet: any = { ...frame, ...nothing, calls: [1], failed: [0], lost: [0], checks: [] }
const told = (more: object) => folded(happeningsOf({ ...quiet, ...more }, 'en'), 'en').map(({ text }) => text)

test('a gap ends a span', () => {
  expect(spansOf(['ok', 'ok', null, 'ok', null, null], frame)).toEqual([
    { from: 0, to: 20, value: 'ok' },
    { from: 30, to: 40, value: 'ok' },
  ])
})

test('checks, agents and alerts are told in the order in which they happened, each with its reason', () => {
  const timeline: any = {
    ...quiet,
    checkChanges: [{ key: 'arm', id: 'arm', state: 'failing', at: 17, exact: true, reason: 'refused' }],
    moments: [{ id: 1, type: 'agent-error', at: 12, error: { message: 'no key' } }],
    alerts: [{ id: 'a', title: 'arm', lines: ['down'], severity: 'critical', raisedAt: 19, resolvedAt: 99 }],
  }
  expect(happeningsOf(timeline, 'en').map(({ at, text, detail }) => [at, text, detail])).toEqual([
    [12, 'Agent error', 'no key'],
    [17, 'arm began failing', 'refused'],
    [19, 'Alert: arm', 'down'],
  ])
})

test('what was wrong before the range is listed, and nothing is called quiet that was not', () => {
  const failingBefore = [{ key: 'arm', id: 'arm', state: 'failing', at: -90, exact: true }]
  const alerts = [
    { id: 'a', title: 'arm', lines: [], severity: 'critical', raisedAt: -80, resolvedAt: 5, ending: 'withdrawn' },
    { id: 'b', kind: 'finished', title: 'done', lines: [], severity: 'info', raisedAt: -70, resolvedAt: null },
  ]
  expect(told({ failingBefore, alerts })).toEqual([
    'arm was already failing',
    'Alert already open: arm',
    'No longer watched: arm',
  ])
  const cases = [{}, { failed: [1] }, { lost: [1] }, { checks: [{ states: ['failing'] }] }, { calls: [null] }]
  expect(cases.map((more) => silenceOf({ ...quiet, ...more }))).toEqual([
    'quiet',
    'unlisted',
    'unlisted',
    'unlisted',
    'unwatched',
  ])
})

test('failed calls are listed, and a long run of one is folded only where nothing came between', () => {
  const failedCalls = [1, 2, 3, 5, 6, 7, 8].map((at) => ({
    id: at,
    at,
    tool: 'bash',
    summary: 'make',
    outcome: 'failed',
  }))
  const moments = [{ id: 1, at: 3, type: 'verdict', verdict: 'stuck', active: true }]
  const failed = 'Failed: bash make'
  expect(told({ failedCalls, moments })).toEqual([
    failed,
    failed,
    failed,
    'Stuck repeating a call',
    `${failed} (4 times in 1 s)`,
  ])
})

test('a stop that keeps failing is one row', () => {
  const stop = { type: 'stop-attempt', device: 'arm', error: 'HTTP 503' }
  const moments = [1, 2, 3, 4, 5].map((attempt) => ({ ...stop, id: attempt, at: attempt, attempt }))
  expect(told({ moments })).toEqual(['Could not stop arm (5 times in 1 s)'])
})

test('a pause is told once with its cause, and a stop is not told as a resume', () => {
  const hold = (by?: string, more = {}) => ({ type: 'hold', session: 's', paused: !!by, by, ...more })
  const held = [
    hold('dayCost', { pending: true }),
    hold('dayCost'),
    hold(undefined, { session: 'child', paused: true }),
  ]
  const moments = [...held, hold(), hold('person'), { type: 'stop', session: 's' }, hold()]
  expect(told({ moments: moments.map((moment, id) => ({ ...moment, id, at: id })) })).toEqual([
    'Paused: today’s budget is spent',
    'No longer paused',
    'Paused by you',
    'You stopped the agent',
  ])
})

test('a gear holds from its change until the next, within the session’s life', () => {
  const moments: any[] = [
    { type: 'gear', session: 'a', at: 10, from: 'fast', to: 'deep' },
    { type: 'gear', session: 'b', at: 15, from: 'fast', to: 'deep' },
    { type: 'gear', session: 'a', at: 20, from: 'deep', to: 'conservative' },
  ]
  expect(gearLanes(moments, () => ({ from: 5, to: 40 }))[0].spans).toEqual([
    { from: 5, to: 10, value: 'fast' },
    { from: 10, to: 20, value: 'deep' },
    { from: 20, to: 40, value: 'conservative' },
  ])
})

test('overlapping alerts get rows of their own, up to the limit', () => {
  const spans = [0, 5, 6, 30].map((from) => ({ from, to: from + 10, value: from }))
  expect(packRows(spans, 1, 2).map((row) => row.map(({ value }) => value))).toEqual([
    [0, 30],
    [5, 6],
  ])
})

test('a time outside the frame is in no step', () => {
  expect([-1, 0, 19, 59, 60].map((at) => stepAt(frame, at))).toEqual([-1, 0, 1, 5, -1])
})
