import { once } from 'node:events'
import { isIP } from 'node:net'
import { connect as secure } from 'node:tls'
import { WebSocket } from 'ws'
import type { ChannelOf } from '#shared/config/channels'
import { SECOND } from '#shared/time'
import { hostOf } from '../../../net/connect'
import { toHttpError } from '../../../net/errors'
import { openSocket } from '../../../net/http/tunnel'
import { DeliveryError, RivalError } from '../../adapters/errors'
import { FEISHU } from '../../adapters/feishu'
import { askBot } from '../../adapters/group-bot'
import { endpoint, notTheService, parseObject } from '../../adapters/post'
import { overRoute, readCa } from '../../adapters/route'
import type { SendContext } from '../../adapters/types'
import { decodeFrame, encodeFrame, type Frame } from './frame'

type App = ChannelOf<'feishu-app'>

const ENDPOINT = { ...FEISHU, passing: new Map([...FEISHU.passing, [1, undefined], [1000040343, undefined]]) }
const TOO_MANY_CONNECTIONS = 1000040350
const PING_SECONDS = { least: 1, most: 120 }
const PONG_MS = 15 * SECOND
const MAX_FRAME_BYTES = 2 ** 20
const MAX_PARTS = 16
const MAX_UNFINISHED = 8

/** `answer` must be called once, within 3 s, or the event is sent again. */
export type OnEvent = (event: unknown, answer: (result?: object) => void) => void

async function findEndpoint(app: App, context: SendContext) {
  const post = {
    url: endpoint(app.server, '/callback/ws/endpoint'),
    body: { AppID: app.appId, AppSecret: app.appSecret },
  }
  const { data } = await askBot(ENDPOINT, app, post, context).catch((error: unknown) => {
    throw error instanceof DeliveryError && error.code === TOO_MANY_CONNECTIONS ? new RivalError('crowded') : error
  })
  const { URL: address, ClientConfig: config } = Object(data)
  if (!/^wss?:\/\//.test(address) || !URL.canParse(address)) throw notTheService(FEISHU.name)
  const seconds = Number(config?.PingInterval) || PING_SECONDS.most
  return {
    url: endpoint(address.replace(/^ws/, 'http')),
    pingMs: Math.min(Math.max(seconds, PING_SECONDS.least), PING_SECONDS.most) * SECOND,
  }
}

/** `prepare` runs before the handshake, with which the first frames may come. */
async function open(app: App, url: URL, context: SendContext, prepare: (socket: WebSocket) => void) {
  const [host, isSecure, ca] = [hostOf(url), url.protocol === 'https:', await readCa(app)]
  const port = Number(url.port) || (isSecure ? 443 : 80)
  return overRoute(app, url, context, async (proxy, signal) => {
    const plain = await openSocket({ host, port, proxy, ca, signal })
    const stream = isSecure ? secure({ socket: plain, host, servername: isIP(host) ? '' : host, ca }) : plain
    const socket = new WebSocket(url, { createConnection: () => stream, maxPayload: MAX_FRAME_BYTES })
    // A close follows every error.
    prepare(socket.on('error', () => {}))
    await once(socket, 'open', { signal }).catch((error: unknown) => {
      socket.terminate()
      stream.destroy()
      throw toHttpError(error)
    })
    return socket
  })
}

/** A large event comes in numbered parts. The function gives the whole once it has them all. */
function joiner() {
  const unfinished = new Map<string, Map<number, Buffer>>()
  return ({ message_id: id = '', sum = '1', seq = '0' }: Record<string, string>, payload: Buffer) => {
    if (!(Number(seq) < Number(sum) && Number(sum) <= MAX_PARTS)) return undefined
    const parts = (unfinished.get(id) ?? new Map<number, Buffer>()).set(Number(seq), payload)
    unfinished.delete(id)
    if (parts.size >= Number(sum)) return Buffer.concat([...parts].sort(([a], [b]) => a - b).map(([, part]) => part))
    if (unfinished.size >= MAX_UNFINISHED) unfinished.clear()
    unfinished.set(id, parts)
    return undefined
  }
}

function acknowledgement(frame: Frame, tookMs: number, result?: object): Buffer {
  const data = result && Buffer.from(JSON.stringify(result)).toString('base64')
  return encodeFrame({
    ...frame,
    headers: [...frame.headers, ['biz_rt', String(Math.round(tookMs))]],
    payload: Buffer.from(JSON.stringify({ code: 200, data })),
  })
}

/** Keeps one long connection until it fails. */
export async function stayConnected(
  app: App,
  ready: () => void,
  onEvent: OnEvent,
  context: SendContext,
): Promise<never> {
  const { url, pingMs } = await findEndpoint(app, context)
  const join = joiner()
  let pongDue: NodeJS.Timeout | undefined
  const socket = await open(app, url, context, (opening) =>
    opening.on('message', (bytes: Buffer) => {
      clearTimeout(pongDue)
      pongDue = undefined
      const frame = decodeFrame(bytes)
      const event = frame?.method === 1n && join(Object.fromEntries(frame.headers), frame.payload)
      const arrivedAt = performance.now()
      if (!event) return
      onEvent(parseObject(String(event)), (result) =>
        opening.send(acknowledgement(frame, performance.now() - arrivedAt, result), () => {}),
      )
    }),
  )

  const service = BigInt(/^\d+$/.exec(url.searchParams.get('service_id') ?? '')?.[0] ?? 0)
  const ping: Frame = { seqId: 0n, logId: 0n, service, method: 0n, headers: [['type', 'ping']], payload: Buffer.of() }
  let why: 'closed' | 'silent' = 'closed'
  function giveUp() {
    why = 'silent'
    socket.terminate()
  }
  const pinging = setInterval(() => {
    pongDue ??= setTimeout(giveUp, PONG_MS)
    socket.send(encodeFrame(ping), () => {})
  }, pingMs)
  try {
    socket.send(encodeFrame(ping), () => {})
    ready()
    await once(socket, 'close', { signal: context.signal })
  } finally {
    clearInterval(pinging)
    clearTimeout(pongDue)
    socket.terminate()
  }
  throw new DeliveryError((t) => t.listening[why](FEISHU.name), { permanent: false })
}
