import type { AlertKind } from '#shared/config/alerts'
import type { ChannelConfig, ChannelKind, ChannelOf } from '#shared/config/channels'
import type { Language } from '#shared/messages/define'
import type { ProxySources } from '../../net/http/choose-proxy'
import type { HttpClient } from '../../net/http/types'

export interface ChannelMessage {
  event: 'raised' | 'resolved' | 'reminder' | 'test' | 'report'
  /** For `resolved`: the fault is known to be over, and not only unwatched or old. */
  recovered?: boolean
  severity: ChannelConfig['minSeverity']
  /** `title` and `lines` are plain text in the user's language. Each adapter escapes and shortens them. */
  title: string
  lines: string[]
  /** What a webhook receives. */
  alert: object
  /** The alerts that it tells of, from which its buttons follow. */
  about?: { id: string; kind: AlertKind; session: string | null; isOpen: boolean }[]
}

export interface SendContext {
  http: HttpClient
  proxies: ProxySources
  language: Language
  signal?: AbortSignal
  /** For one request, in place of 20 s. Null for a stream, which watches its own silence. */
  timeoutMs?: number | null
}

export interface Adapter<Kind extends ChannelKind> {
  /** The shortest time between two messages that stays within the service's rate limit for ever. */
  minGapMs: number
  send(channel: ChannelOf<Kind>, message: ChannelMessage, context: SendContext): Promise<void>
}
