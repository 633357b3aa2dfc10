import { unescape } from 'node:querystring'
import { CHANNEL_FIELDS, type ChannelField } from '#shared/config/channel-fields'
import type { ChannelConfig } from '#shared/config/channels'
import { messageOf } from '#shared/errors'
import { channelMessages, type ChannelMessages } from '#shared/messages/channels'
import type { Language } from '#shared/messages/define'
import { KnownSecrets } from '#shared/redact/known-secrets'
import { maskSpans } from '#shared/redact/spans'
import { HttpError } from '../../net/errors'
import { clip, oneLine } from './text'

const MAX_REASON_LENGTH = 240

export interface Outlook {
  permanent: boolean
  retryAfterMs?: number
  /** The service's own. */
  code?: number
}

type Reason = (t: ChannelMessages) => string

/** A message that the service did not accept. From `sendToChannel`, its `message` is one short line with no secret. */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError'
  /** Sending the same message again is no use until someone changes a setting. */
  readonly permanent: boolean
  readonly retryAfterMs: number | undefined
  readonly code: number | undefined
  readonly reason: Reason

  constructor(reason: Reason, { permanent, retryAfterMs, code }: Outlook) {
    super(reason(channelMessages.en))
    this.reason = reason
    this.permanent = permanent
    this.retryAfterMs = retryAfterMs
    this.code = code
  }
}

/** Another program gets what the person sends to the bot. */
export class RivalError extends DeliveryError {
  constructor(how: 'polled' | 'webhook' | 'crowded') {
    super((t) => t.listening[how], { permanent: false })
  }
}

export function reasonOf(error: unknown, language: Language): string {
  if (error instanceof DeliveryError) return error.reason(channelMessages[language])
  return error instanceof HttpError ? error.describe(language) : messageOf(error)
}

/** Services quote the token or path they were given, so the channel's secrets are taken out before the text is cut. */
export function toDeliveryError(error: unknown, channel: ChannelConfig, language: Language): DeliveryError {
  const text = reasonOf(error, language)
  const masked = maskSpans(text, new KnownSecrets(secretsOf(channel).map((value) => ({ value }))).spansIn(text))
  // A refused certificate is not permanent: it is also what a hotel's sign-in page looks like.
  const traits =
    error instanceof DeliveryError ? error : { permanent: error instanceof HttpError && error.failure === 'invalid' }
  return new DeliveryError(() => clip(oneLine(masked), MAX_REASON_LENGTH), traits)
}

function secretsOf(channel: ChannelConfig): string[] {
  const fields: Record<string, ChannelField> = CHANNEL_FIELDS[channel.kind]
  return Object.entries(channel)
    .flatMap(([name, value]: [string, unknown]) => {
      if (typeof value !== 'string') {
        // "Bearer abc" may come back as "abc".
        const headers = fields[name]?.secret ? Object.values(value ?? {}).map(String) : []
        return headers.map((header) => header.replace(/^\w+ /, ''))
      }
      const inUrl = /^(https?|socks\w*):\/\//i.test(value) && URL.canParse(value) ? urlSecrets(new URL(value)) : []
      return fields[name]?.secret ? [value, value.replace(/^(bot)?\d+:/, ''), ...inUrl] : inUrl
    })
    .flatMap((secret) => [secret, unescape(secret), encodeURIComponent(oneLine(secret))])
    .filter((secret) => secret.length >= 4)
}

function urlSecrets(url: URL): string[] {
  const keys = url.pathname.split('/').filter((segment) => segment.length >= 8)
  return [url.password, url.pathname, ...keys, ...url.searchParams.values()]
}
