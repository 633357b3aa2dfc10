import type { ChannelOf } from '#shared/config/channels'
import { DeliveryError } from './errors'
import { endpoint, notTheService, postJson } from './post'
import { clip, plainText, pushBytes } from './text'
import type { Adapter, ChannelMessage, SendContext } from './types'

const PRIORITY = { info: 3, warning: 4, critical: 5 }
// Both come as HTTP 429, but a short wait cures neither, so the person must hear of them at once.
const DAILY_QUOTA = 42908
const TOO_MANY_WRONG_LOGINS = 42909

function inspect({ code, error }: Record<string, unknown>): void {
  if (code !== DAILY_QUOTA && code !== TOO_MANY_WRONG_LOGINS) return
  // What follows a semicolon is an advertisement.
  const [said] = String(error).split(';')
  throw new DeliveryError(
    (t) => t.serviceError('ntfy', String(code), said) + (code === DAILY_QUOTA ? t.dailyQuota : t.checkToken),
    { permanent: true },
  )
}

export const loginOf = ({ token }: ChannelOf<'ntfy'>) => (token ? { authorization: `Bearer ${token}` } : undefined)

/** `more` holds further fields of the message, for which its text leaves `room` bytes. */
export async function publish(
  channel: ChannelOf<'ntfy'>,
  message: ChannelMessage,
  context: SendContext,
  { room = 2200, more = {} } = {},
): Promise<void> {
  const { heading, body: text } = plainText(message)
  // Published as JSON because a Title header cannot safely hold Chinese. The push to an iPhone holds the title and
  // the start of the message twice, and is dropped without a word if it is too large.
  const body = {
    topic: channel.topic,
    title: clip(heading, 400, pushBytes),
    message: clip(text || heading, room, pushBytes),
    priority: PRIORITY[message.event === 'resolved' ? 'info' : message.severity],
    ...more,
  }
  const url = endpoint(channel.server, '/')
  const { json } = await postJson(channel, { url, headers: loginOf(channel), body, inspect }, context)
  if (typeof json.id !== 'string') throw notTheService('ntfy')
}

export const ntfy: Adapter<'ntfy'> = { minGapMs: 5000, send: publish }
