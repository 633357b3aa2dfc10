import type { ControlState } from '#shared/wire/control-events'
import type { EventOf, PluginEvent, SandboxMode } from '#shared/wire/events'
import { simulateGauges } from './gauges'

type Ending = Pick<EventOf<'call'>, 'outcome' | 'code' | 'error' | 'latencyMs'>

interface Work {
  tool: string
  summary: string
  typicalMs: number
  sometimes?: Ending
}

const WORK: Work[] = [
  { tool: 'read', summary: 'src/odometry/encoder.cpp', typicalMs: 6 },
  { tool: 'read', summary: 'config/wheels.yaml', typicalMs: 4, sometimes: { outcome: 'failed', code: 'FS_NOT_FOUND' } },
  { tool: 'grep', summary: 'ticks_per_rev in src', typicalMs: 35 },
  { tool: 'glob', summary: '**/*.launch.py', typicalMs: 20 },
  {
    tool: 'edit',
    summary: 'src/odometry/filter.cpp',
    typicalMs: 9,
    sometimes: { outcome: 'failed', code: 'FS_NOT_OBSERVED' },
  },
  {
    tool: 'write',
    summary: 'notes/drift.md',
    typicalMs: 7,
    sometimes: { outcome: 'blocked', code: 'FS_SANDBOX_DENIED' },
  },
  { tool: 'bash', summary: 'git diff --stat', typicalMs: 45 },
  { tool: 'bash', summary: 'colcon build --packages-select odometry', typicalMs: 1600 },
  {
    tool: 'bash',
    summary: 'pytest test/test_drift.py -q',
    typicalMs: 900,
    sometimes: {
      outcome: 'failed',
      code: 'exit 1',
      error: 'FAILED test/test_drift.py::test_square - drift 0.41 m exceeds 0.25 m · 1 failed, 11 passed',
    },
  },
]

const ON_THE_ROVER: Work = { tool: 'bash', summary: 'ssh rover ros2 topic hz /odom', typicalMs: 600 }
const NO_ROUTE: Ending = { outcome: 'failed', code: 'exit 255', error: 'ssh: connect to host rover: No route to host' }
const HUNG: Ending = { outcome: 'timedOut', code: 'timeout', latencyMs: 5000 }

const FLASHING = { tool: 'bash', summary: 'make flash PORT=/dev/ttyUSB0' }
const PORT_BUSY: Ending = {
  outcome: 'failed',
  code: 'exit 2',
  error: '/dev/ttyUSB0: Device or resource busy',
  latencyMs: 800,
}

const WINDOW_TOKENS = 64_000

export interface AgentPlan {
  session: string
  title: string
  cwd: string
  model: string
  parent?: string
  sandboxMode?: SandboxMode
}

export interface SimulatedAgent {
  begin(at: number): PluginEvent[]
  /** One model request and its call. While the rover is down, it keeps trying the rover. */
  step(at: number, roverIsDown?: boolean): PluginEvent[]
  /** The same failing call, until it is stuck. */
  repeat(at: number): PluginEvent[]
  finish(at: number): PluginEvent[]
}

export function simulateAgent(plan: AgentPlan, nextCall: () => number, notice: string): SimulatedAgent {
  const { session, model } = plan
  const calls: EventOf<'call'>[] = []
  let state: ControlState | undefined
  let beganAt = 0

  function makeCall(at: number, roverIsDown: boolean): EventOf<'call'> {
    const work = (roverIsDown ? undefined : WORK[Math.floor(Math.random() * (WORK.length + 1))]) ?? ON_THE_ROVER
    const mishap = roverIsDown ? (Math.random() < 0.3 ? HUNG : NO_ROUTE) : Math.random() < 0.15 && work.sometimes
    const sizes = { bytesIn: 60 + work.summary.length, bytesOut: Math.round(4000 * Math.random() ** 2) }
    const ending = { outcome: 'ok', latencyMs: work.typicalMs * (0.6 + Math.random()), ...mishap } as const
    return { type: 'call', at, session, call: nextCall(), tool: work.tool, summary: work.summary, ...sizes, ...ending }
  }

  function steer(at: number, { tool, summary }: EventOf<'call'>): PluginEvent[] {
    const before = state
    state = simulateGauges(calls, before)
    const events: PluginEvent[] = [{ type: 'control', at, session, state }]
    if (before && before.gear !== state.gear)
      events.push({ type: 'gear', at, session, from: before.gear, to: state.gear })
    if (state.streak === 3) events.push({ type: 'notice', at, session, text: notice })
    if (before && before.struggling !== state.struggling) {
      events.push({ type: 'verdict', at, session, verdict: 'struggling', active: state.struggling, tool, summary })
    }
    return events
  }

  return {
    begin(at) {
      beganAt = at
      const facts = {
        sandboxMode: plan.sandboxMode ?? 'workspace-write',
        checksFile: 'runtime-checks.json',
        subagent: Boolean(plan.parent),
      }
      return [
        { type: 'session', at, ...plan, ...facts },
        { type: 'turn-start', at, session, turn: 1 },
      ]
    },
    step(at, roverIsDown = false) {
      const call = makeCall(at, roverIsDown)
      calls.push(call)
      const tokens = { input: 300 + call.bytesOut, cacheRead: 9000 + 150 * (calls.length % 200), cacheWrite: 0 }
      const output = Math.round(80 + 500 * Math.random())
      const context = { used: tokens.input + tokens.cacheRead + output, window: WINDOW_TOKENS }
      return [{ type: 'usage', at, session, model, ...tokens, output, context }, call, ...steer(at, call)]
    },
    repeat(from) {
      const events = [0, 1, 2, 3, 4].flatMap((attempt) => {
        const call = { ...makeCall(from + attempt * 3000, false), ...FLASHING, ...PORT_BUSY }
        calls.push(call)
        return [call, ...steer(call.at, call)]
      })
      const { at } = events.at(-1)!
      return [
        ...events,
        { type: 'control', at, session, state: { ...state!, stuck: true, health: 0 } },
        { type: 'verdict', at, session, verdict: 'stuck', active: true, ...FLASHING },
      ]
    },
    finish: (at) => [
      { type: 'turn-end', at, session, turn: 1, reason: 'completed', durationMs: at - beganAt },
      { type: 'session-end', at, session },
    ],
  }
}
