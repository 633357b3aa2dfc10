import { randomBytes } from 'node:crypto'
import { mayPassForUser } from '#shared/node/exposure'
import { belfryHome } from '#shared/node/paths'
import { excerpt } from '#shared/redact'
import { MINUTE } from '#shared/time'
import { MAX_OPEN_REQUESTS } from '#shared/wire/request-limits'
import type { AnswerResult, RaisedRequest, Reply, RequestEnd, Via } from '#shared/wire/requests'
import { attempt, ifPossible } from '../contain'
import type { HostAgent, HostContext } from '../host'
import type { PluginLink } from '../link'
import { nameOf } from '../observe/sessions'
import { sandboxModeOf } from '../observe/terms'
import type { LiveSettings } from '../services'

const SUMMARY_CHARS = 400
const WHERE = 'a request'

export type Description = Omit<RaisedRequest, 'id' | 'session' | 'since' | 'expiresAt' | 'webPort'>

/** Something that DSH is about to put to a person, whose answer is a `Value`. */
export interface Matter<Value> {
  agent: HostAgent
  /** What DSH's own answerer is given. Its card goes away when this signal aborts. */
  carrier: { signal?: AbortSignal }
  askDsh(): Promise<Value>
  /** Nothing when it is past Belfry's limits, and only DSH can show it. */
  describe(): Description | undefined
  /** What DSH's own result means. `nobody`: it has no one to ask. */
  read(result: PromiseSettledResult<Value>): RequestEnd | 'nobody'
  /** Nothing when the reply does not suit it. */
  accept(reply: Reply, shown: Description): { value: Value; end: RequestEnd } | undefined
}

interface Open {
  agent: HostAgent
  raised?: RaisedRequest
  answer(reply: Reply, via: Via): boolean
  cancel(): void
}

interface Needs {
  host(): HostContext
  link: Pick<PluginLink, 'report' | 'flush' | 'sendRequestFrame'>
  settings: Pick<LiveSettings, 'current'>
}

/** Puts each matter to DSH and to Belfry at once. The first answer wins, and without one DSH's own result stands. */
export function trackOpenRequests({ host, link, settings }: Needs) {
  const open = new Set<Open>()

  /** Decided here as well as in the app: a session that can write `hub.json` can stand in for the app. */
  function withExposure(agent: HostAgent, shown: Description): Description {
    const policy = host().get('sandboxPolicy')?.resolve({ session: agent.session })
    // DSH has followed its links already, and its disk may not answer a second time.
    const workspace = [agent.session.header.cwd ?? process.cwd(), policy?.workspaceRoot ?? []].flat()
    return mayPassForUser(workspace, sandboxModeOf(policy?.mode), belfryHome()) ? { ...shown, bar: 'exposed' } : shown
  }

  function raise(agent: HostAgent, shown: Description | undefined, times: Pick<RaisedRequest, 'since' | 'expiresAt'>) {
    if (!shown) return undefined
    const request: RaisedRequest = {
      id: randomBytes(4).toString('hex'),
      session: nameOf(agent.session.id),
      webPort: ifPossible(() => host().get('webServer')?.port) || undefined,
      ...times,
      ...withExposure(agent, shown),
    }
    // The app must know the session's sandbox mode, and find a spool file.
    link.flush()
    link.sendRequestFrame({ type: 'request', request })
    return request
  }

  function reportEnd({ id: request, session, kind, tool, text, questions, since }: RaisedRequest, end: RequestEnd) {
    link.sendRequestFrame({ type: 'request-end', request, ...end })
    const summary = excerpt(text || questions.map((question) => question.text).join(' '), SUMMARY_CHARS)
    const at = Date.now()
    link.report({
      type: 'answer',
      at,
      session,
      request,
      kind,
      tool,
      summary,
      waitedMs: Math.max(0, at - since),
      ...end,
    })
  }

  function put<Value>(matter: Matter<Value>): Promise<Value> {
    if (open.size >= MAX_OPEN_REQUESTS || matter.carrier.signal?.aborted) return matter.askDsh()
    const { agent, carrier } = matter
    const { signal } = carrier
    const withdrawal = new AbortController()
    attempt(WHERE, () => (carrier.signal = signal ? AbortSignal.any([signal, withdrawal.signal]) : withdrawal.signal))
    const dshResult = Promise.resolve(matter.askDsh())

    return new Promise((resolve) => {
      const times: Parameters<typeof raise>[2] = { since: Date.now() }
      let deadline: NodeJS.Timeout | undefined

      function finish(end: RequestEnd, result: Value | Promise<Value> = dshResult) {
        if (!open.delete(entry)) return
        resolve(result)
        attempt(WHERE, () => {
          clearImmediate(raising)
          clearTimeout(deadline)
          signal?.removeEventListener('abort', entry.cancel)
          if (entry.raised) reportEnd(entry.raised, end)
        })
        if (result !== dshResult) withdrawal.abort()
        ifPossible(() => (carrier.signal = signal))
      }

      function onDshResult(result: PromiseSettledResult<Value>) {
        const end = attempt(WHERE, () => matter.read(result)) ?? { outcome: 'cancelled' }
        if (end !== 'nobody') return finish(end)
        const waitMs = settings.current.waitForAnswerMinutes * MINUTE
        if (waitMs === 0 || !open.has(entry)) return finish({ outcome: 'cancelled' })
        times.expiresAt = Math.round(Date.now() + waitMs)
        // Nothing else keeps a headless DSH alive meanwhile.
        deadline = setTimeout(() => finish({ outcome: 'expired' }), waitMs)
      }

      const entry: Open = {
        agent,
        cancel: () => finish({ outcome: 'cancelled' }),
        answer(reply, via) {
          const accepted = entry.raised && matter.accept(reply, withExposure(agent, entry.raised))
          if (accepted) finish({ ...accepted.end, via }, accepted.value)
          return accepted !== undefined
        },
      }
      // What a policy decides is over before this, and never reaches a person.
      const raising = setImmediate(() => {
        entry.raised = attempt(WHERE, () => raise(agent, matter.describe(), times))
        if (!entry.raised) entry.cancel()
      })
      open.add(entry)
      signal?.addEventListener('abort', entry.cancel)
      dshResult.then(
        (value) => onDshResult({ status: 'fulfilled', value }),
        (reason: unknown) => onDshResult({ status: 'rejected', reason }),
      )
    })
  }

  return {
    put,
    /** For a new connection. */
    raiseAgain() {
      link.flush()
      for (const { raised: request } of open) if (request) link.sendRequestFrame({ type: 'request', request })
    },
    answer(id: string, reply: Reply, via: Via): AnswerResult {
      const entry = [...open].find(({ raised }) => raised?.id === id)
      if (!entry) return 'gone'
      return entry.answer(reply, via) ? 'taken' : 'refused'
    },
    /** Leaves an agent's requests, or all, to DSH alone. */
    cancel(agent?: HostAgent) {
      for (const entry of open) if (!agent || entry.agent === agent) entry.cancel()
    },
  }
}
