import { randomUUID } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { createRequire } from 'node:module'
import type { WebSocket } from 'ws'
import { isSignedByHub } from '#shared/node/hub-file'
import type { HubFile } from '#shared/node/hub-file'
import { reportCaught } from '#shared/signal'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import type { HubFrame, PluginFrame } from '#shared/wire/link'
import { LINK_SOCKET_PATH } from '#shared/wire/link-path'
import { attempt, ignore } from '../contain'

const HANDSHAKE_MS = 5000
const MAX_HEALTH_CHARS = 4096
/** Room for the statuses of thousands of checks. */
const MAX_HUB_FRAME_BYTES = 32 * 2 ** 20

export interface ConnectionEvents {
  /** The hub has proved itself and speaks this version. */
  onOpen(): void
  onFrame(frame: HubFrame): void
  onClose(): void
}

export interface Connection {
  /** Does nothing before `onOpen`. */
  send(frame: PluginFrame | string): void
  /** Whether the hub has been heard from since the last call. Pings it for the next. */
  probe(): boolean
  /** Ends it at once, with no event. A graceful close would wait for a frozen hub. */
  close(): void
}

/** Asked before the link token is shown, since anything may listen on the port of a hub that has gone. */
async function provesItself(hub: HubFile, signal: AbortSignal): Promise<boolean> {
  // Importing it as an ES module would also load Node's whole fetch client.
  const { get } = createRequire(import.meta.url)('node:http') as typeof import('node:http')
  const challenge = randomUUID()
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get(`${hub.url}/health?challenge=${challenge}`, { agent: false, signal }, resolve)
      .on('socket', (socket) => socket.unref())
      .on('error', reject)
  })
  let body = ''
  for await (const chunk of response) if ((body += chunk).length > MAX_HEALTH_CHARS) return false
  return isSignedByHub(hub, challenge, JSON.parse(body).signature)
}

/** One try at the hub. Nothing in it keeps DSH's process alive. */
export function openConnection(hub: HubFile, events: ConnectionEvents): Connection {
  const challenge = randomUUID()
  const deadline = setTimeout(fail, HANDSHAKE_MS).unref()
  let socket: WebSocket | undefined
  const cancel = new AbortController()
  let proven = false
  let closed = false
  let heard = false

  function close() {
    closed = true
    clearTimeout(deadline)
    cancel.abort()
    attempt('closing the link', () => socket?.terminate())
  }

  function fail() {
    if (closed) return
    close()
    attempt('closing the link', events.onClose)
  }

  function breakDown(error: unknown) {
    reportCaught('the link', error)
    fail()
  }

  function receive(frame: HubFrame) {
    heard = true
    if (proven) return events.onFrame(frame)
    proven =
      frame.type === 'proof' && isSignedByHub(hub, challenge, frame.signature) && frame.protocol === PROTOCOL_VERSION
    if (!proven) return fail()
    clearTimeout(deadline)
    events.onOpen()
  }

  async function dial() {
    if (!(await provesItself(hub, cancel.signal).catch(() => false))) return fail()
    // Loading ws is a large part of the plugin's start-up, and is not needed while the app is closed.
    const { WebSocket } = await import('./websocket')
    if (closed) return
    const opening: PluginFrame = { type: 'challenge', protocol: PROTOCOL_VERSION, version: VERSION, challenge }
    socket = new WebSocket(new URL(LINK_SOCKET_PATH, hub.url.replace(/^http/, 'ws')), {
      headers: { authorization: `Bearer ${hub.token}` },
      maxPayload: MAX_HUB_FRAME_BYTES,
      perMessageDeflate: false,
      finishRequest: (request) => request.on('socket', (raw) => raw.unref()).end(),
    })
      .on('error', ignore)
      .on('close', fail)
      .on('open', () => socket?.send(JSON.stringify(opening)))
      .on('pong', () => (heard = true))
      .on('message', (data) => {
        try {
          if (!closed) receive(JSON.parse(String(data)))
        } catch (error) {
          breakDown(error)
        }
      })
  }
  // DSH's boot waits for `apply`, and need not wait for the network code to load.
  setImmediate(() => dial().catch(breakDown))

  return {
    send(frame) {
      if (proven && !closed) socket?.send(typeof frame === 'string' ? frame : JSON.stringify(frame))
    },
    probe() {
      const answered = proven && heard
      heard = false
      if (proven && !closed && socket?.bufferedAmount === 0) socket.ping()
      return answered
    },
    close,
  }
}
