import type { ChannelConfig } from '#shared/config/channels'
import { messageOf } from '#shared/errors'
import { expandEnv } from '#shared/input/env'
import type { Language } from '#shared/messages/define'
import type { ProxySources } from '../net/http/choose-proxy'
import type { HttpClient } from '../net/http/types'
import type { ChannelMessage } from './adapters'
import type { SendContext } from './adapters/types'

/** `gapMs` is the time to leave before the next message. */
export type Attempt =
  | { ok: true; gapMs: number }
  | { ok: false; error: string; permanent: boolean; retryAfterMs?: number }

/** Carries messages off this computer. Nothing that does so is loaded before the first one. */
export interface Courier {
  /** One attempt. Never rejects. */
  send(channel: ChannelConfig, message: ChannelMessage, language: Language): Promise<Attempt>
  /** Resolves with what went wrong, or null. */
  ping(url: string, language: Language): Promise<string | null>
  contextFor(language: Language): Promise<SendContext>
  close(): void
}

export function createCourier(proxies: ProxySources): Courier {
  const closing = new AbortController()
  let http: HttpClient | undefined

  async function contextFor(language: Language) {
    const { createHttpClient } = await import('../net/http/client')
    return { http: (http ??= createHttpClient()), proxies, signal: closing.signal, language }
  }

  return {
    contextFor,
    async send(channel, message, language) {
      const { value, issues } = expandEnv(channel, process.env, language)
      if (issues[0]) return { ok: false, error: issues[0].message, permanent: true }
      try {
        const { minGapMs, sendToChannel } = await import('./adapters')
        await sendToChannel(value, message, await contextFor(language))
        return { ok: true, gapMs: minGapMs(channel.kind) }
      } catch (error) {
        const { permanent = false, retryAfterMs }: { permanent?: boolean; retryAfterMs?: number } = Object(error)
        return { ok: false, error: messageOf(error), permanent, retryAfterMs }
      }
    },
    async ping(url, language) {
      const { value, issues } = expandEnv(url, process.env, language)
      if (issues[0]) return issues[0].message
      try {
        const { ping } = await import('./adapters/ping')
        return await ping(value, await contextFor(language))
      } catch (error) {
        return messageOf(error)
      }
    },
    close() {
      closing.abort()
      http?.close()
    },
  }
}
