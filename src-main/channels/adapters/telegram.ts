import type { ChannelOf } from '#shared/config/channels'
import type { ChannelMessages } from '#shared/messages/channels'
import { DeliveryError, RivalError } from './errors'
import { endpoint, notTheService, postJson, retryAfter } from './post'
import { clip, plainText } from './text'
import type { Adapter, ChannelMessage, SendContext } from './types'

export const MAX_TEXT_LENGTH = 4096

/** The fields that a new message and an edit share. */
export function telegramText(message: ChannelMessage) {
  const { label, heading, body: details } = plainText(message)
  const text = clip(`${heading}\n${details}`.trim(), MAX_TEXT_LENGTH)
  // With no parse mode nothing is markup, and inside code Telegram finds no mention, link or /command.
  const entities = [
    { type: 'code', offset: label.length, length: heading.length - label.length },
    { type: 'pre', offset: heading.length + 1, length: text.length - heading.length - 1 },
  ].filter(({ length }) => length > 0)
  return { text, entities, link_preview_options: { is_disabled: true } }
}

export const telegramChat = ({ chatId, threadId }: ChannelOf<'telegram'>) => ({
  chat_id: chatId,
  message_thread_id: threadId && Number(threadId),
})

export async function callTelegram(
  channel: ChannelOf<'telegram'>,
  method: string,
  body: object,
  context: SendContext,
): Promise<unknown> {
  const url = endpoint(channel.server, `/bot${channel.token.replace(/^bot/, '')}/${method}`)
  const { json } = await postJson(channel, { url, body, inspect }, context)
  if (json.ok !== true) throw notTheService('Telegram')
  return json.result
}

export const telegram: Adapter<'telegram'> = {
  minGapMs: 3100,
  async send(channel, message, context) {
    await callTelegram(channel, 'sendMessage', { ...telegramChat(channel), ...telegramText(message) }, context)
  },
}

function inspect({ ok, error_code: code, description, parameters }: Record<string, unknown>): void {
  if (ok !== false) return
  if (code === 409) throw new RivalError(/webhook/i.test(String(description)) ? 'webhook' : 'polled')
  const { retry_after: seconds, migrate_to_chat_id: newChat }: Record<string, unknown> = Object(parameters)
  const advice = (t: ChannelMessages) =>
    newChat ? t.setChatId(String(newChat)) : code === 401 || code === 404 ? t.checkToken : ''
  throw new DeliveryError((t) => t.serviceError('Telegram', String(code), String(description)) + advice(t), {
    permanent: code !== 429 && Number(code) < 500,
    retryAfterMs: retryAfter(seconds),
  })
}
