import { isRecord } from '#shared/records'
import { excerpt } from '#shared/redact'
import { createSignal } from '#shared/signal'
import type { EventOf, TurnEnding } from '#shared/wire/events'
import { MAX_NAME_CHARS, MAX_PATH_CHARS } from '#shared/wire/fields'
import { attempt } from '../contain'
import type { HostAgent, HostContext, HostServices, HostSession, HostUsage, LogEntries } from '../host'
import type { Link, LiveSettings } from '../services'
import { sandboxModeOf, turnEndingOf } from './terms'

const TITLE_CHARS = 120
const FAILURE_CHARS = 400

type Facts = Omit<EventOf<'session'>, 'type' | 'at'>

export interface TrackedSession {
  id: string
  host: HostSession
  agent?: HostAgent
  facts: Facts
  turn?: { number: number; startedAt: number }
  /** In tokens. */
  contextUsed?: number
}

/** A name from DSH or the model, cut to what the hub accepts. */
export const nameOf = (value: unknown): string => String(value).slice(0, MAX_NAME_CHARS)
const optionalName = (value: unknown) => (value == null ? undefined : nameOf(value))
const titleOf = (title: unknown) => (typeof title === 'string' ? excerpt(title, TITLE_CHARS) : undefined)
export const countOf = (value: unknown): number =>
  Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : 0

function failureOf(error: unknown): EventOf<'agent-error'>['error'] {
  const failure = isRecord(error) ? (isRecord(error.failure) ? error.failure : error) : { message: error }
  return { message: excerpt(String(failure.message ?? ''), FAILURE_CHARS), code: optionalName(failure.code) }
}

export const isSubagentSession = (session: HostSession): boolean => session.header.origin === 'subagent'

interface Needs {
  /** The context of the latest load. */
  host(): HostContext
  link: Pick<Link, 'report'>
  settings: Pick<LiveSettings, 'current'>
  now(): number
}

export type Sessions = ReturnType<typeof trackSessions>

/** Sessions, turns and tokens, from live events alone: the log that a fork or a resumed session inherits is not read. */
export function trackSessions({ host, link, settings, now }: Needs) {
  const live = new Map<string, TrackedSession>()
  const ended = new WeakSet<HostSession>()
  const turnStarted = createSignal<string>()
  const turnEnded = createSignal<{ session: TrackedSession; ending: TurnEnding }>()

  /** Looked up once a step, as that is too slow for every call. */
  let workingDirectory: HostServices['workingDirectory'] | undefined

  const cwdOf = (session: HostSession): string =>
    (workingDirectory && attempt('reading a folder', () => workingDirectory?.get(session))) ??
    session.header.cwd ??
    process.cwd()

  function changingFacts(session: HostSession) {
    workingDirectory = attempt('reading a folder', () => host().get('workingDirectory'))
    return {
      cwd: cwdOf(session).slice(0, MAX_PATH_CHARS),
      sandboxMode: sandboxModeOf(
        attempt('reading a sandbox mode', () => host().get('sandboxPolicy')?.resolve({ session }).mode),
      ),
      checksFile: settings.current.checksFile.slice(0, MAX_PATH_CHARS),
    }
  }

  const announce = ({ facts }: TrackedSession) => link.report({ type: 'session', at: Date.now(), ...facts })

  function update(tracked: TrackedSession, news: Partial<Facts>) {
    const changes = Object.entries(news).filter(
      ([key, value]) => value !== undefined && value !== tracked.facts[key as keyof Facts],
    )
    if (changes.length === 0) return
    tracked.facts = { ...tracked.facts, ...Object.fromEntries(changes) }
    announce(tracked)
  }

  /** Announces a session at first sight. One that has ended is not brought back by a late event. */
  function track(session: HostSession, agent?: HostAgent): TrackedSession | undefined {
    const known = live.get(session.id)
    if (known) known.agent ??= agent
    if (known || ended.has(session)) return known
    const facts = {
      session: nameOf(session.id),
      title: titleOf(attempt('reading a title', () => host().get('sessionTitle')?.get(session)?.title)),
      model: optionalName(attempt('reading a model', () => session.requestContext?.()?.model) ?? agent?.options?.model),
      parent: optionalName(session.header.parentSession),
      subagent: isSubagentSession(session),
      ...changingFacts(session),
    }
    const tracked = { id: facts.session, host: session, agent, facts }
    live.set(session.id, tracked)
    announce(tracked)
    return tracked
  }

  const parentOf = ({ facts }: TrackedSession) => (facts.subagent && facts.parent ? live.get(facts.parent) : undefined)

  /** The session and those whose subagent it is, nearest first. */
  function lineOf(tracked: TrackedSession): TrackedSession[] {
    const line = [tracked]
    for (let up = parentOf(tracked); up && !line.includes(up); up = parentOf(up)) line.push(up)
    return line
  }

  /** The session and its subagents, at any depth. */
  const familyOf = (root: TrackedSession) => [...live.values()].filter((session) => lineOf(session).includes(root))

  function startTurn(tracked: TrackedSession, number: number) {
    tracked.turn = { number: countOf(number), startedAt: now() }
    link.report({ type: 'turn-start', at: Date.now(), session: tracked.id, turn: tracked.turn.number })
    turnStarted.emit(tracked.id)
  }

  function endTurn(tracked: TrackedSession, { turn, reason }: LogEntries['turn/end']) {
    const durationMs = tracked.turn ? Math.round(now() - tracked.turn.startedAt) : 0
    tracked.turn = undefined
    link.report({
      type: 'turn-end',
      at: Date.now(),
      session: tracked.id,
      turn: countOf(turn),
      reason: turnEndingOf(reason?.kind),
      durationMs,
      error: reason?.error && failureOf(reason.error),
    })
    turnEnded.emit({ session: tracked, ending: turnEndingOf(reason?.kind) })
  }

  return {
    live: live as ReadonlyMap<string, TrackedSession>,
    onTurnStart: turnStarted.on,
    onTurnEnd: turnEnded.on,
    cwdOf,
    track,
    parentOf,
    lineOf,
    familyOf,
    isRunning: (root: TrackedSession) => familyOf(root).some(({ turn }) => turn),
    startTurn,
    endTurn,
    /** A change of folder, and a subagent's first sandbox mode, have no event. */
    refresh: (tracked: TrackedSession) => update(tracked, changingFacts(tracked.host)),
    setTitle: (tracked: TrackedSession, title: unknown) => update(tracked, { title: titleOf(title) }),
    setModel: (tracked: TrackedSession, model: unknown) => update(tracked, { model: optionalName(model) }),
    setSandboxMode: (tracked: TrackedSession, mode: unknown) => update(tracked, { sandboxMode: sandboxModeOf(mode) }),
    /** `summary` is for a compaction's request, which is not the conversation's. */
    addUsage(tracked: TrackedSession, usage: HostUsage | undefined, summary?: { model?: string }) {
      if (!usage) return
      const tokens = {
        input: countOf(usage.inputTokens),
        cacheRead: countOf(usage.cacheReadTokens),
        cacheWrite: countOf(usage.cacheWriteTokens),
        output: countOf(usage.outputTokens),
      }
      const used = countOf(tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output)
      const window = countOf(attempt('reading a window', () => tracked.host.requestContext?.()?.contextWindow))
      const context = summary || !used ? undefined : { used: (tracked.contextUsed = used), window: window || undefined }
      link.report({
        type: 'usage',
        at: Date.now(),
        session: tracked.id,
        model: optionalName(summary?.model ?? tracked.facts.model),
        ...tokens,
        context,
      })
    },
    addRetry({ id: session }: TrackedSession, { retry, failure }: LogEntries['llm/retry']) {
      link.report({ type: 'retry', at: Date.now(), session, attempt: countOf(retry), error: failureOf(failure ?? '') })
    },
    addError({ id: session }: TrackedSession, error: unknown) {
      link.report({ type: 'agent-error', at: Date.now(), session, error: failureOf(error) })
    },
    end(tracked: TrackedSession) {
      if (tracked.turn) endTurn(tracked, { turn: tracked.turn.number, reason: { kind: 'aborted' } })
      live.delete(tracked.host.id)
      ended.add(tracked.host)
      link.report({ type: 'session-end', at: Date.now(), session: tracked.id })
    },
  }
}
