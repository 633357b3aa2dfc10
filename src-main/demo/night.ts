/** The night before: a flat battery that Belfry saw through, and an approval that was given from a phone. */
import type { StopAttempt } from '#shared/api/devices'
import type { Language } from '#shared/messages/define'
import { demoNightMessages } from '#shared/messages/demo-night'
import { MINUTE, SECOND } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { ChangedFile } from '#shared/wire/progress-events'
import type { AgentPlan, SimulatedAgent } from './agent'
import { changes, todos } from './progress'
import type { Story } from './story'

export const FLAT_BATTERY = 'battery 18% is below 20%'
export const MIGRATE = { tool: 'bash', summary: './migrate.sh --target staging' }

const DOCKING_FILES: ChangedFile[] = [
  { path: 'src/docking/approach.cpp', status: 'modified', added: 112, removed: 47 },
  { path: 'src/docking/find_dock.cpp', status: 'added', added: 164, removed: 0 },
  { path: 'test/test_docking.py', status: 'modified', added: 38, removed: 5 },
]
const MIGRATION_FILES: ChangedFile[] = [
  { path: 'db/migrations/014_readings.sql', status: 'added', added: 71, removed: 0 },
  { path: 'migrate.sh', status: 'modified', added: 12, removed: 3 },
]

/** Plays a turn's calls into the past. */
type Work = (plan: Omit<AgentPlan, 'model'>, from: number, to: number) => SimulatedAgent

function docking({ night: { flat } }: Story, work: Work, call: number, language: Language): PluginEvent[] {
  const t = demoNightMessages[language].docking
  const session = 'docking'
  const plan = { session, title: t.title, cwd: '/demo/rover' }
  const [refusedAt, wokenAt, end] = [flat.from + 40 * SECOND, flat.to + 10 * SECOND, flat.to + 14 * MINUTE]
  const drive = { at: refusedAt, session, tool: 'bash', summary: 'roverctl dock --runs 12' }
  const [turnEnd] = work(plan, flat.from - 18 * MINUTE, flat.from).finish(refusedAt + 5 * SECOND)
  const finished = work(plan, wokenAt, end).finish(end)
  return [
    { type: 'rule-hit', ...drive, rule: 'rover', effect: 'denied', interlock: 'rover-battery' },
    { type: 'call', ...drive, call, outcome: 'blocked', bytesIn: 60, bytesOut: 0 },
    turnEnd!,
    { type: 'wake-due', at: turnEnd!.at, session, checks: ['rover-battery'] },
    { type: 'woken', at: wokenAt - 1, session, rule: 'rover' },
    todos(session, end - 1, t.todos, t.todos.length),
    changes(session, end - 1, DOCKING_FILES, t.commits, 2),
    { type: 'message', at: end - 1, session, text: t.closing },
    ...finished,
  ]
}

function migration({ night: { asking } }: Story, work: Work, language: Language): PluginEvent[] {
  const t = demoNightMessages[language].migration
  const session = 'migration'
  const end = asking.to + 9 * MINUTE
  const agent = work({ session, title: t.title, cwd: '/demo/telemetry' }, asking.from - 12 * MINUTE, asking.from)
  const asked = { session, kind: 'approval', ...MIGRATE } as const
  const answer = {
    request: '0000a11e',
    waitedMs: asking.to - asking.from,
    outcome: 'allowed',
    via: 'channel:phone',
  } as const
  return [
    { type: 'wait-start', at: asking.from, wait: 'night', ...asked },
    { type: 'answer', at: asking.to, ...asked, ...answer },
    { type: 'wait-end', at: asking.to, session, wait: 'night' },
    ...agent.step(end - MINUTE),
    todos(session, end - 1, t.todos, 3),
    changes(session, end - 1, MIGRATION_FILES, t.commits, 4),
    { type: 'message', at: end - 1, session, text: t.closing },
    ...agent.finish(end),
  ]
}

export const nightEvents = (story: Story, work: Work, call: number, language: Language): PluginEvent[] => [
  ...docking(story, work, call, language),
  ...migration(story, work, language),
]

export const nightStop = ({ night }: Story): StopAttempt => ({
  type: 'stop-attempt',
  at: night.flat.from,
  device: 'rover',
  session: 'docking',
  cause: 'check',
  check: 'rover-battery',
  reading: FLAT_BATTERY,
  attempt: 1,
  durationMs: 40,
  error: null,
  stopped: true,
})
