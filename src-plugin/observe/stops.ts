import { createSignal } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { attempt, contained } from '../contain'
import { EVERY_CALL } from '../host'
import type { HostAgent, HostContext, HostMessage, HostStep, StepDecision } from '../host'
import type { Link } from '../services'
import { isFromPerson, pendingOf, restoreInput } from './inbox'
import { killJobs } from './kill-jobs'
import type { Sessions, TrackedSession } from './sessions'

const STOPPED = 'Stopped from Belfry'
const HOLDING = 'holding a stopped agent'
const MAX_JOBS_NAMED = 20

interface Needs {
  host(): HostContext
  link: Pick<Link, 'report'>
  sessions: Sessions
}

export type Stops = ReturnType<typeof trackStops>

/**
 * Ends a session's work and keeps it ended. DSH wakes a session for a subagent that has ended, a job, a goal or a
 * reminder, so each of its steps is refused until a person prompts it.
 */
export function trackStops({ host, link, sessions }: Needs) {
  /** With the ids of the messages from before the stop, which do not lift it. */
  const stopped = new Map<TrackedSession, Set<string>>()
  const killed = new WeakMap<HostAgent, string[]>()
  const began = createSignal<TrackedSession>()
  let unhook: Dispose | undefined

  const agentsOf = (root: TrackedSession) => sessions.familyOf(root).flatMap(({ agent }) => agent ?? [])
  const stopsOf = (session: TrackedSession) =>
    stopped.size === 0 ? [] : sessions.lineOf(session).flatMap((member) => stopped.get(member) ?? [])

  function forget(...members: TrackedSession[]) {
    for (const member of members) stopped.delete(member)
    if (stopped.size > 0) return
    unhook?.()
    unhook = undefined
  }

  const lift = (session: TrackedSession) => forget(...sessions.lineOf(session), ...sessions.familyOf(session))

  /** Whether the session is still stopped. A person's new message, taken for a step or in its inbox, lifts the stop. */
  function holds(session: TrackedSession, taken: HostMessage[] = []): boolean {
    const stops = stopsOf(session)
    const { agent } = session
    if (stops.length === 0 || !agent) return false
    const isNew = (message: HostMessage) => stops.every((earlier) => !earlier.has(message.id))
    if (![...taken, ...pendingOf(agent)].some((message) => isFromPerson(agent, message) && isNew(message))) return true
    lift(session)
    return false
  }

  async function refuseStep(step: HostStep, next: () => Promise<StepDecision>): Promise<StepDecision> {
    const session = attempt(HOLDING, () => sessions.track(step.agent.session, step.agent))
    if (!session || !attempt(HOLDING, () => holds(session, step.messages))) return next()
    restoreInput(step)
    return { kind: 'reject' }
  }

  /** Cancels the turns of the session and its subagents, and lets no other begin. */
  function cancel(root: TrackedSession, reason: string) {
    const earlier = new Set<string>()
    stopped.set(root, earlier)
    // A hook on DSH's root stays in place while the plugin is being reloaded.
    unhook ??= attempt(HOLDING, () => (host().root ?? host()).on('agent/pre-step', refuseStep, EVERY_CALL))
    // Node's fetch adds a stack to what it is aborted with. DSH then refuses to log that cause, and the turn never ends.
    const cause = Object.freeze({ kind: 'hook', reason } as const)
    for (const agent of agentsOf(root).reverse()) {
      attempt('stopping an agent', () => agent.cancel(cause, { keepInbox: true }))
      for (const { id } of pendingOf(agent)) earlier.add(id)
    }
    began.emit(root)
  }

  const killAll = (root: TrackedSession) =>
    agentsOf(root).map((agent) => {
      const { ids, ended } = killJobs(host, agent, STOPPED)
      killed.set(agent, [...new Set([...(killed.get(agent) ?? []), ...ids])].slice(-MAX_JOBS_NAMED))
      return ended
    })

  const turnsEnded = (root: TrackedSession) =>
    new Promise<void>((resolve) => {
      if (!sessions.isRunning(root)) return resolve()
      const stopListening = sessions.onTurnEnd(() => {
        if (sessions.isRunning(root)) return
        stopListening()
        resolve()
      })
    })

  return {
    holds,
    cancel,
    lift,
    forget,
    onBegin: began.on,
    /** A person's stop. Resolves when every turn and job has ended. */
    async stop(root: TrackedSession): Promise<void> {
      link.report({ type: 'stop', at: Date.now(), session: root.id })
      cancel(root, STOPPED)
      const ending = killAll(root)
      await turnsEnded(root)
      // A call that was being cancelled may have started one more.
      await Promise.all([...ending, ...(stopped.has(root) ? killAll(root) : [])])
    },
    /** For a step that was cancelled while it was being prepared. */
    keepInput: contained(HOLDING, (session: TrackedSession, step: HostStep) => {
      const stops = stopsOf(session)
      for (const earlier of stops) for (const { id } of step.messages) earlier.add(id)
      if (stops.length > 0) restoreInput(step)
    }),
    /** The jobs that a stop killed, once. */
    takeKilled(agent: HostAgent): string[] {
      const ids = killed.get(agent) ?? []
      killed.delete(agent)
      return ids
    },
  }
}
