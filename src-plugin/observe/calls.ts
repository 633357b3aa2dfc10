import { isRecord } from '#shared/records'
import { createSignal } from '#shared/signal'
import { attempt } from '../contain'
import type { HostAgent, HostCall, HostContext, HostResult, LogEntries } from '../host'
import type { FinishedCall, Link } from '../services'
import { callEvent } from './call-event'
import { classify, isQuestion, isShell, startsJob } from './classify'
import { bytesOf, descriptionOf, plainCall, summaryOf, textsOf } from './describe-call'
import type { Jobs } from './jobs'
import { nameOf } from './sessions'
import type { Sessions, TrackedSession } from './sessions'
import { openTurnLog } from './turn-log'
import type { TurnLog } from './turn-log'
import type { Verdict } from './verdict'
import type { Wait, Waits } from './waits'

/** What DSH's shells allow a command that names no limit. */
const SHELL_DEADLINE_MS = 120_000
const SPAWNS_AGENTS = /agent|workflow|ralph/

const abortedResult = (code: string, message: string): HostResult => ({
  isError: true,
  error: { message, info: { code } },
})

interface Flight {
  call: HostCall
  number: number
  session: TrackedSession | undefined
  startedAt: number
  /** When its body returned. Results are published in call order, so they can come much later. */
  endedAt: number | undefined
  body: HostResult | undefined
  waitedMs: number
  /** Made once, when it is first reported. */
  summary: string | undefined
  question: Wait | undefined
  /** The hub has been told that it is running. */
  announced: boolean
  /** It made calls of its own, which count instead. */
  delegated: boolean
  hasSubagent: boolean
  awaitedChecks: boolean
}

interface Needs {
  host(): HostContext
  link: Pick<Link, 'report' | 'beforeFlush'> & { flushSoon(): void }
  sessions: Sessions
  waits: Waits
  jobs: Pick<Jobs, 'follow'>
  now(): number
}

/** Gives each leaf call exactly one outcome. */
export function trackCalls({ host, link, sessions, waits, jobs, now }: Needs) {
  const flights = new Map<unknown, Flight>()
  const logs = new WeakMap<TrackedSession, TurnLog>()
  const spawners = new WeakMap<TrackedSession, Flight>()
  /** Calls that were given their outcome before DSH published one. */
  const settledEarly = new WeakSet<HostCall>()
  const finished = createSignal<FinishedCall>()
  let count = 0

  const cwdOf = (agent: HostAgent) => sessions.cwdOf(agent.session)
  const sessionOf = ({ agent }: HostCall) => agent && sessions.track(agent.session, agent)
  const flightsOf = (session: TrackedSession) => [...flights.values()].filter((flight) => flight.session === session)

  function logOf(session: TrackedSession): TurnLog {
    const log = logs.get(session) ?? openTurnLog(session.id, waits, (callId, tool) => askerOf(session, callId, tool))
    logs.set(session, log)
    return log
  }

  function markDelegated(flight: Flight | undefined) {
    if (!flight || flight.delegated || !flights.has(flight.call.token)) return
    flight.delegated = true
    withdraw(flight)
  }

  function withdraw({ announced, session, number }: Flight) {
    if (announced) link.report({ type: 'call-delegated', at: Date.now(), session: session?.id, call: number })
  }

  function creditParents(call: HostCall, session: TrackedSession | undefined) {
    if (call.parent !== undefined) markDelegated(flights.get(call.parent))
    if (session?.facts.subagent) markDelegated(spawners.get(session))
  }

  function deadlineOf({ name, arguments: args, agent }: HostCall): number | undefined {
    const own = isRecord(args) ? (args.timeoutMs ?? args.timeout_ms) : undefined
    if (typeof own === 'number' && own > 0) return Math.min(own, Number.MAX_SAFE_INTEGER)
    return isShell(name)
      ? SHELL_DEADLINE_MS
      : attempt('reading a deadline', () => host().tools.get?.(name, agent)?.timeoutMs)
  }

  link.beforeFlush(() => {
    for (const flight of flights.values()) {
      if (flight.announced || flight.delegated) continue
      flight.announced = true
      const { call, number, session, startedAt } = flight
      link.report({
        type: 'call-start',
        at: Math.round(Date.now() - (now() - startedAt)),
        session: session?.id,
        call: number,
        tool: nameOf(call.name),
        summary: (flight.summary = summaryOf(call)),
        description: descriptionOf(call, flight.summary),
        deadlineMs: deadlineOf(call),
      })
    }
  })

  function begin(call: HostCall): Flight {
    const session = sessionOf(call)
    creditParents(call, session)
    const flight: Flight = {
      call,
      number: ++count,
      session,
      startedAt: now(),
      endedAt: undefined,
      body: undefined,
      waitedMs: 0,
      summary: undefined,
      question:
        session && isQuestion(call.name)
          ? waits.begin({ session: session.id, kind: 'question', tool: call.name, summary: summaryOf(call) })
          : undefined,
      announced: false,
      delegated: false,
      hasSubagent: false,
      awaitedChecks: false,
    }
    flights.set(call.token, flight)
    link.flushSoon()
    return flight
  }

  function latencyOf({ startedAt, endedAt = now(), waitedMs }: Flight): number {
    return Math.max(0, Math.round((endedAt - startedAt - waitedMs) * 100) / 100)
  }

  function finish(call: HostCall, result: HostResult) {
    const flight = flights.get(call.token)
    if (!flight && settledEarly.has(call)) return
    const session = flight ? flight.session : sessionOf(call)
    if (flight) flights.delete(call.token)
    else creditParents(call, session)
    const approval = session && logs.get(session)?.settle(call.callId)
    const answered = flight?.question?.end().reachedPerson
    if (flight?.delegated && !startsJob(result)) return

    const verdict = classify(call, result, {
      dispatched: !!flight,
      bodySucceeded: flight?.body?.isError === false,
      approval,
      answered,
    })
    const resultTexts = textsOf(result)
    const number = flight?.number ?? ++count
    const waited = flight?.awaitedChecks
    const latencyMs = flight && !flight.question && !waited && !verdict.untimed ? latencyOf(flight) : undefined
    const summary = flight?.summary ?? summaryOf(call)
    const facts = { session: session?.id, call: number, summary, latencyMs, bytesOut: bytesOf(resultTexts) }

    function publish(found: Verdict, jobEnded = false) {
      const event = callEvent(call, found, facts)
      if (!found.job) link.report(event)
      const { byPerson = false, exitCode, unknown } = found
      const plain = plainCall(call, cwdOf)
      finished.emit({
        call: plain,
        identity: call,
        event,
        byPerson,
        unknown,
        jobEnded,
        waited,
        exitCode,
        resultTexts,
        value: result.value,
      })
    }
    publish(verdict)
    if (!verdict.job) return
    const at = Math.round(Date.now() - (flight ? now() - flight.startedAt : 0))
    const tool = nameOf(call.name)
    link.report({ type: 'call-start', at, session: session?.id, call: number, tool, summary, job: true })
    jobs.follow(call, verdict.job, (end) => publish(end, true))
  }

  function settleEarly(flight: Flight) {
    finish(flight.call, flight.body ?? abortedResult('ABORTED', 'its session ended'))
    settledEarly.add(flight.call)
  }

  /** The running call that an approval or a question belongs to. */
  const askerOf = (session: TrackedSession, callId: string | undefined, tool?: string) =>
    flightsOf(session).findLast(
      ({ call, body }) => !body && (callId ? call.callId === callId : !tool || call.name === tool),
    )

  return {
    onCall: finished.on,
    isBusy: () => flights.size > 0,
    finish,
    askerOf,
    /** The running calls or, with an id, all that go by it, dispatched or not. */
    unfinished: (session: TrackedSession, callId?: string) => [
      ...flightsOf(session).flatMap(({ call, body }) => (!body && (callId ?? call.callId) === call.callId ? call : [])),
      ...(callId === undefined ? [] : logOf(session).callsWith(callId)),
    ],
    /** Starts a call's clock, and returns the way to stop it. */
    dispatch(call: HostCall): (body?: HostResult) => void {
      const flight = flights.get(call.token) ?? begin(call)
      return (body) => {
        flight.endedAt = now()
        flight.body = body
      }
    },
    /** DSH does not say which call started a subagent. They are created in the order of their calls. */
    adoptSubagent(child: TrackedSession) {
      const parent = sessions.parentOf(child)
      const candidates = (parent ? flightsOf(parent) : []).filter(
        ({ call, body }) =>
          !body && (SPAWNS_AGENTS.test(call.name) || (isRecord(call.arguments) && 'prompt' in call.arguments)),
      )
      const spawner = candidates.find((flight) => !flight.hasSubagent) ?? candidates.at(-1)
      if (!spawner) return
      spawner.hasSubagent = true
      spawners.set(child, spawner)
    },
    /** All that it has running is calls that wait for subagents. */
    isDelegating(session: TrackedSession): boolean {
      const running = flightsOf(session).filter(({ body }) => !body)
      return running.length > 0 && running.every(({ hasSubagent, delegated }) => hasSubagent || delegated)
    },
    /** Gives the call's number. */
    markAwaitingChecks(call: HostCall): number {
      const flight = flights.get(call.token)
      if (flight) flight.awaitedChecks = true
      return flight?.number ?? ++count
    },
    logOf,
    logResult(session: TrackedSession, entry: LogEntries['tool/result']) {
      const skipped = logs.get(session)?.skippedCall(entry)
      if (!skipped) return
      const call = { ...skipped, token: {}, agent: session.agent, signal: AbortSignal.abort() }
      finish(call, abortedResult('ABORTED_BEFORE_DISPATCH', 'tool call aborted before dispatch'))
    },
    /** Settles what a turn left open: a result published while the plugin was being reloaded is not seen. */
    endTurn(session: TrackedSession) {
      for (const flight of flightsOf(session)) if (flight.body) settleEarly(flight)
      logs.get(session)?.close()
      logs.delete(session)
    },
    endSession(session: TrackedSession) {
      flightsOf(session).forEach(settleEarly)
      for (const wait of waits.of(session.id)) wait.end()
    },
  }
}
