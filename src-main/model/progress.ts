/** How a session's work is going, and how an event changes that. */
import type { ContextUse, EndingFacts, SessionEnding, SessionProgress, TodoProgress } from '#shared/api/progress'
import type { EventOf } from '#shared/wire/events'
import { endingOf, isFailingAfter, refusalAfter } from './ending'
import type { Refusal } from './ending'
import type { ActivityEvent } from './records'

/** Every field is optional, since a record may be older than any of them. */
export interface Progress {
  todos?: TodoProgress
  context?: ContextUse
  lastMessage?: string
  ended?: EndingFacts & { ending: SessionEnding }
  /** The time of the latest ending that the person has seen. */
  seen?: number
  /** What the present turn has shown so far. */
  turn?: { spoke?: boolean; planned?: boolean; stuck?: boolean; failing?: boolean; refusal?: Refusal }
}

const MAY_BE_WOKEN: SessionEnding[] = ['finished', 'gaveUp', 'stuck']

function end(progress: Progress, { at, reason, error }: Pick<EventOf<'turn-end'>, 'at' | 'reason' | 'error'>) {
  const { todos, lastMessage = '', turn = {} } = progress
  const { spoke, planned, failing = false, stuck = false, refusal: held } = turn
  const refusal = held?.asked ? undefined : held
  const todosLeft = planned && todos ? Math.max(0, todos.total - todos.done) : 0
  const ending = endingOf(reason, { message: spoke ? lastMessage : '', refusal, todosLeft, failing, stuck })
  const cause = ending === 'gaveUp' ? refusal : undefined
  const refused = cause ? cause.summary || cause.tool : null
  progress.ended = { ending, at, refused, check: cause?.check ?? null, error: error?.message ?? null, todosLeft }
  if (stuck) progress.ended.stuck = true
  progress.turn = undefined
}

/** A subagent's refusals count for those above it too, so this is also called for them. */
export function noteRefusals(progress: Progress, event: ActivityEvent): void {
  if (event.type !== 'call' && event.type !== 'rule-hit') return
  const refusal = refusalAfter(progress.turn?.refusal, event)
  if (refusal !== progress.turn?.refusal) progress.turn = { ...progress.turn, refusal }
}

export function applyToProgress(progress: Progress, event: ActivityEvent): void {
  const { todos, context } = progress
  switch (event.type) {
    case 'turn-start':
      progress.ended = undefined
      // A list with work left may be taken up again, as after a pause for a background job.
      progress.todos = todos && todos.done < todos.total ? { ...todos, current: null } : undefined
      return
    case 'turn-end':
      // DSH closes a turn that an earlier process left open, whose ending is known already.
      return event.reason === 'interrupted' ? undefined : end(progress, event)
    // It comes just after the turn's end. Should the wake be called off, the turn ended as it first seemed to.
    case 'wake-due':
    case 'session-end': {
      const { ended } = progress
      const checks = event.type === 'wake-due' && event.checks.length > 0 ? event.checks : undefined
      if (ended && MAY_BE_WOKEN.includes(ended.ending)) progress.ended = { ...ended, awaits: checks }
      return
    }
    case 'session-lost':
      return end(progress, { at: event.at, reason: 'error' })
    case 'todos': {
      const { done, total, current = null } = event
      const since = todos?.current === current ? todos.since : event.at
      progress.todos = total ? { done, total, current, since } : undefined
      const { refusal, failing } = progress.turn ?? {}
      const isAllDone = total > 0 && done === total
      const isMadeUpFor = refusal && !refusal.check && isAllDone
      progress.turn = {
        ...progress.turn,
        planned: true,
        failing: failing && !isAllDone,
        refusal: isMadeUpFor ? { ...refusal, workedOn: true } : refusal,
      }
      return
    }
    case 'verdict':
      if (event.verdict === 'stuck') progress.turn = { ...progress.turn, stuck: event.active }
      return
    case 'message':
      progress.lastMessage = event.text
      progress.turn = { ...progress.turn, spoke: true }
      return
    case 'usage':
      if (!event.context) return
      progress.context = { compactions: 0, ...context, used: event.context.used, window: event.context.window ?? null }
      return
    case 'compaction': {
      const { used = 0, window = null, compactions = 0 } = context ?? {}
      progress.context = { used: event.used ?? used, window, compactions: compactions + 1 }
      return
    }
    case 'call': {
      const wasFailing = progress.turn?.failing ?? false
      if (isFailingAfter(wasFailing, event) !== wasFailing) progress.turn = { ...progress.turn, failing: !wasFailing }
      return noteRefusals(progress, event)
    }
    default:
      noteRefusals(progress, event)
  }
}

type Ended = NonNullable<Progress['ended']>

export const asTold = (ended: Ended): Ended => (ended.awaits ? { ...ended, ending: 'waiting' } : ended)

/** `awaitsPerson` is false for a subagent, and for a session that will go on by itself. */
export function progressView(
  { todos, context, lastMessage, ended, seen }: Progress,
  awaitsPerson: boolean,
): Omit<SessionProgress, 'changes'> {
  const { ending = null, ...facts } = ended ? asTold(ended) : {}
  return {
    todos: todos ?? null,
    context: context ?? null,
    lastMessage: lastMessage ?? null,
    // Whoever stopped it knows.
    yourTurn: awaitsPerson && ended !== undefined && ending !== 'stopped' && ended.at !== seen,
    ending,
    endingFacts: ended ? (facts as EndingFacts) : null,
  }
}
