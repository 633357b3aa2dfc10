import type { SessionView } from '#shared/api/activity'
import { totalTokens } from '#shared/budgets'
import type { AlertKind } from '#shared/config/alerts'
import { isBusy } from '#shared/session-state'
import { SECOND } from '#shared/time'
import type { EventOf, PluginEvent } from '#shared/wire/events'
import { rootOf } from '../../model/tree'
import { agentOf } from '../fault'
import type { Facts, Fault } from '../fault'
import type { Moment } from '../moment'
import { noteRelease } from './budget-holds'
import { noteSpending, spentBy } from './budgets'
import { entryIn, noteTrouble, slot } from './memory'
import type { Memory } from './memory'
import { expire, EXPIRY, recover, report, reportedAs } from './reported'
import { agentFacts, isGone, isLate, lateDelay } from './sessions'

/** Lets a loop show itself as stuck, and a stop cancel its calls, before a lesser warning goes out. */
const WARNING_DELAY = 10 * SECOND
/** The news that a refused agent will be woken comes just after the end of its turn. */
const WAKE_NEWS_DELAY = 2 * SECOND
const LOSS_WINDOW = { calls: 20, least: 10 }
const MAX_TRACKED = 500

const DURING_TURN = ['struggling', 'loss'] as const
const UNTIL_NEXT_TURN = ['finished', 'error', 'stuck', 'died', 'interlock'] as const

/** An agent that should be held before its next step, and the fault that it is held for. */
export interface PauseRequest {
  session: string
  fault: string
}

/** What an event is about. */
interface Scene {
  memory: Memory
  moment: Moment
  session: SessionView
  root: SessionView
  at: number
}

const turnOf = ({ memory, session }: Scene) =>
  entryIn(memory.turns, slot(session.id), MAX_TRACKED, () => ({ losses: [] }))

const folderOf = ({ memory, root }: Scene) =>
  entryIn(memory.folders, slot(root.cwd), MAX_TRACKED, () => ({ workedAt: null, broken: false }))

const itsFaults = ({ memory, session }: Scene, kinds: readonly AlertKind[]) =>
  reportedAs(memory, kinds).filter(({ source }) => source === session.id)

const noteWork = (scene: Scene) => Object.assign(folderOf(scene), { workedAt: scene.moment.steady, broken: false })

/** Forgets the turn, and gives its last call. */
function closeTurn(scene: Scene) {
  const { call } = turnOf(scene)
  delete scene.memory.turns[slot(scene.session.id)]
  return call
}

/** Repeats of one `cause` in one folder share an alert. Returns the fault's key. */
function happen(scene: Scene, facts: Facts, { cause = '', delayMs = 0 } = {}): string {
  const { memory, moment, session, root, at } = scene
  const { kind } = facts
  const key = `${kind}:${session.id}:${cause}`
  if (moment.now - at > EXPIRY) return key
  const topic =
    kind === 'finished' ? `finished:${root.id}` : `${kind === 'struggling' ? 'stuck' : kind}:${root.cwd}:${cause}`
  const known = memory.reported[key]?.occurrence
  const breaksTurn = kind === 'error' || kind === 'died'
  const afterWork = breaksTurn && !folderOf(scene).broken
  if (breaksTurn) folderOf(scene).broken = true
  const goesOn = known && !breaksTurn && kind !== 'interlock'
  const occurrence = goesOn ? known : { serial: ++memory.occurrences, times: (known?.times ?? 0) + 1, afterWork }

  // The latest of the sessions that have gone speaks for them all.
  const earlier = reportedAs(memory, [kind]).filter((other) => other.topic === topic && other.key !== key)
  expire(
    memory,
    earlier.filter(({ source }) => isGone(moment.world.session(source ?? ''))),
  )
  const severity = kind === 'finished' ? 'info' : 'warning'
  const delay = Math.max(delayMs, lateDelay(memory, moment, at))
  return report(memory, moment, { key, topic, severity, facts, source: session.id, occurrence, delayMs: delay }).key
}

function onTurnStart({ memory, moment, session }: Scene): void {
  // Nobody can answer a session that has exited, so any new work in its folder counts as its next turn.
  const isAnswered = (fault: Fault) => {
    const about = agentOf(fault)
    return about?.session === session.id || (about?.cwd === session.cwd && isGone(moment.world.session(about.session)))
  }
  if (!session.subagent) recover(memory, reportedAs(memory, UNTIL_NEXT_TURN).filter(isAnswered))
}

function onTurnEnd(scene: Scene, { reason, error, durationMs }: EventOf<'turn-end'>): void {
  const { memory, moment, session, at } = scene
  const call = closeTurn(scene)
  const stopped = reason === 'aborted'
  recover(memory, itsFaults(scene, session.subagent || stopped ? [...DURING_TURN, 'stuck'] : DURING_TURN))
  if (reason !== 'error') noteWork(scene)
  // A subagent reports to its parent. `interrupted` is DSH closing a turn that an earlier process left open.
  if (session.subagent || stopped || reason === 'interrupted') return

  const completed = reason === 'completed'
  const agent = agentFacts(moment.world, session, completed ? undefined : call)
  if (reason === 'error') {
    const message = error?.message ?? ''
    happen(scene, { kind: 'error', agent, message }, { cause: error?.code ?? message.replace(/\d+/g, '') })
  } else if (durationMs > moment.settings.finishedAfterSeconds * SECOND) {
    if (isLate(memory, moment, at) && isGone(session)) return
    const { ending, endingFacts, delegate } = session
    const ended = { completed, ending, endingFacts, delegating: delegate !== null }
    const spent = { tokens: totalTokens(session.tokens), cost: session.cost }
    happen(
      scene,
      { kind: 'finished', agent, durationMs, ...ended, ...spent },
      { delayMs: endingFacts?.check ? WAKE_NEWS_DELAY : 0 },
    )
  }
}

/** A wake that comes due, or is called off, changes how the turn is told. */
function retellEnding(scene: Scene): void {
  const { ending, endingFacts } = scene.session
  for (const fault of ending ? itsFaults(scene, ['finished']) : []) {
    if (fault.facts.kind === 'finished')
      scene.memory.reported[fault.key] = { ...fault, facts: { ...fault.facts, ending, endingFacts } }
  }
}

function onSessionEnd(scene: Scene): void {
  closeTurn(scene)
  retellEnding(scene)
  // What a backlog brought up has turned out to be over.
  const fromBacklog = itsFaults(scene, ['finished', 'stuck', 'budget']).filter(({ delayMs }) => delayMs)
  const isBacklog = isLate(scene.memory, scene.moment, scene.at)
  expire(scene.memory, [...itsFaults(scene, DURING_TURN), ...(isBacklog ? fromBacklog : [])])
}

function onCall(scene: Scene, call: EventOf<'call'>): void {
  const turn = turnOf(scene)
  const isLost = call.outcome !== 'ok' && call.outcome !== 'failed'
  const latest = (turn.losses = [...turn.losses.slice(1 - LOSS_WINDOW.calls), isLost])
  const lost = latest.filter(Boolean).length
  const share = (100 * lost) / latest.length / scene.moment.settings.highLossPercent
  if (share < 0.5) recover(scene.memory, [{ key: `loss:${scene.session.id}:` }])
  else if (share >= 1 && isLost && latest.length >= LOSS_WINDOW.least) {
    const agent = agentFacts(scene.moment.world, scene.session, call)
    happen(scene, { kind: 'loss', agent, lost, calls: latest.length }, { delayMs: WARNING_DELAY })
  }
}

function onRuleHit(scene: Scene, hit: EventOf<'rule-hit'>): void {
  const { memory, moment, session } = scene
  const { interlock, rule, effect } = hit
  if (interlock === undefined || effect === 'allowed' || isLate(memory, moment, hit.at)) return
  // The event's reason is worded for the model, and the check's own is in the person's language.
  const named = moment.world.checks().filter(({ id }) => id === interlock)
  const check = named.find(({ workspace }) => !workspace) ?? named.find(({ workspace }) => workspace === session.cwd)
  const reason = (effect === 'asked' ? undefined : check?.reasons[0]) ?? hit.reason
  const facts = {
    kind: 'interlock',
    agent: agentFacts(moment.world, session, hit),
    rule,
    interlock,
    effect,
    reason,
  } as const
  // A hit for another reason is another alert, so that each record keeps its own.
  const cause = [rule, interlock, effect, check?.faults[0] ?? check?.cause].join('\n')
  noteTrouble(memory, moment.now, happen(scene, facts, { cause }), facts)
}

/** Returns the keys of the faults that the agent should be paused for. */
function onEvent(scene: Scene, event: PluginEvent): string[] | void {
  const { memory, moment, session, root, at } = scene
  switch (event.type) {
    case 'turn-start':
      return onTurnStart(scene)
    case 'turn-end':
      return onTurnEnd(scene, event)
    case 'session-end':
      return onSessionEnd(scene)
    case 'call-start':
    case 'call':
      Object.assign(turnOf(scene), { call: { tool: event.tool, summary: event.summary } })
      return event.type === 'call' ? onCall(scene, event) : undefined
    case 'usage':
      if (event.output > 0) noteWork(scene)
      return noteSpending(memory, moment, root, at)
    case 'retry':
      if (isLate(memory, moment, at)) return
      return noteTrouble(memory, moment.now, `retry:${root.id}`, { type: 'retry', error: event.error.message })
    case 'verdict': {
      const { verdict: kind } = event
      if (!event.active) return recover(memory, [{ key: `${kind}:${session.id}:` }])
      const facts = { kind, agent: agentFacts(moment.world, session, event) }
      const key = happen(scene, facts, { delayMs: kind === 'stuck' ? 0 : WARNING_DELAY })
      return kind === 'stuck' && moment.settings.pauseWhenStuck && !isLate(memory, moment, at) ? [key] : []
    }
    case 'rule-hit':
      return onRuleHit(scene, event)
    case 'wake-due':
      return retellEnding(scene)
    case 'hold':
      if (!event.paused && session.id === root.id) noteRelease(memory, root, spentBy(root, moment))
      // The agent goes on, so its alerts must stop saying that it is paused.
      for (const fault of event.paused ? [] : Object.values(memory.reported)) {
        if (fault.facts.kind === 'stuck' && agentOf(fault)?.session === root.id)
          memory.reported[fault.key] = { ...fault, pause: undefined }
      }
      break
    default:
  }
}

const sceneOf = (memory: Memory, moment: Moment, session: SessionView, at: number): Scene => {
  return { memory, moment, session, root: rootOf(session, moment.world.session), at }
}

export function noteAgentEvent(memory: Memory, moment: Moment, event: PluginEvent): PauseRequest[] {
  const session = 'session' in event && event.session !== undefined ? moment.world.session(event.session) : undefined
  if (!session) return []
  memory.agentRanAt = moment.steady
  const scene = sceneOf(memory, moment, session, event.at)
  const faults = onEvent(scene, event) ?? []
  return isGone(scene.root) ? [] : faults.map((fault) => ({ session: scene.root.id, fault }))
}

export function noteSessionLost(memory: Memory, moment: Moment, session: SessionView, at: number): void {
  const scene = sceneOf(memory, moment, session, at)
  expire(memory, itsFaults(scene, [...DURING_TURN, 'stuck']))
  const call = closeTurn(scene)
  if (!session.subagent) happen(scene, { kind: 'died', agent: agentFacts(moment.world, session, call) })
}

/** After a start: the end of a turn may have been stored in the history and never have reached the saved alerts. */
export function forgetEndedTurns(memory: Memory, { world }: Moment): void {
  const isIdle = (session?: SessionView) => !session || !isBusy(session.status)
  expire(
    memory,
    reportedAs(memory, DURING_TURN).filter(({ source }) => isIdle(world.session(source ?? ''))),
  )
}
