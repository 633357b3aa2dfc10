import { expect, test } from 'vitest'
import { judgeOverall } from './overall'

const alert = (severity: string, more = {}) => ({
  severity,
  title: `a ${severity}`,
  waitingOnPerson: false,
  acknowledgedAt: null,
  ...more,
})
const running = { status: 'running', subagent: false }
const finished = alert('info', { kind: 'finished', title: 'Finished', waitingOnPerson: true })
const asks = alert('warning', { kind: 'waiting', title: 'Asks', waitingOnPerson: true })

test.each([
  [
    {
      checks: [
        { id: 'a', state: 'ok' },
        { id: 'b', state: 'disabled' },
      ],
    },
    'ok',
    'All is well',
  ],
  [{ sessions: [running, { ...running, subagent: true }] }, 'working', 'An agent is working'],
  [
    { sessions: [running], checks: [{ id: 'robot', state: 'unknown', cause: 'stale' }] },
    'unknown',
    'robot has no current reading',
  ],
  [{ checks: [{ id: 'robot', state: 'unknown', cause: 'untrusted' }] }, 'unknown', 'robot is waiting for your trust'],
  [
    {
      checks: [
        { id: 'a', state: 'failing', reasons: ['a 12% is below 20%'] },
        { id: 'b', state: 'failing', reasons: [] },
      ],
    },
    'warning',
    'a 12% is below 20% (and 1 more)',
  ],
  [{ problems: ['config.json:1: …'] }, 'warning', 'Belfry’s set-up needs attention'],
  [{ sessions: [{ status: 'waiting' }], alerts: [alert('warning')] }, 'waiting', 'An agent is waiting for you'],
  [{ alerts: [finished] }, 'waiting', 'Finished'],
  [{ alerts: [{ ...finished, acknowledgedAt: 1 }] }, 'ok', 'All is well'],
  [{ alerts: [finished, alert('critical', { acknowledgedAt: 1 })] }, 'critical', 'a critical'],
  [{ alerts: [finished], requests: [{ session: 'a' }, { session: 'b' }] }, 'waiting', '2 agents are waiting for you'],
  [{ alerts: [finished, asks], requests: [{ session: 'a' }, { session: 'a' }] }, 'waiting', 'Asks'],
  [
    { alerts: [{ ...asks, acknowledgedAt: 1 }], requests: [{ session: 'a' }] },
    'waiting',
    'An agent is waiting for you',
  ],
  [
    {
      sessions: [
        { ...running, id: 'a' },
        { id: 'b', parent: 'a', subagent: true, status: 'waiting' },
      ],
    },
    'waiting',
    'An agent is waiting for you',
  ],
  [{ alerts: [finished], sessions: [{ status: 'paused' }] }, 'waiting', 'An agent is paused'],
  [{ alerts: [finished, alert('warning')] }, 'warning', 'a warning'],
  [
    { alerts: [finished], sessions: [{ status: 'idle', waitingFor: { checks: ['robot'] } }] },
    'working',
    'An agent is waiting for robot',
  ],
  [{ alerts: [finished], devices: [{ id: 'arm', state: 'inUse', needs: [] }] }, 'working', 'arm is in use'],
  [
    {
      checks: [
        { id: 'a', state: 'ok' },
        { id: 'c', state: 'disabled' },
      ],
      devices: [{ id: 'arm', needs: ['a', 'b', 'c'] }],
    },
    'unknown',
    'arm needs the check b, which is missing or off (and 1 more)',
  ],
  [{ alerts: [alert('critical', { kind: 'device' })], requests: [{ session: 'a' }] }, 'critical', 'a critical'],
])('%j is %s', (situation, overall, headline) => {
  const quiet = { checks: [], sessions: [], alerts: [], requests: [], devices: [], problems: [] }
  expect(judgeOverall({ ...quiet, ...situation } as any, 'en')).toEqual({ overall, headline })
})
