import { createSignal } from '#shared/signal'
import type { Dispose, Subscribe } from '#shared/signal'
import { attempt, caughtIn, contained, ignore } from '../contain'
import { trackDrives } from '../devices/drives'
import { EVERY_CALL } from '../host'
import type {
  ApprovalOutcome,
  HostAgent,
  HostApproval,
  HostCall,
  HostContext,
  HostEvents,
  HostResult,
  HostSession,
  HostStep,
  LogEntries,
  LogEvent,
  StepDecision,
} from '../host'
import type { PluginLink } from '../link'
import { trackProgress } from '../progress'
import { trackChanges } from '../progress/changes'
import type { LiveSettings, Observer } from '../services'
import { trackAgents } from './agents'
import { trackCalls } from './calls'
import { summaryOf } from './describe-call'
import { trackHolds } from './holds'
import { trackJobs } from './jobs'
import { trackLateRefusals } from './late-refusals'
import { createPulse } from './pulse'
import { isSubagentSession, trackSessions } from './sessions'
import type { TrackedSession } from './sessions'
import { createSteering, killedJobsNotice } from './steering'
import { createStepMessages } from './steps'
import { trackStops } from './stops'
import { noteCheckWait, trackWaits } from './waits'

type LogReaders = { [Type in keyof LogEntries]: (session: TrackedSession, entry: LogEntries[Type]) => void }
type Agents = ReturnType<typeof trackAgents>
type StepMessages = ReturnType<typeof createStepMessages>
type ObserverLink = Pick<PluginLink, 'report' | 'beforeFlush' | 'flushSoon' | 'flush' | 'state' | 'probe'>
/** The events whose listeners have nothing to answer. */
type Notification = {
  [Name in keyof HostEvents]: ReturnType<HostEvents[Name]> extends void ? Name : never
}[keyof HostEvents]

const CALL_HOOK = 'the tools/execute hook'
const STEP_HOOK = 'the agent/pre-step hook'
const APPROVAL_HOOK = 'the approval/request hook'
const QUESTION_HOOK = 'the user-questions/request hook'

/** What is known of DSH's sessions and calls. It outlives a live reload, during which only the hooks are replaced. */
export function createWatch(
  firstHost: HostContext,
  link: ObserverLink,
  settings: Pick<LiveSettings, 'current' | 'onChange'>,
  /** Belfry's folder. Without it, changed files are not followed. */
  home?: string,
) {
  let current = firstHost
  const host = () => current
  const pulse = createPulse(link, (): boolean => calls.isBusy() || [...sessions.live.values()].some(({ turn }) => turn))
  const { now } = pulse
  const sessions = trackSessions({ host, link, settings, now })
  const waits = trackWaits(link, now)
  const jobs = trackJobs(host)
  const calls = trackCalls({ host, link, sessions, waits, jobs, now })
  const lateRefusals = trackLateRefusals()
  const stops = trackStops({ host, link, sessions })
  const isDriving = ({ agent }: TrackedSession): boolean => drives.isDriving(agent)
  const holds = trackHolds({ link, sessions, stops, isDelegating: calls.isDelegating, isDriving })
  const steering = createSteering({ sessions, holds, stops, whileAttached: (subscribe) => subscribe })
  const drives = trackDrives({ host, link, onCall: calls.onCall, steering, language: () => settings.current.language })
  const progress = trackProgress({ host, link, onCall: calls.onCall })
  const changes = home === undefined ? undefined : trackChanges({ home, link, sessions, calls })
  const sessionEnded = createSignal<string>()
  const compacted = createSignal<string>()
  settings.onChange(() => sessions.live.forEach(sessions.refresh))

  const readers: LogReaders = {
    // The turns that DSH opens to wake a stopped session come to nothing, and are not reported.
    'turn/start': (session, { turn }) => void (stops.holds(session) || sessions.startTurn(session, turn)),
    'turn/end'(session, entry) {
      if (!session.turn && stops.holds(session)) return
      calls.endTurn(session)
      progress.sendNow(session)
      sessions.endTurn(session, entry)
    },
    'tool/call': (session, entry) => calls.logOf(session).noteCall(entry),
    'tool/result': calls.logResult,
    'approval/asked': (session, entry) => calls.logOf(session).noteAsked(entry),
    'approval/decided': (session, entry) => calls.logOf(session).noteDecided(entry),
    // The same usage is in a chunk of the stream too, which is not read.
    'assistant/message'(session, entry) {
      sessions.addUsage(session, entry.usage)
      progress.noteMessage(session, entry)
    },
    'todo/write': progress.noteTodos,
    'compaction/summary'(session, entry) {
      sessions.addUsage(session, entry.usage, entry)
      progress.noteCompaction(session, entry)
      compacted.emit(session.id)
    },
    'llm/retry': sessions.addRetry,
    'request/context': (session, { model }) => sessions.setModel(session, model),
    'session/title': (session, { title }) => sessions.setTitle(session, title),
    // A goal is the one way for a person to set an agent to work without a prompt.
    'command/run': (session, { name }) => void (name === 'goal' && stops.lift(session)),
    'sandbox/mode': (session, { mode }) => sessions.setSandboxMode(session, mode),
    'job/settled': (_session, entry) => jobs.note({ ...entry, id: entry.jobId }),
  }
  const readerOf = new Map<string, (session: TrackedSession, entry: never) => void>(Object.entries(readers))

  function readLog(session: HostSession, event: LogEvent) {
    const read = readerOf.get(event.type)
    const tracked = read && sessions.track(session)
    if (tracked) read(tracked, event.data as never)
  }

  function endSession(session: TrackedSession) {
    calls.endSession(session)
    jobs.abandon(session.id)
    holds.endSession(session)
    progress.sendNow(session)
    sessions.end(session)
    changes?.endSession(session)
    sessionEnded.emit(session.id)
  }

  /** DSH logs no end of a turn that is cancelled during a model request, and none is heard during a reload. */
  function endIdleTurn(agent: HostAgent, reason?: { kind: string }) {
    const session = sessions.live.get(agent.id)
    if (session?.turn) readers['turn/end'](session, { turn: session.turn.number, reason })
  }

  /** Makes up for what happened while there were no hooks. */
  function catchUp(alive: HostAgent[]) {
    for (const session of sessions.live.values())
      if (session.agent && !alive.includes(session.agent)) endSession(session)
    for (const agent of alive) {
      const session = sessions.track(agent.session, agent)
      if (agent.status === 'idle') endIdleTurn(agent)
      else if (session && !session.turn && agent.status === 'running') sessions.startTurn(session, 0)
    }
  }

  function observeQuestion(agent: HostAgent | undefined, questions: unknown, answer: unknown) {
    const session = agent && sessions.track(agent.session, agent)
    if (!session || waits.of(session.id).some(({ subject }) => subject.kind === 'question')) return
    const asker = calls.askerOf(session, undefined)
    const summary = summaryOf({ arguments: { questions } })
    const wait = waits.begin({ session: session.id, kind: 'question', tool: asker?.call.name ?? '', summary })
    const end = contained(QUESTION_HOOK, () => {
      const { waitedMs } = wait.end()
      if (asker) asker.waitedMs += waitedMs
    })
    Promise.resolve(answer).then(end, end)
  }

  function timeCall(call: HostCall, next: () => Promise<HostResult>) {
    const stopClock = contained(CALL_HOOK, attempt(CALL_HOOK, () => calls.dispatch(call)) ?? ignore)
    return Promise.resolve(drives.around(call, next)).then(
      (body) => {
        const result = lateRefusals.explain(call, body)
        stopClock(result)
        return result
      },
      (error: unknown) => {
        stopClock()
        throw error
      },
    )
  }

  async function confirmApproval({ agent, callId, toolName }: HostApproval, next: () => Promise<ApprovalOutcome>) {
    const call = attempt(APPROVAL_HOOK, () => {
      const session = sessions.track(agent.session, agent)
      return session && calls.askerOf(session, callId, toolName)?.call
    })
    if (!call) return next()
    drives.noteAsking(call)
    const outcome = await next()
    if (outcome !== 'allowed-once') return outcome
    if (await lateRefusals.refuses(call).catch(caughtIn(APPROVAL_HOOK))) return 'cancelled'
    drives.noteApproved(call)
    return outcome
  }

  function hookInto(context: HostContext, agents: Agents, steps: StepMessages): Dispose[] {
    function observe<Name extends Notification>(name: Name, listener: HostEvents[Name], options?: typeof EVERY_CALL) {
      return context.on(name, contained(`the ${name} hook`, listener as () => void), options)
    }

    async function beforeStep(step: HostStep, next: () => Promise<StepDecision>) {
      const session = attempt(STEP_HOOK, () => sessions.track(step.agent.session, step.agent))
      if (session && !attempt(STEP_HOOK, () => stops.holds(session, step.messages))) {
        // The prompt that lifts a stop can come after DSH has opened a turn.
        if (!session.turn && step.agent.status === 'running') sessions.startTurn(session, step.turn)
        attempt(STEP_HOOK, () => sessions.refresh(session))
        await attempt(STEP_HOOK, () => holds.hold(session, step))?.catch(caughtIn(STEP_HOOK))
      }
      const noted = session && attempt(STEP_HOOK, () => changes?.beforeStep(session))
      // Compaction runs inside `next`, and decides what the model still has.
      const decision = await next()
      const extended = await steps.extend(step, decision).catch(caughtIn(STEP_HOOK))
      if (noted) await noted
      if (session && step.signal.aborted) stops.keepInput(session, step)
      return extended ?? decision
    }

    return [
      // Two hooks a call. A refusal needs none of its own: it is a result that was never dispatched.
      context.on('tools/execute', timeCall, EVERY_CALL),
      observe('tools/result', calls.finish, EVERY_CALL),
      observe('session/event', readLog, EVERY_CALL),
      observe('agent/created', ({ agent }) => {
        const session = sessions.track(agent.session, agent)
        if (session) calls.adoptSubagent(session)
        agents.add(agent)
      }),
      observe('agent/disposed', ({ agent }) => {
        agents.remove(agent)
        const session = sessions.live.get(agent.session.id)
        if (session) endSession(session)
      }),
      observe('agent/status', ({ agent, status }) => {
        if (status === 'idle') endIdleTurn(agent, { kind: 'aborted' })
      }),
      observe('agent/error', ({ agent, error }) => {
        const session = sessions.track(agent.session, agent)
        if (session) sessions.addError(session, error)
      }),
      context.on('approval/request', confirmApproval, EVERY_CALL),
      context.on('agent/pre-step', beforeStep, { prepend: true }),
      context.on(
        'user-questions/request',
        (request, next) => {
          const answer = next()
          attempt(QUESTION_HOOK, () => observeQuestion(request.agent, request.questions, answer))
          return answer
        },
        { prepend: true },
      ),
    ]
  }

  function attach(context: HostContext): { observer: Observer; detach: Dispose } {
    current = context
    changes?.resume()
    const agents = trackAgents()
    const steps = createStepMessages()
    steps.add(({ agent }) => killedJobsNotice(stops.takeKilled(agent), settings.current))
    steps.add(({ agent }) => drives.beforeStep(agent))
    // DSH removes the hooks when it disposes the plugin, but not when a second row takes over from this one.
    const subscriptions = new Set(hookInto(context, agents, steps))
    const whileAttached =
      <T>(subscribe: Subscribe<T>): Subscribe<T> =>
      (listener) => {
        const stop = subscribe(listener)
        subscriptions.add(stop)
        return () => void (subscriptions.delete(stop) && stop())
      }

    const alive = attempt('listing the agents', () => context.get('agents')?.list())
    if (alive) attempt('catching up', () => catchUp(alive))
    alive?.forEach(agents.add)
    jobs.attach()

    return {
      observer: {
        onCall: whileAttached(calls.onCall),
        onAgent: agents.onAgent,
        onSessionEnd: whileAttached(sessionEnded.on),
        onTurnStart: whileAttached(sessions.onTurnStart),
        onCompaction: whileAttached(compacted.on),
        beforeStep: steps.add,
        afterApproval: lateRefusals.add,
        offerTool: agents.offerTool,
        noteCheckWait: (call, checks, forMs) =>
          noteCheckWait(link, call, calls.markAwaitingChecks(call), checks, forMs),
        steering: createSteering({ sessions, holds, stops, whileAttached }),
        drives,
        cwdOf: (agent) => sessions.cwdOf(agent.session),
        isSubagent: (agent) => isSubagentSession(agent.session),
      },
      detach() {
        agents.withdrawAll()
        for (const stop of subscriptions) stop()
        jobs.detach()
        pulse.stop()
      },
    }
  }

  return {
    attach,
    command: holds.command,
    drives,
    changes,
    cwdOf: (agent: HostAgent) => sessions.cwdOf(agent.session),
    unfinishedCalls(agent: HostAgent, callId?: string) {
      const session = sessions.track(agent.session, agent)
      return session ? calls.unfinished(session, callId) : []
    },
    endSessions: () => sessions.live.forEach(endSession),
    endJobs: () => jobs.abandon(),
  }
}
