/** What is known of each DSH process and session, and how an event changes it. */
import type { RunningCall, SessionStatus, SessionView, Spending } from '#shared/api/activity'
import type { SessionProgress } from '#shared/api/progress'
import { noOutcomes } from '#shared/outcome'
import type { EventOf, InstanceInfo, PluginEvent } from '#shared/wire/events'
import { applyToHolds, checkWaitOf, NO_HOLDS } from './holds'
import type { HoldRecord } from './holds'
import { applyToProgress, progressView } from './progress'
import type { Progress } from './progress'
import type { OpenWaits } from './spells'

const MAX_OPEN_CALLS = 1000
const MAX_WAITS = 50

type SessionLost = { type: 'session-lost'; at: number; session: string }
export type ActivityEvent = PluginEvent | SessionLost

export type OpenCall = RunningCall & { session: string | null }

export interface InstanceRecord {
  info: InstanceInfo
  /** Its mark: the number of its last event. */
  through: number
  gone: boolean
  /** It has no spool file, so it has not shown that it is outside the sandbox. */
  unproven?: boolean
  calls: Map<number, OpenCall>
  problems: { settings?: string[]; rules?: string[] }
  load?: EventOf<'process'>
}

/** As JSON can hold it. */
export type PackedInstance = Omit<InstanceRecord, 'calls'> & { calls: [number, OpenCall][] }

export const packInstance = (instance: InstanceRecord): PackedInstance => ({ ...instance, calls: [...instance.calls] })

/** What a view needs beside the session's own record. */
type Surroundings = Pick<SessionView, 'inFlight' | 'delegate' | 'outcomes' | 'changes'>

export interface SessionRecord
  extends
    HoldRecord,
    Omit<
      SessionView,
      | keyof SessionProgress
      | keyof Surroundings
      | 'status'
      | 'waiting'
      | 'waitingFor'
      | 'stopped'
      | 'pausedBy'
      | 'stuckOn'
      | 'tokens'
      | 'cost'
    > {
  /** Its own, without its subagents'. */
  outcomes: SessionView['outcomes']
  progress?: Progress
  openWaits?: OpenWaits
  /** The call of its latest verdict of being stuck. */
  stuckOn?: string
  /** The instance that runs it, or last ran it. */
  instance: string
  closed: 'ended' | 'lost' | null
  paused: boolean
  waits: (NonNullable<SessionView['waiting']> & { id: string })[]
  /** When its plugin last cancelled a request. One that unloads does so with all, and leaves their waits open. */
  cancelledAt?: number
}

export const newInstance = (info: InstanceInfo): InstanceRecord => ({
  info,
  through: 0,
  gone: false,
  calls: new Map(),
  problems: {},
})

export const newSession = (id: string, instance: string, at: number): SessionRecord => ({
  id,
  instance,
  title: null,
  cwd: '',
  model: null,
  sandboxMode: null,
  parent: null,
  subagent: false,
  startedAt: at,
  lastActiveAt: at,
  turnStartedAt: null,
  closed: null,
  paused: false,
  waits: [],
  outcomes: noOutcomes(),
  control: null,
})

export const sessionIdOf = (event: ActivityEvent): string | undefined =>
  'session' in event ? event.session : undefined

export function applyToInstance(instance: InstanceRecord, event: ActivityEvent): void {
  const { calls, problems } = instance
  if (event.type === 'call' || event.type === 'call-delegated') calls.delete(event.call)
  else if (event.type === 'process') instance.load = event
  else if (event.type === 'problems') problems[event.source] = event.messages
  else if (event.type === 'call-start' && calls.size < MAX_OPEN_CALLS) {
    const { session = null, tool, summary, at, deadlineMs, job, description } = event
    calls.set(event.call, { session, tool, summary, startedAt: at, deadlineMs, job, description })
  }
}

function close(session: SessionRecord, closed: SessionRecord['closed']) {
  Object.assign(session, NO_HOLDS, { closed, turnStartedAt: null, paused: false, waits: [] })
}

function applyFromOwner(session: SessionRecord, event: ActivityEvent) {
  applyToHolds(session, event)
  applyToProgress((session.progress ??= {}), event)
  switch (event.type) {
    case 'session':
      session.cwd = event.cwd
      session.title = event.title ?? session.title
      session.model = event.model ?? session.model
      session.sandboxMode = event.sandboxMode ?? session.sandboxMode
      session.parent = event.parent ?? null
      session.subagent = event.subagent
      session.closed = null
      break
    case 'turn-start':
      session.turnStartedAt = event.at
      session.closed = null
      break
    case 'turn-end':
      session.turnStartedAt = null
      session.waits = []
      break
    case 'wait-start': {
      const { wait: id, kind, tool, summary, at: since } = event
      if (session.waits.length < MAX_WAITS) session.waits.push({ id, kind, tool, summary, since })
      break
    }
    case 'wait-end':
      session.waits = session.waits.filter(({ id }) => id !== event.wait)
      break
    case 'answer':
      if (event.outcome === 'cancelled') session.cancelledAt = event.at
      break
    case 'hold':
      session.paused = event.paused
      break
    case 'verdict':
      if (event.verdict === 'stuck' && event.active) session.stuckOn = `${event.tool} ${event.summary}`.trim()
      break
    case 'control':
      session.control = event.state
      break
    case 'session-end':
      return close(session, 'ended')
    case 'session-lost':
      return close(session, 'lost')
  }
  session.lastActiveAt = event.at
}

/** A resumed session moves to its new instance. Late events of the old one still count, but change nothing else. */
export function applyToSession(session: SessionRecord, instance: string, event: ActivityEvent): void {
  if (event.type === 'call') session.outcomes[event.outcome]++
  session.startedAt = Math.min(session.startedAt, event.at)
  const resumed = event.type === 'session' && (session.closed || event.at >= session.lastActiveAt)
  if (session.instance !== instance && resumed) {
    close(session, null)
    session.instance = instance
  }
  if (session.instance === instance) applyFromOwner(session, event)
}

/** What the end of a DSH process means for the calls, requests and sessions that it left open. */
export function closingEvents(
  instance: InstanceRecord,
  sessions: Iterable<SessionRecord>,
  at: number,
): ActivityEvent[] {
  const events: ActivityEvent[] = Array.from(instance.calls, ([call, { session, tool, summary }]) => {
    const end = { outcome: 'cancelled', code: 'dsh-gone', bytesIn: 0, bytesOut: 0 } as const
    return { type: 'call', at, session: session ?? undefined, call, tool, summary, ...end }
  })
  for (const { id: session, instance: owner, closed, turnStartedAt, waits, cancelledAt = 0 } of sessions) {
    if (owner !== instance.info.id || closed) continue
    for (const { id, since, ...subject } of waits.filter((wait) => wait.since > cancelledAt)) {
      const end = { outcome: 'cancelled', waitedMs: Math.max(0, at - since) } as const
      // The request's own id never came as an event, so its wait stands for it.
      events.push({ type: 'answer', at, session, request: `${owner} ${id}`, ...subject, ...end })
    }
    events.push({ type: turnStartedAt === null ? 'session-end' : 'session-lost', at, session })
  }
  return events
}

/** An event from before the last reset is left out of the totals, unless the clock has since been set back past it. */
export const countsAfterReset = (at: number, resetAt: number | null, now: number): boolean =>
  resetAt === null || at >= resetAt || resetAt > now

export function statusOf(session: SessionRecord, hasBusySubagent = false): SessionStatus {
  const { closed, waits, paused, pausePending, checkWaits, turnStartedAt } = session
  if (closed) return closed
  if (waits.length) return 'waiting'
  if (paused) return pausePending ? 'pausing' : 'paused'
  if (checkWaits?.length) return 'waitingForCheck'
  return turnStartedAt === null && !hasBusySubagent ? 'idle' : 'running'
}

export function viewOf(
  session: SessionRecord,
  { tokens, cost }: Spending,
  { inFlight, delegate, outcomes, changes }: Surroundings,
): SessionView {
  const [wait] = session.waits
  const inTurn = statusOf(session, delegate !== null)
  const status = inTurn === 'idle' && inFlight.some(({ job }) => job) ? 'background' : inTurn
  const waitingFor = session.closed ? null : checkWaitOf(session)
  return {
    id: session.id,
    title: session.title,
    cwd: session.cwd,
    model: session.model,
    sandboxMode: session.sandboxMode,
    parent: session.parent,
    subagent: session.subagent,
    status,
    startedAt: session.startedAt,
    lastActiveAt: session.lastActiveAt,
    turnStartedAt: session.turnStartedAt,
    waiting: wait ? { kind: wait.kind, tool: wait.tool, summary: wait.summary, since: wait.since } : null,
    waitingFor,
    stopped: session.stopped === true,
    pausedBy: session.pausedBy ?? null,
    stuckOn: (session.control?.stuck && session.stuckOn) || null,
    inFlight,
    delegate,
    outcomes,
    tokens,
    cost,
    control: session.control,
    ...progressView(session.progress ?? {}, !session.subagent && !delegate && !waitingFor),
    changes,
  }
}
