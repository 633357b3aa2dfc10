import { createHash } from 'node:crypto'
import * as z from 'zod/mini'
import type { ChannelOf } from '#shared/config/channels'
import { isRecord } from '#shared/records'
import { FEISHU } from '../../adapters/feishu'
import { callMessages, cardBytes, feishuCard, MAX_TEXT_BYTES, plain, sendCard } from '../../adapters/feishu-app'
import { notTheService, parseObject } from '../../adapters/post'
import { isWhole, plainText } from '../../adapters/text'
import type { SendContext } from '../../adapters/types'
import type { Heard, Post, Sent, Target, TwoWayAdapter } from '../types'
import { stayConnected } from './connection'
import { register } from './register'

type App = ChannelOf<'feishu-app'>

/** Feishu shows an error for a press that has no answer after 3 s. */
const ANSWER_WITHIN_MS = 2500

const person = z.object({ open_id: z.string() })
const header = <Type extends string>(type: Type) => z.object({ event_id: z.string(), event_type: z.literal(type) })
const pressed = z.object({
  header: header('card.action.trigger'),
  event: z.object({
    operator: person,
    action: z.object({ value: z.optional(z.unknown()) }),
    context: z.object({ open_message_id: z.string() }),
  }),
})
const written = z.object({
  header: header('im.message.receive_v1'),
  event: z.object({
    sender: z.object({ sender_id: person, sender_type: z.literal('user') }),
    message: z.object({
      message_id: z.string(),
      parent_id: z.optional(z.string()),
      create_time: z.optional(z.string()),
      chat_type: z.literal('p2p'),
      message_type: z.literal('text'),
      content: z.string(),
    }),
  }),
})
const stored = z.object({ body: z.object({ content: z.string() }), update_time: z.optional(z.string()) })

function cardOf({ message, buttons }: Post) {
  const rows = buttons.map((row) => ({
    tag: 'action',
    actions: row.map(({ label, value, tone }) => ({
      tag: 'button',
      text: plain(label),
      type: tone ?? 'default',
      value: { key: value },
    })),
  }))
  return feishuCard(message, rows)
}

/** Feishu may add an id or a default to what it was sent, but never a part with something in it. */
function holds(read: unknown, sent: unknown): boolean {
  if (Array.isArray(sent)) {
    return Array.isArray(read) && read.length === sent.length && sent.every((item, index) => holds(read[index], item))
  }
  if (!isRecord(sent)) return read === sent
  if (!isRecord(read)) return false
  const isSlight = (value: unknown) => typeof value !== 'object' || Object.keys(value ?? {}).length === 0
  return Object.keys({ ...read, ...sent }).every((key) =>
    Object.hasOwn(sent, key) ? holds(read[key], sent[key]) : isSlight(read[key]),
  )
}

/** A press says nothing of the card that it was on, so that is asked for. */
async function readBack(app: App, id: string, context: SendContext) {
  const query = { card_msg_content_type: 'user_card_content' }
  const { items } = await callMessages(app, { method: 'GET', id, query }, context)
  const { data } = stored.safeParse(Object(items)[0])
  if (!data) throw notTheService(FEISHU.name)
  const { body, update_time: at = '0' } = data
  return {
    card: parseObject(body.content),
    version: `${at} ${createHash('sha256').update(body.content).digest('hex')}`,
  }
}

/** The time in `version` gives away a change that was taken back. Without one, no press can be vouched for. */
async function stamped(app: App, id: string, card: object, context: SendContext): Promise<Sent> {
  const read = await readBack(app, id, context).catch(() => undefined)
  return { id, stamp: JSON.stringify({ card, version: read?.version }) }
}

const targetOf = (app: App, id: string, context: SendContext, writtenAt = Infinity): Target => ({
  id,
  async compare({ stamp }) {
    const { card, version } = parseObject(stamp)
    const read = await readBack(app, id, context)
    if (!holds(read.card, card) || (version && version !== read.version)) return 'altered'
    if (!version) throw notTheService(FEISHU.name)
    return writtenAt < Number.parseInt(read.version) ? 'earlier' : 'same'
  },
})

function heardIn(raw: unknown, answer: (result?: object) => void, app: App, context: SendContext): Heard | undefined {
  const press = pressed.safeParse(raw).data
  if (press) {
    const { operator, action, context: where } = press.event
    let isAnswered = false
    const answerOnce = (result?: object) => {
      if (!isAnswered) answer(result)
      isAnswered = true
    }
    const deadline = setTimeout(answerOnce, ANSWER_WITHIN_MS).unref()
    return {
      type: 'press',
      id: press.header.event_id,
      user: operator.open_id,
      chat: [],
      on: targetOf(app, where.open_message_id, context),
      value: String(Object(action.value).key),
      async confirm(content) {
        clearTimeout(deadline)
        if (isAnswered) throw new Error('the time for an answer has passed')
        answerOnce({ toast: { type: 'info', content } })
      },
    }
  }
  answer()
  const { sender, message } = written.safeParse(raw).data?.event ?? {}
  const { text } = parseObject(message?.content ?? '')
  if (!sender || !message || typeof text !== 'string') return undefined
  const { open_id: userId } = sender.sender_id
  return {
    type: 'text',
    id: message.message_id,
    user: userId,
    chat: [],
    on: message.parent_id ? targetOf(app, message.parent_id, context, Number(message.create_time)) : undefined,
    text,
    sender: { name: userId, fields: { userId } },
  }
}

export const adapter: TwoWayAdapter<'feishu-app'> = {
  maxButtons: 24,
  takesText: true,
  fits: (message) => isWhole(message) && cardBytes(plainText(message).body) <= MAX_TEXT_BYTES,
  inbox: ({ server, appId, appSecret }) => `${new URL(server).host} ${appId} ${appSecret}`,
  async send(app, post, context) {
    const card = cardOf(post)
    const { message_id: id } = await sendCard(app, card, context)
    if (typeof id !== 'string') throw notTheService(FEISHU.name)
    return stamped(app, id, card, context)
  },
  async edit(app, id, post, context) {
    const card = cardOf(post)
    await callMessages(app, { method: 'PATCH', id, body: { content: JSON.stringify(card) } }, context)
    return stamped(app, id, card, context)
  },
  listen: (app, listener, context) =>
    stayConnected(
      app,
      () => listener.ready(),
      (event, answer) => {
        const heard = heardIn(event, answer, app, context)
        if (heard) listener.heard(heard)
      },
      context,
    ),
  register,
}
