import type { SessionView } from '#shared/api/activity'
import { isUnderWay } from '#shared/session-state'
import { MINUTE, SECOND } from '#shared/time'
import { rootOf } from '../../model/tree'
import type { Standing } from '../alert'
import type { AgentFacts, Fault } from '../fault'
import type { Moment, World } from '../moment'
import { slot } from './memory'
import type { Call, Memory } from './memory'

/** An approval that a policy answers is over long before this. */
const WAIT_DELAY = SECOND
const LATE = MINUTE
/** Time for the rest of a backlog to arrive and say whether it is over. */
const LATE_DELAY = 3 * SECOND
/** DSH ends a call at its deadline, and needs a moment to say so. */
const DEADLINE_SLACK = MINUTE

const isWorking = ({ status, waitingFor }: SessionView) => isUnderWay(status) || status === 'waiting' || !!waitingFor
export const isAgentRunning = (world: World): boolean => world.sessions().some(isWorking)
/** An agent that waits for a device will not mend it, so the person is needed. */
export const isAwaitingChecks = (world: World): boolean => world.sessions().some(({ waitingFor }) => waitingFor)

export const isGone = (session: SessionView | undefined): boolean =>
  session === undefined || session.status === 'ended' || session.status === 'lost'

/** An event from while Belfry was closed or out of reach. */
export const isLate = ({ startedAt }: Memory, { now }: Moment, at: number): boolean => at < startedAt || now - at > LATE
export const lateDelay = (memory: Memory, moment: Moment, at: number): number =>
  isLate(memory, moment, at) ? LATE_DELAY : 0

export function agentFacts(world: World, session: SessionView, call?: Call): AgentFacts {
  const { id, title, cwd } = rootOf(session, world.session)
  return {
    session: id,
    title,
    cwd,
    project: world.projectName(cwd),
    call: call && [call.tool, call.summary].filter(Boolean).join(': '),
  }
}

export const waitKey = ({ id, waiting }: SessionView): string => `waiting:${id}:${waiting?.since}`

function waitOf(memory: Memory, standing: Standing, moment: Moment, session: SessionView): Fault[] {
  if (!session.waiting) return []
  const agent = agentFacts(moment.world, session, session.waiting)
  // A wait keeps its request while that ends, and while its plugin connects again.
  const known = standing.get(waitKey(session))?.fault.facts
  const request = (known?.kind === 'waiting' ? known.request : undefined) ?? moment.world.requestIn(session.id)
  return [
    {
      key: waitKey(session),
      topic: `waiting:${agent.session}`,
      severity: 'warning',
      facts: { kind: 'waiting', agent, wants: session.waiting.kind, request },
      source: session.id,
      delayMs: Math.max(WAIT_DELAY, lateDelay(memory, moment, session.waiting.since)),
    },
  ]
}

/** A wait that is over, with who answered it and how. */
export function withAnswer(fault: Fault, { world }: Moment): Fault {
  const { facts, source = '' } = fault
  if (facts.kind !== 'waiting' || !facts.request) return fault
  return { ...fault, facts: { ...facts, answered: world.answerTo(source, facts.request) } }
}

/** A whole tree of sessions has been silent, with no call or wait inside its deadline. */
function stallOf(memory: Memory, moment: Moment, root: SessionView, tree: SessionView[], standing?: Fault): Fault[] {
  const { now, steady, settings, world } = moment
  if (!isUnderWay(root.status) || tree.some(({ status }) => status === 'waiting' || status === 'paused')) return []
  if (tree.some(({ waitingFor }) => waitingFor?.until && now < waitingFor.until + DEADLINE_SLACK)) return []
  const calls = tree.flatMap(({ inFlight }) => inFlight).filter(({ job }) => !job)
  if (calls.some(({ startedAt, deadlineMs }) => deadlineMs && now < startedAt + deadlineMs + DEADLINE_SLACK)) return []
  // Time asleep or closed brings no stall nearer, and ends none.
  const awakeMs = standing ? Infinity : steady - memory.wokeAt
  const silentMs = Math.min(awakeMs, ...tree.map(({ lastActiveAt }) => now - lastActiveAt))
  if (silentMs < settings.stalledAfterMinutes * MINUTE) return []
  const agent = agentFacts(world, root, calls.at(-1) ?? memory.turns[slot(root.id)]?.call)
  const facts = { kind: 'stalled', agent, silentMs } as const
  const [key, topic] = [`stalled:${root.id}:`, `stalled:${root.cwd}:`]
  return [standing ?? { key, topic, severity: 'warning', facts, source: root.id }]
}

/** What the sessions themselves show, so that no missed event can hide it. */
export function sessionFaults(memory: Memory, standing: Standing, moment: Moment): Fault[] {
  const { world } = moment
  const sessions = world.sessions().filter((session) => !isGone(session))
  const trees = new Map<SessionView, SessionView[]>()
  for (const session of sessions) {
    const root = rootOf(session, world.session)
    trees.set(root, [...(trees.get(root) ?? []), session])
  }
  return [
    ...sessions.flatMap((session) => waitOf(memory, standing, moment, session)),
    ...[...trees].flatMap(([root, tree]) =>
      stallOf(memory, moment, root, tree, standing.get(`stalled:${root.id}:`)?.fault),
    ),
  ]
}
