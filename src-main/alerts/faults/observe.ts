import type { SessionView } from '#shared/api/activity'
import type { CheckView } from '#shared/api/checks'
import { MINUTE, SECOND } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { Pause } from '../fault'
import type { Moment } from '../moment'
import { forgetEndedTurns, noteAgentEvent, noteSessionLost } from './agent-events'
import type { PauseRequest } from './agent-events'
import { noteHoldAnswer } from './budget-holds'
import type { HoldCommand } from './budget-holds'
import { forgetCalmChecks, forgetMissingChecks, noteChange, noteRun, withdrawCheck } from './check-runs'
import { noteTrouble, slot } from './memory'
import type { Memory } from './memory'
import { hasExpired, recover, report } from './reported'
import { isAgentRunning, isLate } from './sessions'
import { fileFault, isRepeat } from './set-up'

/** After a wake, the time that the network gets to come back. */
const WAKE_GRACE = MINUTE
/** After a start, the time that plugins get to reconnect and workspaces to be found again. */
const REVIEW_DELAY = 30 * SECOND

export type Input =
  | { type: 'start' | 'settings' | 'problems' }
  | { type: 'result' | 'change'; check: CheckView }
  | { type: 'removed'; key: string }
  | { type: 'renamed'; from: string; to: string }
  | { type: 'events'; events: PluginEvent[] }
  | { type: 'lost'; session: SessionView; at: number }
  | { type: 'wake'; sleptMs: number }
  | { type: 'paused'; fault: string; pause: Pause }
  | { type: 'held'; command: HoldCommand; error?: string }

export interface Observed {
  /** False for what most input is: a healthy check that is still healthy. `lasting`: it should outlast a crash too. */
  matters: boolean | 'lasting'
  pauses?: PauseRequest[]
}

function notePause(memory: Memory, key: string, pause: Pause): void {
  const fault = memory.reported[key]
  if (fault) memory.reported[key] = { ...fault, pause }
}

function noteEvents(memory: Memory, moment: Moment, events: PluginEvent[]): Observed {
  const pauses = events.flatMap((event) => {
    if (event.type !== 'problems') return noteAgentEvent(memory, moment, event)
    if (event.source !== 'rules' || isLate(memory, moment, event.at)) return []
    const fault = fileFault(null, event.messages)
    if (event.messages.length) report(memory, moment, fault)
    else recover(memory, [fault])
    return []
  })
  for (const { fault } of pauses) notePause(memory, fault, { state: 'asked' })
  // What a person has resumed must not be paused again after a crash.
  const matters = events.some(({ type }) => type === 'hold') ? 'lasting' : events.some(({ type }) => type !== 'process')
  return { matters, pauses }
}

/** Adds one piece of news to the memory. Nothing is decided here. */
export function observe(memory: Memory, input: Input, moment: Moment): Observed {
  const { now, steady } = moment
  switch (input.type) {
    case 'result': {
      const sensors = () => memory.sensors[slot(input.check.key)]?.length
      const known = sensors()
      const matters = noteRun(memory, moment, input.check)
      return { matters: sensors() === known ? matters : 'lasting' }
    }
    case 'change':
      return { matters: noteChange(memory, moment, input.check) }
    case 'events':
      return noteEvents(memory, moment, input.events)
    case 'removed':
      withdrawCheck(memory, input.key)
      delete memory.sensors[slot(input.key)]
      break
    case 'lost':
      noteSessionLost(memory, moment, input.session, input.at)
      break
    case 'paused':
      notePause(memory, input.fault, input.pause)
      break
    case 'held':
      noteHoldAnswer(memory, input.command, input.error)
      break
    case 'start':
      Object.assign(memory, { startedAt: now, wokeAt: steady, reviewAt: steady + REVIEW_DELAY })
      for (const check of moment.world.checks()) noteChange(memory, moment, check)
      break
    case 'wake':
      // A process that was only starved for a few seconds has lost no network.
      Object.assign(memory, { wokeAt: steady, graceUntil: steady + Math.min(WAKE_GRACE, input.sleptMs) })
      if (input.sleptMs >= WAKE_GRACE) noteTrouble(memory, now, 'wake', { type: 'slept' })
      break
    case 'settings':
    case 'renamed':
      return { matters: 'lasting' }
    case 'problems':
  }
  return { matters: true }
}

/** After a decision: forgets what it has dealt with, and what time has made pointless. */
export function tidy(memory: Memory, moment: Moment): void {
  const { now, steady, world } = moment
  memory.withdrawn = {}
  recover(
    memory,
    Object.values(memory.reported).filter((fault) => hasExpired(fault, now) || isRepeat(fault, moment)),
  )
  forgetCalmChecks(memory, steady)
  if (isAgentRunning(world)) memory.agentRanAt = steady
  if (memory.reviewAt === null || steady < memory.reviewAt) return
  forgetEndedTurns(memory, moment)
  // A broken file may only be hiding its checks.
  if (world.problems().length) memory.reviewAt = steady + REVIEW_DELAY
  else {
    forgetMissingChecks(memory, world.checks())
    memory.reviewAt = null
  }
}
