import type { ChannelMessages } from '#shared/messages/channels'
import { DeliveryError } from './errors'
import { endpoint, notTheService, postJson, retryAfter } from './post'
import { clip, plainText } from './text'
import type { Adapter } from './types'

export const telegram: Adapter<'telegram'> = {
  minGapMs: 3100,
  async send(channel, message, context) {
    const { label, heading, body: details } = plainText(message)
    const text = clip(`${heading}\n${details}`.trim(), 4096)
    // With no parse mode nothing is markup, and inside code Telegram finds no mention, link or /command.
    const entities = [
      { type: 'code', offset: label.length, length: heading.length - label.length },
      { type: 'pre', offset: heading.length + 1, length: text.length - heading.length - 1 },
    ].filter(({ length }) => length > 0)
    const body = {
      chat_id: channel.chatId,
      message_thread_id: channel.threadId && Number(channel.threadId),
      text,
      entities,
      link_preview_options: { is_disabled: true },
    }
    const url = endpoint(channel.server, `/bot${channel.token.replace(/^bot/, '')}/sendMessage`)
    const { json } = await postJson(channel, { url, body, inspect }, context)
    if (json.ok !== true) throw notTheService('Telegram')
  },
}

function inspect({ ok, error_code: code, description, parameters }: Record<string, unknown>): void {
  if (ok !== false) return
  const { retry_after: seconds, migrate_to_chat_id: newChat }: Record<string, unknown> = Object(parameters)
  const advice = (t: ChannelMessages) =>
    newChat ? t.setChatId(String(newChat)) : code === 401 || code === 404 ? t.checkToken : ''
  throw new DeliveryError((t) => t.serviceError('Telegram', String(code), String(description)) + advice(t), {
    permanent: code !== 429 && Number(code) < 500,
    retryAfterMs: retryAfter(seconds),
  })
}
