import { randomBytes } from 'node:crypto'
import { StringDecoder } from 'node:string_decoder'
import type { ChannelOf } from '#shared/config/channels'
import { channelMessages } from '#shared/messages/channels'
import { SECOND } from '#shared/time'
import { DeliveryError } from '../../adapters/errors'
import { loginOf, publish } from '../../adapters/ntfy'
import { endpoint, parseObject, postJson } from '../../adapters/post'
import { isWhole, plainText, pushBytes } from '../../adapters/text'
import type { SendContext } from '../../adapters/types'
import type { Listener, Post, Press, TwoWayAdapter } from '../types'
import { exposure, FORBIDDEN, withoutLogin } from './exposure'

type Ntfy = ChannelOf<'ntfy'>

/** What Apple's 4,096 bytes leave for the text, beside three buttons. */
const ROOM = 1400
const LOW_PRIORITY = 2
/** The server sends a keepalive every 45 s. */
const MAX_SILENCE_MS = 150 * SECOND
const OPEN_WITHIN_MS = 20 * SECOND
const MAX_LINE_LENGTH = 64 * 1024
const PRESS = /^([\w-]{16}) ([\w-]{1,32})$/

/** A button carries no login: all who can read the alert topic would have it, and so would the push service. */
const replyUrl = ({ server, replyTopic }: Ntfy) => withoutLogin(endpoint(server, `/${replyTopic}`))

async function put(channel: Ntfy, id: string, { message, buttons }: Post, context: SendContext, more = {}) {
  const url = replyUrl(channel).href
  const actions = buttons.flat().map(({ label, value }) => ({ action: 'http', label, url, body: `${id} ${value}` }))
  await publish(channel, message, context, { room: ROOM, more: { sequence_id: id, actions, ...more } })
  return { id, stamp: '' }
}

function pressIn({ id, event, message }: Record<string, unknown>): Press | undefined {
  const [, on, value] = (event === 'message' && PRESS.exec(String(message))) || []
  if (!on || !value) return undefined
  // To put a value into another message, one has to read it, and could then as well post it.
  return { type: 'press', id: String(id), user: null, chat: [], on: { id: on, compare: async () => 'same' }, value }
}

/** An iPhone shows nothing when a press is refused. With a message that is not valid, the test publishes nothing. */
async function refusesPresses(channel: Ntfy, context: SendContext): Promise<boolean> {
  let isForbidden = false
  const inspect = ({ code }: Record<string, unknown>) => void (isForbidden = code === FORBIDDEN)
  await postJson(channel, { url: replyUrl(channel), headers: { priority: 'none' }, inspect }, context).catch(() => {})
  return isForbidden
}

/** By the server's own clock, so that a new connection gets the presses made since the last was lost. */
const heardUntil = new WeakMap<Listener, number>()

async function listen(channel: Ntfy, listener: Listener, context: SendContext): Promise<never> {
  const url = endpoint(channel.server, `/${channel.replyTopic}/json`)
  if (heardUntil.has(listener)) url.searchParams.set('since', String(heardUntil.get(listener)))
  const hasLogin = Boolean(channel.token || url.username || url.password)
  let isRefused = hasLogin && (await refusesPresses(channel, context))
  const ready = () => listener.ready(isRefused ? channelMessages[context.language].listening.closedReplies : undefined)
  async function lookAgain() {
    isRefused = await refusesPresses(channel, context)
    if (!isRefused && !signal.aborted) ready()
  }

  const ending = new AbortController()
  const signal = AbortSignal.any([ending.signal, ...(context.signal ? [context.signal] : [])])
  let watchdog = setTimeout(() => ending.abort(), OPEN_WITHIN_MS)
  const decoder = new StringDecoder()
  let rest = ''
  function onChunk(chunk: Buffer) {
    const lines = (rest + decoder.write(chunk)).split('\n')
    rest = lines.pop()?.slice(-MAX_LINE_LENGTH) ?? ''
    for (const event of lines.map(parseObject)) {
      if (typeof event.time !== 'number') continue
      clearTimeout(watchdog)
      watchdog = setTimeout(() => ending.abort(), MAX_SILENCE_MS)
      heardUntil.set(listener, event.time)
      if (event.event === 'open') ready()
      else if (isRefused && event.event === 'keepalive') void lookAgain()
      const press = pressIn(event)
      if (press) listener.heard(press)
    }
  }

  let why: 'closed' | 'silent' = 'closed'
  try {
    const stream = { url, method: 'GET' as const, headers: loginOf(channel), onChunk }
    await postJson(channel, stream, { ...context, signal, timeoutMs: null })
  } catch (error) {
    if (!ending.signal.aborted) throw error
    why = 'silent'
  } finally {
    clearTimeout(watchdog)
    ending.abort()
  }
  throw new DeliveryError((t) => t.listening[why]('ntfy'), { permanent: false })
}

export const adapter: TwoWayAdapter<'ntfy'> = {
  maxButtons: 3,
  takesText: false,
  fits: (message) => isWhole(message) && pushBytes(plainText(message).body) <= ROOM,
  inbox: ({ server, replyTopic }) => `${new URL(server).host} ${replyTopic}`,
  send: (channel, post, context) => put(channel, randomBytes(12).toString('base64url'), post, context),
  // It takes the earlier one's place, without a sound.
  edit: (channel, id, post, context) => put(channel, id, post, context, { priority: LOW_PRIORITY }),
  listen,
  exposure,
}
