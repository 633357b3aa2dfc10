import type { SessionView } from '#shared/api/activity'
import type { CheckView } from '#shared/api/checks'
import type { PluginEvent } from '#shared/wire/events'
import { onAgentEvent, onSessionLost } from './agent-causes'
import { findStalls, reviewAgents } from './agent-watch'
import { noteWhileAway, watchForReturn } from './away'
import { reviewBudgets } from './budgets'
import { onCheckChange, onCheckRemoved, onCheckResult, reviewChecks } from './check-causes'
import { forgetStreaks } from './check-runs'
import { forgetAudience, onAttempt, planSends } from './delivery'
import type { Attempt } from '../../channels/courier'
import type { Send } from './delivery'
import { onProblems } from './file-causes'
import { age, noteTrouble } from './lifecycle'
import { channelAudience, TOAST } from './routing'
import { MINUTE, SECOND } from './state'
import type { Alert, AlertState } from './state'
import { beginStep, touch } from './step'
import type { Effects, Step, World } from './step'

/** After a wake, the time that the network gets to come back before a failure counts. */
const WAKE_GRACE = MINUTE
/** After a start, the time that plugins get to reconnect and workspaces to be found again. */
const REVIEW_DELAY = 30 * SECOND

export type Input =
  | { type: 'start' | 'problems' }
  | { type: 'result' | 'change'; check: CheckView }
  | { type: 'removed'; key: string }
  | { type: 'events'; events: PluginEvent[] }
  | { type: 'lost'; session: SessionView; at: number }
  | { type: 'wake'; from: number; to: number }
  | { type: 'settings'; editedChannels: string[] }
  | { type: 'attempt'; send: Send; attempt: Attempt }
  | { type: 'paused'; group: string; outcome: NonNullable<Alert['pause']> }

/** Takes one piece of news. Like `plan`, it does no I/O and reads no clock: the same calls give the same state. */
export function apply(state: AlertState, world: World, input: Input, now: number): Effects {
  if (input.type === 'wake') state.wall = Math.min(now, state.wall + input.to - input.from)
  if (input.type === 'start') state.wall = now
  const step = beginStep(state, world, now)
  switch (input.type) {
    case 'start':
      onStart(step)
      break
    case 'result':
      onCheckResult(step, input.check)
      break
    case 'change':
      onCheckChange(step, input.check)
      break
    case 'removed':
      onCheckRemoved(step, input.key)
      break
    case 'problems':
      onProblems(step)
      if (state.reviewAt === null) reviewChecks(step)
      break
    case 'events':
      for (const event of input.events) onAgentEvent(step, event)
      break
    case 'lost':
      onSessionLost(step, input.session, input.at)
      break
    case 'wake':
      onWake(step, input.to - input.from)
      break
    case 'settings':
      for (const id of input.editedChannels) forgetAudience(step, channelAudience(id))
      onProblems(step)
      reviewBudgets(step)
      findStalls(step)
      step.effects.replan = true
      break
    case 'attempt':
      onAttempt(step, input.send, input.attempt)
      break
    case 'paused': {
      const alert = state.open[input.group]
      if (alert) touch(step, Object.assign(alert, { pause: input.outcome }))
    }
  }
  noteWhileAway(step, [...step.effects.touched])
  return step.effects
}

function onStart(step: Step): void {
  const { state, world, steady } = step
  Object.assign(state, { startedAt: step.now, wokeAt: steady, reviewAt: steady + REVIEW_DELAY })
  forgetStreaks(step)
  const channels = world.channels().map(({ id, enabled }) => enabled && channelAudience(id))
  for (const [name, health] of Object.entries(state.audiences)) {
    if (name === TOAST || channels.includes(name)) health.nextAt = steady
    else forgetAudience(step, name)
  }
  for (const check of world.checks()) onCheckChange(step, check)
  onProblems(step)
  step.effects.replan = true
}

function onWake(step: Step, sleptMs: number): void {
  const { state, steady } = step
  // A process that was only starved for a few seconds has lost no network.
  const graceUntil = steady + Math.min(WAKE_GRACE, sleptMs)
  Object.assign(state, { wokeAt: steady, graceUntil })
  step.effects.replan = true
  for (const waiting of Object.values(state.pending)) {
    if (waiting.cause.facts.kind === 'stale') waiting.dueAt += graceUntil - steady
  }
  if (sleptMs < WAKE_GRACE) return
  forgetStreaks(step)
  noteTrouble(step, 'wake', { type: 'slept' })
}

export interface Plan {
  effects: Effects
  sends: Send[]
  /** How many notices each audience is owed. */
  queued: Map<string, number>
  /** How long until `plan` has more to do, with no news. Infinity at rest. */
  waitMs: number
}

/** Does what is due and says what to send. Report each send as an `attempt`, and name its audience `busy` till then. */
export function plan(state: AlertState, world: World, now: number, busy: ReadonlySet<string>): Plan {
  const step = beginStep(state, world, now)
  const until = (at: number | null) => (at === null ? Infinity : at - step.steady)
  if (until(state.reviewAt) <= 0) {
    state.reviewAt = null
    reviewChecks(step)
    reviewAgents(step)
  }
  if (until(state.stallCheckAt) <= 0) findStalls(step)
  const aging = age(step)
  noteWhileAway(step, [...step.effects.touched])

  const presence = world.presence()
  const returning = watchForReturn(step, presence)
  const { sends, queued, wait } = planSends(step, presence, busy)
  const waitMs = Math.min(aging, returning, wait, until(state.reviewAt), until(state.stallCheckAt))
  return { effects: step.effects, sends, queued, waitMs }
}
