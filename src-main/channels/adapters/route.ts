import { readFile } from 'node:fs/promises'
import { type ChannelConfig, DIRECT } from '#shared/config/channels'
import { connectTo, hostOf } from '../../net/connect'
import { errorCode, HttpError, timedOut } from '../../net/errors'
import { chooseWays, type Way } from '../../net/http/choose-proxy'
import { parseProxy, portOfProxy, proxyUnreachable } from '../../net/http/proxy'
import { untilAborted } from '../../net/trouble'
import { DeliveryError } from './errors'
import type { SendContext } from './types'

export const SEND_TIMEOUT_MS = 20_000
const PROXY_ANSWER_MS = 3000

/** An office's proxy is silent from anywhere else, and must leave time for the next way. */
async function requireAnswer(proxy: string, signal: AbortSignal): Promise<void> {
  const url = parseProxy(proxy)
  const patience = AbortSignal.timeout(PROXY_ANSWER_MS)
  try {
    const socket = await connectTo(hostOf(url), portOfProxy(url), AbortSignal.any([signal, patience]))
    socket.destroy()
  } catch (error) {
    throw proxyUnreachable(patience.aborted ? timedOut(PROXY_ANSWER_MS) : error)
  }
}

/**
 * Makes one attempt within the time limit. The next way is tried only when a proxy made no connection, so nothing
 * is sent twice.
 */
export async function overRoute<T>(
  { proxy: own }: Pick<ChannelConfig, 'proxy'>,
  target: URL,
  context: SendContext,
  attempt: (proxy: Way, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { timeoutMs = SEND_TIMEOUT_MS } = context
  const deadline = timeoutMs === null ? new AbortController().signal : AbortSignal.timeout(timeoutMs)
  const signal = context.signal ? AbortSignal.any([context.signal, deadline]) : deadline
  const ways = own
    ? [own.toLowerCase() === DIRECT ? undefined : own]
    : await untilAborted(
        chooseWays(target, context.proxies),
        signal,
        () => new HttpError('aborted', (t) => t.cancelled),
      )
  const answered = new Map<string, Promise<void>>()
  let proxyFailure: HttpError | undefined

  for (let index = 0; ; index++) {
    const [proxy, isLast] = [ways[index], index === ways.length - 1]
    try {
      if (proxy && !isLast) {
        const { host } = parseProxy(proxy)
        if (!answered.has(host)) answered.set(host, requireAnswer(proxy, signal))
        await answered.get(host)
      }
      return await attempt(proxy, signal)
    } catch (thrown) {
      const error = deadline.aborted ? timedOut(Number(timeoutMs)) : thrown
      if (!(error instanceof HttpError)) throw error
      const first = proxyFailure
      if (error.failure === 'proxy' && !isLast && !signal.aborted) proxyFailure ??= error
      else
        throw first
          ? new HttpError(error.failure, (t, language) =>
              t.nextWayFailed(first.say(t, language), error.say(t, language)),
            )
          : error
    }
  }
}

export async function readCa({ caFile }: ChannelConfig): Promise<string | undefined> {
  try {
    return caFile && (await readFile(caFile, 'utf8'))
  } catch (error) {
    throw new DeliveryError((t) => t.noCaFile(String(caFile), errorCode(error)), { permanent: true })
  }
}
