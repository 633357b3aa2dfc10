/** What a report reads: how turns end, and alerts with their facts. */
import { MINUTE } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { AlertRecord } from '../../src-main/alerts/describe'

const times = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, i) => make(i))

/** Each session has waited once for a person, and every other one was refused a call. */
export function turnEnd(number: number, at: number): PluginEvent[] {
  const of = { at, session: `s${number}` }
  const asked = { ...of, kind: 'approval', tool: 'bash', summary: `./deploy.sh ${number}` } as const
  const items = times(5, (index) => ({ text: `Step ${index} of the work`, status: 'done' as const }))
  const files = times(12, (index) => ({
    path: `src/part/${index}.ts`,
    status: 'modified' as const,
    added: 9,
    removed: 4,
  }))
  const commits = times(3, (index) => ({
    hash: `${number}c${index}`.padEnd(40, '0'),
    subject: 'Mend a part of the module',
  }))
  const refusal = { rule: 'arm', effect: 'denied', interlock: 'check-1', tool: 'bash', summary: 'armctl move' } as const
  return [
    { type: 'wait-start', ...asked, at: at - MINUTE, wait: 'w' },
    { type: 'answer', ...asked, request: '00000000', waitedMs: MINUTE, outcome: 'allowed', via: 'dashboard' },
    { type: 'wait-end', ...of, wait: 'w' },
    ...(number % 2 ? [{ type: 'rule-hit', ...of, ...refusal } as const] : []),
    { type: 'todos', ...of, done: 5, total: 5, items },
    { type: 'changes', ...of, since: 0, source: 'git', files, commits },
    { type: 'message', ...of, text: 'The change is in, and its tests pass. '.repeat(20) },
    { type: 'turn-end', ...of, turn: 1, reason: 'completed', durationMs: MINUTE },
  ]
}

export function alertOf(hour: number, at: number): AlertRecord {
  const id = `check-${hour % 20}`
  const check = { key: id, id, host: 'robot.local', reasons: [`battery ${hour % 19} < 20`] }
  const lead = { kind: 'check', check, symptom: 'value' } as const
  return {
    id: `a${at}`,
    kind: 'check',
    severity: 'warning',
    title: `${id} is failing`,
    lines: [],
    related: [],
    waitingOnPerson: false,
    raisedAt: at,
    resolvedAt: at + MINUTE,
    acknowledgedAt: null,
    snoozedUntil: null,
    muted: false,
    count: 1,
    session: null,
    checks: [id],
    account: { lead, checks: [check], passing: [], otherwise: [], count: 1, related: [] },
    deliveries: [{ channel: 'phone', at, failures: 0, error: null }],
  }
}
