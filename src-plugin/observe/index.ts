import type { Dispose, Subscribe } from '#shared/signal'
import { attempt, contained, createSafeSignal, ignore } from '../contain'
import { EVERY_CALL } from '../host'
import type {
  HostAgent,
  HostCall,
  HostContext,
  HostResult,
  HostSession,
  HostStep,
  LogEntries,
  LogEvent,
  StepDecision,
} from '../host'
import type { PluginLink } from '../link'
import type { LiveSettings, Observer } from '../services'
import { trackAgents } from './agents'
import { trackCalls } from './calls'
import { summaryOf } from './describe-call'
import { trackHolds } from './holds'
import { createPulse } from './pulse'
import { isSubagentSession, trackSessions } from './sessions'
import type { TrackedSession } from './sessions'
import { createStepMessages } from './steps'
import { trackWaits } from './waits'

type LogReaders = { [Type in keyof LogEntries]: (session: TrackedSession, entry: LogEntries[Type]) => void }
type Agents = ReturnType<typeof trackAgents>
type StepMessages = ReturnType<typeof createStepMessages>
type ObserverLink = Pick<PluginLink, 'report' | 'beforeFlush' | 'flushSoon' | 'probe'>

/** What is known of DSH's sessions and calls. It outlives a live reload, during which only the hooks are replaced. */
export function createWatch(
  firstHost: HostContext,
  link: ObserverLink,
  settings: Pick<LiveSettings, 'current' | 'onChange'>,
) {
  let current = firstHost
  const host = () => current
  const pulse = createPulse(link, (): boolean => calls.isBusy() || [...sessions.live.values()].some(({ turn }) => turn))
  const { now } = pulse
  const sessions = trackSessions({ host, link, settings, now })
  const waits = trackWaits(link, now)
  const calls = trackCalls({ host, link, sessions, waits, now })
  const holds = trackHolds({ link, sessions })
  const sessionEnded = createSafeSignal<string>()
  const compacted = createSafeSignal<string>()
  settings.onChange(() => sessions.live.forEach(sessions.refresh))

  const readers: LogReaders = {
    'turn/start': (session, { turn }) => sessions.startTurn(session, turn),
    'turn/end'(session, entry) {
      calls.endTurn(session)
      sessions.endTurn(session, entry)
    },
    'tool/call': (session, entry) => calls.logOf(session).noteCall(entry),
    'tool/result': calls.logResult,
    'approval/asked': (session, entry) => calls.logOf(session).noteAsked(entry),
    'approval/decided': (session, entry) => calls.logOf(session).noteDecided(entry),
    // The same usage is in a chunk of the stream too, which is not read.
    'assistant/message': (session, { usage }) => sessions.addUsage(session, usage),
    'compaction/summary'(session, { usage, model }) {
      sessions.addUsage(session, usage, model)
      compacted.emit(session.id)
    },
    'llm/retry': sessions.addRetry,
    'request/context': (session, { model }) => sessions.setModel(session, model),
    'session/title': (session, { title }) => sessions.setTitle(session, title),
    'sandbox/mode': (session, { mode }) => sessions.setSandboxMode(session, mode),
  }
  const readerOf = new Map<string, (session: TrackedSession, entry: never) => void>(Object.entries(readers))

  function readLog(session: HostSession, event: LogEvent) {
    const read = readerOf.get(event.type)
    const tracked = read && sessions.track(session)
    if (tracked) read(tracked, event.data as never)
  }

  function endSession(session: TrackedSession) {
    calls.endSession(session)
    holds.endSession(session)
    sessions.end(session)
    sessionEnded.emit(session.id)
  }

  /** DSH can fail to log the end of a turn that is cancelled during a model request, and just go idle. */
  function noteStatus({ agent, status }: { agent: HostAgent; status: string }) {
    const session = status === 'idle' ? sessions.live.get(agent.id) : undefined
    if (session?.turn) readers['turn/end'](session, { turn: session.turn.number, reason: { kind: 'aborted' } })
  }

  /** Makes up for what happened while there were no hooks. */
  function catchUp(alive: HostAgent[]) {
    for (const session of sessions.live.values())
      if (session.agent && !alive.includes(session.agent)) endSession(session)
    for (const agent of alive) {
      const session = sessions.track(agent.session, agent)
      if (session?.turn && agent.status === 'idle') readers['turn/end'](session, { turn: session.turn.number })
      else if (session && !session.turn && agent.status === 'running') sessions.startTurn(session, 0)
    }
  }

  function observeQuestion(agent: HostAgent | undefined, questions: unknown, answer: unknown) {
    const session = agent && sessions.track(agent.session, agent)
    if (!session || waits.of(session.id).some(({ subject }) => subject.kind === 'question')) return
    const asker = calls.askerOf(session, undefined)
    const summary = summaryOf({ arguments: { questions } })
    const wait = waits.begin({ session: session.id, kind: 'question', tool: asker?.call.name ?? '', summary })
    const end = contained(() => {
      const { waitedMs } = wait.end()
      if (asker) asker.waitedMs += waitedMs
    })
    Promise.resolve(answer).then(end, end)
  }

  function timeCall(call: HostCall, next: () => Promise<HostResult>) {
    const stopClock = attempt(() => calls.dispatch(call)) ?? ignore
    const running = next()
    Promise.resolve(running).then(stopClock, () => stopClock())
    return running
  }

  function hookInto(context: HostContext, agents: Agents, steps: StepMessages): Dispose[] {
    const onCreated = contained(({ agent }: { agent: HostAgent }) => {
      const session = sessions.track(agent.session, agent)
      if (session) calls.adoptSubagent(session)
      agents.add(agent)
    })
    const onDisposed = contained(({ agent }: { agent: HostAgent }) => {
      agents.remove(agent)
      const session = sessions.live.get(agent.session.id)
      if (session) endSession(session)
    })
    const onError = contained(({ agent, error }: { agent: HostAgent; error: unknown }) => {
      const session = sessions.track(agent.session, agent)
      if (session) sessions.addError(session, error)
    })

    async function beforeStep(step: HostStep, next: () => Promise<StepDecision>) {
      const session = attempt(() => sessions.track(step.agent.session, step.agent))
      if (session) {
        attempt(() => sessions.refresh(session))
        await attempt(() => holds.hold(session, step))?.catch(ignore)
      }
      // Compaction runs inside `next`, and decides what the model still has.
      const decision = await next()
      return steps.extend(step, decision).catch(() => decision)
    }

    return [
      // Two hooks a call. A refusal needs none of its own: it is a result that was never dispatched.
      context.on('tools/execute', timeCall, EVERY_CALL),
      context.on('tools/result', contained(calls.finish), EVERY_CALL),
      context.on('session/event', contained(readLog), EVERY_CALL),
      context.on('agent/created', onCreated),
      context.on('agent/disposed', onDisposed),
      context.on('agent/status', contained(noteStatus)),
      context.on('agent/error', onError),
      context.on('agent/pre-step', beforeStep, { prepend: true }),
      context.on(
        'user-questions/request',
        (request, next) => {
          const answer = next()
          attempt(() => observeQuestion(request.agent, request.questions, answer))
          return answer
        },
        { prepend: true },
      ),
    ]
  }

  function attach(context: HostContext): { observer: Observer; detach: Dispose } {
    current = context
    const agents = trackAgents()
    const steps = createStepMessages()
    // DSH removes the hooks when it disposes the plugin, but not when a second row takes over from this one.
    const subscriptions = new Set(hookInto(context, agents, steps))
    const whileAttached =
      <T>(subscribe: Subscribe<T>): Subscribe<T> =>
      (listener) => {
        const stop = subscribe(listener)
        subscriptions.add(stop)
        return () => void (subscriptions.delete(stop) && stop())
      }

    const alive = attempt(() => context.get('agents')?.list())
    if (alive) attempt(() => catchUp(alive))
    alive?.forEach(agents.add)

    return {
      observer: {
        onCall: whileAttached(calls.onCall),
        onAgent: agents.onAgent,
        onSessionEnd: whileAttached(sessionEnded.on),
        onTurnStart: whileAttached(sessions.onTurnStart),
        onCompaction: whileAttached(compacted.on),
        beforeStep: steps.add,
        offerTool: agents.offerTool,
        cwdOf: (agent) => sessions.cwdOf(agent.session),
        plainCall: calls.plainCall,
        isSubagent: (agent) => isSubagentSession(agent.session),
      },
      detach() {
        agents.withdrawAll()
        for (const stop of subscriptions) stop()
        pulse.stop()
      },
    }
  }

  return { attach, command: holds.command }
}
