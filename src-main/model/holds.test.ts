import { expect, test } from 'vitest'
import { describeState } from '#shared/messages/session-state'
import { isActive } from '#shared/session-state'
import { LiveState } from './live-state'
import { priceList } from './pricing'

function family() {
  const state = new LiveState(priceList({ currency: 'USD', table: [] } as any))
  const instance = state.instance({ id: 'dsh', pid: 1, startedAt: 0, pluginVersion: '1' })
  /** Gives what the parent's row then shows. */
  function send(type: string, session: string, more: object = {}) {
    state.apply(instance, [{ type, at: 1, session, ...more } as any], 1)
    const view = state.view(state.sessions.get('parent')!)
    return [view.status, describeState(view, 'en'), isActive(view)]
  }
  send('session', 'parent', { cwd: '/', subagent: false })
  send('session', 'child', { cwd: '/', subagent: true, parent: 'parent' })
  send('session', 'grandchild', { cwd: '/', subagent: true, parent: 'child' })
  send('session', 'fork', { cwd: '/', subagent: false, parent: 'parent' })
  return send
}

test('a session is active while a subagent or a job is, but not a fork', () => {
  const send = family()
  expect(send('turn-start', 'fork')).toEqual(['idle', undefined, false])
  expect(send('turn-start', 'grandchild')).toEqual(['running', 'A subagent is working', true])
  expect(send('hold', 'parent', { paused: true, pending: true })).toEqual(['pausing', undefined, true])
  expect(send('hold', 'parent', { paused: true })).toEqual(['paused', undefined, true])
  send('hold', 'parent', { paused: false })
  expect(send('session-end', 'grandchild')).toEqual(['idle', undefined, false])
  const job = { call: 1, tool: 'bash', summary: 'make', job: true }
  expect(send('call-start', 'parent', job)).toEqual(['background', 'Background job: make', true])
  expect(send('hold', 'parent', { paused: true })[1]).toBe('Paused, but a background job goes on: make')
  send('hold', 'parent', { paused: false })
  send('stop', 'parent')
  expect(send('call', 'parent', { ...job, outcome: 'cancelled' })).toEqual(['idle', 'Stopped', false])
  send('turn-start', 'parent')
  expect(send('turn-end', 'parent')).toEqual(['idle', undefined, false])
})

test('a session shows the checks that it waits for, in a turn and after one', () => {
  const send = family()
  send('turn-start', 'parent')
  const wait = { call: 1, checks: ['robot', 'a', 'b', 'c'], until: 9 }
  expect(send('check-wait', 'parent', wait)).toEqual(['waitingForCheck', 'Waiting for robot, a, b, …', true])
  expect(send('check-wait-end', 'parent', wait)).toEqual(['running', undefined, true])
  send('turn-end', 'parent')
  expect(send('wake-due', 'parent', { checks: ['robot'] })).toEqual(['idle', 'Resumes on recovery of robot', true])
  expect(send('wake-due', 'parent', { checks: [] })).toEqual(['idle', undefined, false])
})
