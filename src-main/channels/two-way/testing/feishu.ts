import { type WebSocket, WebSocketServer } from 'ws'
import { decodeFrame, encodeFrame } from '../feishu/frame'
import { type Phone, serveApi } from './phone'

const APP = { appId: 'cli_0123456789abcdef', appSecret: 'stand-in-app-secret' }
const USERS = { person: 'ou_owner', stranger: 'ou_stranger' }
const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 }
const PART_BYTES = 256

type Json = Record<string, any>
type Reply = [number, Json]

const ok = (data: Json = {}): Reply => [200, { code: 0, msg: 'success', data }]
const refuse = (code: number, msg: string): Reply => [400, { code, msg }]

/** Feishu's open platform for one app: cards, the long connection, and creating the app by QR code. */
export async function startFeishu() {
  const messages = new Map<string, Json>()
  const answers = new Map<string, (text: string) => void>()
  const sockets: WebSocket[] = []
  const waiting: Json[] = []
  let connections = 0
  let last: Json = {}
  let [serial, time, token, isBroken, mayRead] = [0, 0, 't-1', false, true]
  let registration: Json = { error: 'authorization_pending' }
  const now = () => String((time = Math.max(time + 1, Date.now())))

  /** In parts, as large events come. The real service picks a connection at random, and this the oldest. */
  function deliver(event: Json) {
    const [socket] = sockets
    if (!socket) return void waiting.push(event)
    const bytes = Buffer.from(JSON.stringify((last = event)))
    const sum = Math.ceil(bytes.length / PART_BYTES)
    const about = { type: 'event', message_id: event.header.event_id, trace_id: 'trace', sum: String(sum) }
    for (let seq = 0; seq < sum; seq++) {
      const headers = Object.entries({ ...about, seq: String(seq) })
      const payload = bytes.subarray(seq * PART_BYTES, (seq + 1) * PART_BYTES)
      socket.send(encodeFrame({ seqId: 2n ** 60n, logId: 7n, service: 33n, method: 1n, headers, payload }))
    }
  }

  function emit(type: string, event: Json) {
    const header = { event_id: `event-${++serial}`, event_type: type, create_time: now(), app_id: APP.appId }
    deliver({ schema: '2.0', header, event })
    return header.event_id
  }

  function onFrame(socket: WebSocket, bytes: Buffer) {
    const frame = decodeFrame(bytes)!
    const { type, message_id: id = '' } = Object.fromEntries(frame.headers)
    if (type === 'ping') {
      socket.send(
        encodeFrame({ ...frame, headers: [['type', 'pong']], payload: Buffer.from(JSON.stringify(CLIENT_CONFIG)) }),
      )
      for (const event of waiting.splice(0)) deliver(event)
      return
    }
    const { data } = JSON.parse(String(frame.payload))
    answers.get(id)?.(data ? JSON.parse(String(Buffer.from(data, 'base64'))).toast.content : '')
  }

  function messagesApi(method: string, id: string | undefined, query: URLSearchParams, body: Json): Reply {
    if (Buffer.byteLength(JSON.stringify(body)) > 30_000) return refuse(230025, 'The message is too long')
    if (method === 'POST') {
      const isKnown = query.get('receive_id_type') === 'open_id' && Object.values(USERS).includes(body.receive_id)
      if (!isKnown || body.msg_type !== 'interactive') return refuse(230001, 'invalid receive_id')
      const message = {
        message_id: `om_${++serial}`,
        update_time: now(),
        updated: false,
        body: { content: body.content },
      }
      messages.set(message.message_id, message)
      return ok(message)
    }
    const message = messages.get(id ?? '')
    if (!message) return refuse(230011, 'The message was withdrawn')
    if (method === 'GET') {
      if (!mayRead) return refuse(99991672, 'Access denied. The scope im:message:readonly is required')
      const isWhole = query.get('card_msg_content_type') === 'user_card_content'
      return ok({ items: [isWhole ? message : { ...message, body: { content: '{"title":""}' } }] })
    }
    const isShared = (content: string) => JSON.parse(content).config?.update_multi === true
    if (!isShared(body.content) || !isShared(message.body.content)) return refuse(230099, 'not a shared card')
    Object.assign(message, { update_time: now(), updated: true, body: { content: body.content } })
    return ok()
  }

  const { server, url, close } = await serveApi(({ pathname, searchParams }, text, { method = '', headers }): Reply => {
    if (pathname === '/oauth/v1/app/registration') {
      if (new URLSearchParams(text).get('action') === 'poll') return [registration.error ? 400 : 200, registration]
      return [200, { device_code: 'device', verification_uri_complete: `${url}/scan?user_code=AB12`, interval: 1 }]
    }
    const body = JSON.parse(text || '{}')
    if (pathname === '/callback/ws/endpoint') {
      if (body.AppSecret !== APP.appSecret) return [200, { code: 514, msg: 'auth failed', data: {} }]
      if (isBroken) return [200, { code: 1, msg: 'system busy', data: {} }]
      return ok({
        URL: `${url.replace('http', 'ws')}/ws/v2?fpid=1&device_id=9&service_id=33`,
        ClientConfig: CLIENT_CONFIG,
      })
    }
    if (pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (body.app_secret !== APP.appSecret) return [200, { code: 10014, msg: 'app secret invalid' }]
      return [200, { code: 0, msg: 'ok', tenant_access_token: token, expire: 7200 }]
    }
    if (headers.authorization !== `Bearer ${token}`) return refuse(99991663, 'Invalid access token')
    const path = /^\/open-apis\/im\/v1\/messages(?:\/(\w+))?$/.exec(pathname)
    return path ? messagesApi(method, path[1], searchParams, body) : [404, {}]
  })
  new WebSocketServer({ server }).on('connection', (socket) => {
    // The official SDK misses what is sent before it has spoken.
    socket.once('message', () => (connections++, sockets.push(socket)))
    socket.on('message', (bytes: Buffer) => onFrame(socket, bytes)).on('error', () => {})
    socket.on('close', () => sockets.includes(socket) && sockets.splice(sockets.indexOf(socket), 1))
  })

  const phone: Phone = {
    url,
    channel: { kind: 'feishu-app', server: url, ...APP, userId: USERS.person },
    messages: () =>
      Array.from(messages.values(), ({ message_id: id, body }) => {
        const { header, elements } = JSON.parse(body.content)
        return {
          id,
          text: [header.title.content, ...elements.flatMap(({ text }: Json) => text?.content ?? [])].join('\n'),
          buttons: elements
            .flatMap(({ actions = [] }: Json) => actions)
            .map(({ text, value }: Json) => ({ label: text.content, value: value.key })),
        }
      }),
    connections: () => connections,
    isHeard: () => sockets.length > 0,
    press: (message, key, by) =>
      new Promise((resolve) => {
        const context = { open_message_id: message, open_chat_id: 'oc_chat' }
        const operator = { open_id: USERS[by ?? 'person'] }
        answers.set(
          emit('card.action.trigger', { operator, action: { tag: 'button', value: { key } }, context }),
          resolve,
        )
      }),
    write(text, { replyTo, by } = {}) {
      const about = { message_id: `om_${++serial}`, parent_id: replyTo, create_time: now(), chat_type: 'p2p' }
      emit('im.message.receive_v1', {
        sender: { sender_id: { open_id: USERS[by ?? 'person'] }, sender_type: 'user' },
        message: { ...about, message_type: 'text', content: JSON.stringify({ text }) },
      })
    },
    deliverAgain: () => deliver(last),
    breakListening(broken) {
      isBroken = broken
      if (broken) for (const socket of sockets.splice(0)) socket.terminate()
    },
    close,
  }
  return {
    ...phone,
    /** Calls the messages API as any holder of the app's secret can. */
    call: (method: string, id: string | undefined, body: Json = {}) =>
      messagesApi(
        method,
        id,
        new URLSearchParams({ receive_id_type: 'open_id', card_msg_content_type: 'user_card_content' }),
        body,
      )[1],
    /** The person scans the QR code, and confirms or not. */
    scan(isConfirmed = true) {
      const created = { client_id: APP.appId, client_secret: APP.appSecret, user_info: { open_id: USERS.person } }
      registration = isConfirmed ? created : { error: 'access_denied' }
    },
    revokeToken: () => void (token += '1'),
    forbidReading: (isForbidden: boolean) => void (mayRead = !isForbidden),
  }
}
