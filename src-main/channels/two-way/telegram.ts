import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod/mini'
import type { ChannelOf } from '#shared/config/channels'
import { SECOND } from '#shared/time'
import { DeliveryError } from '../adapters/errors'
import { notTheService } from '../adapters/post'
import { callTelegram, MAX_TEXT_LENGTH, telegramChat, telegramText } from '../adapters/telegram'
import { clip, isWhole, plainText } from '../adapters/text'
import type { SendContext } from '../adapters/types'
import type { Heard, Post, Sent, Target, TwoWayAdapter } from './types'

/** The longest that Telegram allows, and below the minute after which many proxies drop a quiet connection. */
const POLL_SECONDS = 50
const POLL_SLACK_MS = 15 * SECOND
const MAX_CONFIRMATION_LENGTH = 200

const user = z.object({ id: z.number(), first_name: z.optional(z.string()), username: z.optional(z.string()) })
const shown = z.object({
  message_id: z.number(),
  chat: z.object({ id: z.number(), username: z.optional(z.string()) }),
  date: z.number(),
  edit_date: z.optional(z.number()),
  text: z.optional(z.string()),
  entities: z.optional(z.unknown()),
  reply_markup: z.optional(z.unknown()),
})
const update = z.object({
  update_id: z.number(),
  callback_query: z.optional(z.object({ id: z.string(), from: user, message: shown, data: z.string() })),
  message: z.optional(
    z.extend(shown, {
      from: user,
      text: z.string(),
      reply_to_message: z.optional(z.extend(shown, { from: z.optional(z.object({ is_bot: z.boolean() })) })),
      is_topic_message: z.optional(z.boolean()),
      message_thread_id: z.optional(z.number()),
      // The person did not write what they forward, nor what a bot offered them.
      forward_origin: z.optional(z.undefined()),
      via_bot: z.optional(z.undefined()),
    }),
  ),
})
type Shown = z.output<typeof shown>

/** The time of the last edit leads. It gives away a change that was taken back before the press was collected. */
const sentAs = ({ chat, message_id, edit_date = 0, text, entities, reply_markup }: Shown): Sent => ({
  id: `${chat.id}:${message_id}`,
  stamp: `${edit_date} ${JSON.stringify([text, entities, reply_markup])}`,
})

/** A reply is written at `writtenAt`, but quotes its message as it is when the reply is collected. */
function targetOf(message: Shown, writtenAt = Infinity): Target {
  const { id, stamp } = sentAs(message)
  return {
    id,
    async compare(sent) {
      const editedAt = Number.parseInt(sent.stamp)
      if (Number.parseInt(stamp) > editedAt) return 'altered'
      return stamp === sent.stamp && writtenAt >= editedAt ? 'same' : 'earlier'
    },
  }
}

const namesOf = ({ chat }: Shown) => [String(chat.id), ...(chat.username ? [`@${chat.username}`] : [])]

function heardIn(raw: unknown, channel: ChannelOf<'telegram'>, context: SendContext): Heard | undefined {
  const { update_id: id, callback_query: press, message } = update.safeParse(raw).data ?? {}
  if (press) {
    return {
      type: 'press',
      id: String(id),
      user: String(press.from.id),
      chat: namesOf(press.message),
      on: targetOf(press.message),
      value: press.data,
      async confirm(text) {
        const body = { callback_query_id: press.id, text: clip(text, MAX_CONFIRMATION_LENGTH) }
        await callTelegram(channel, 'answerCallbackQuery', body, context)
      },
    }
  }
  if (!message) return undefined
  const { from, chat, reply_to_message: quoted } = message
  const threadId = message.is_topic_message ? message.message_thread_id : undefined
  return {
    type: 'text',
    id: String(id),
    user: String(from.id),
    chat: namesOf(message),
    on: quoted?.from?.is_bot ? targetOf(quoted, message.date) : undefined,
    text: message.text,
    sender: {
      name: [from.first_name, from.username && `@${from.username}`].filter(Boolean).join(' '),
      fields: { chatId: chat.id, userId: from.id, threadId },
    },
  }
}

const bodyOf = ({ message, buttons }: Post) => ({
  ...telegramText(message),
  reply_markup: {
    inline_keyboard: buttons.map((row) => row.map(({ label, value }) => ({ text: label, callback_data: value }))),
  },
})

function readSent(result: unknown): Sent {
  const { data } = shown.safeParse(result)
  if (!data) throw notTheService('Telegram')
  return sentAs(data)
}

export const adapter: TwoWayAdapter<'telegram'> = {
  maxButtons: 40,
  takesText: true,
  fits(message) {
    const { heading, body } = plainText(message)
    return isWhole(message) && `${heading}\n${body}`.length <= MAX_TEXT_LENGTH
  },
  inbox: ({ server, token }) => `${new URL(server).host} ${token.replace(/^bot/, '')}`,
  send: async (channel, post, context) =>
    readSent(await callTelegram(channel, 'sendMessage', { ...telegramChat(channel), ...bodyOf(post) }, context)),
  async edit(channel, id, post, context) {
    const [chat_id, message_id] = id.split(':').map(Number)
    try {
      return readSent(await callTelegram(channel, 'editMessageText', { chat_id, message_id, ...bodyOf(post) }, context))
    } catch (error) {
      // Only a message without buttons can be so, since their values are new each time. No press will match it.
      if (error instanceof DeliveryError && /not modified/.test(error.message)) return { id, stamp: '' }
      throw error
    }
  },
  async listen(channel, listener, context) {
    const polling = { ...context, timeoutMs: POLL_SECONDS * SECOND + POLL_SLACK_MS }
    let offset: number | undefined
    // The first poll returns at once, to show that the token is good.
    for (let timeout = 0; ; timeout = POLL_SECONDS) {
      const startedAt = performance.now()
      // Named each time, since whoever holds the token can change them.
      const body = { offset, timeout, allowed_updates: ['message', 'callback_query'] }
      const updates = await callTelegram(channel, 'getUpdates', body, timeout ? polling : context)
      if (!Array.isArray(updates)) throw notTheService('Telegram')
      if (!timeout) listener.ready()
      for (const heard of updates.flatMap((raw) => heardIn(raw, channel, context) ?? [])) listener.heard(heard)
      // An offset is sent only to confirm, because after a quiet week the numbers start anywhere.
      offset = updates.length ? Number(Object(updates.at(-1)).update_id) + 1 : undefined
      const isHasty = timeout && !offset && performance.now() - startedAt < SECOND
      if (isHasty) await delay(SECOND, undefined, { signal: context.signal })
    }
  },
  async pairingLink(channel, code, context) {
    const { username } = Object(await callTelegram(channel, 'getMe', {}, context))
    return `https://t.me/${encodeURIComponent(String(username))}?start=${code}`
  },
}
