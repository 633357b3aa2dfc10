import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocketServer } from 'ws'
import type { RawData, WebSocket } from 'ws'
import * as z from 'zod/mini'
import type { Topic } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import type { Subscribe } from '#shared/signal'
import { VERSION } from '#shared/version'
import { DASHBOARD_HEARTBEAT_MS, OTHER_VERSION, SIGNED_OUT } from '#shared/wire/dashboard'
import type { FrameToDashboard, Pass } from '#shared/wire/dashboard'
import type { Credentials } from './credentials'
import type { Dispatch } from './dispatch'

const MAX_FRAME_BYTES = 2 ** 20
const MAX_UNREAD_BYTES = 32 * 2 ** 20
const MAX_CALLS_IN_FLIGHT = 256
const HELLO_DEADLINE_MS = 10_000
const BAD_FRAME = 1008

const frameSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: z.string(), token: z.string(), locale: z.optional(z.string()) }),
  z.object({
    type: z.literal('call'),
    id: z.number(),
    method: z.string(),
    params: z.optional(z.unknown()),
    computer: z.nullish(z.string()),
  }),
  z.object({ type: z.literal('cancel'), id: z.number() }),
])

export interface DashboardParts {
  credentials: Credentials
  dispatch: Dispatch
  onChanges: Subscribe<Topic[]>
}

function parseFrame(data: RawData) {
  try {
    return z.parse(frameSchema, JSON.parse(String(data)))
  } catch {
    return undefined
  }
}

function serveSignedIn(
  socket: WebSocket,
  pass: Pass,
  { credentials, dispatch, onChanges }: DashboardParts,
  locale?: string,
) {
  const calls = new Map<number, AbortController>()
  const untold = new Set<Topic>()

  function send(frame: FrameToDashboard) {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate()
    else socket.send(JSON.stringify(frame))
  }

  /** A dashboard that is not reading costs one set of topics, however much changes. */
  function tell(topics: Topic[]) {
    for (const topic of topics) untold.add(topic)
    if (socket.bufferedAmount > 0) return
    send({ type: 'changed', topics: [...untold] })
    untold.clear()
  }

  async function call(id: number, method: string, params: unknown, computer?: string | null) {
    if (calls.size >= MAX_CALLS_IN_FLIGHT) return send({ type: 'reply', id, error: 'Too many calls at once' })
    const cancel = new AbortController()
    calls.set(id, cancel)
    try {
      send({
        type: 'reply',
        id,
        result: await dispatch(method, params, { access: 'user', locale, computer, signal: cancel.signal }),
      })
    } catch (error) {
      send({ type: 'reply', id, error: messageOf(error) })
    } finally {
      calls.delete(id)
    }
  }

  const stopTelling = onChanges(tell)
  const stopFollowing = credentials.onRevoked((token) => token === pass.token && socket.close(SIGNED_OUT, 'Signed out'))
  const heartbeat = setInterval(tell, DASHBOARD_HEARTBEAT_MS, [])
  socket.on('message', (data) => {
    // A peer that ignores the close can go on sending.
    if (socket.readyState !== socket.OPEN) return
    const frame = parseFrame(data)
    if (frame?.type === 'call') void call(frame.id, frame.method, frame.params, frame.computer)
    else if (frame?.type === 'cancel') calls.get(frame.id)?.abort()
    else socket.close(BAD_FRAME, 'Malformed frame')
  })
  socket.once('close', () => {
    stopTelling()
    stopFollowing()
    clearInterval(heartbeat)
    for (const cancel of calls.values()) cancel.abort()
  })
  send({ type: 'welcome', countersign: pass.countersign })
}

/** Returns what takes a dashboard's WebSocket upgrade. */
export function createDashboardServer(parts: DashboardParts) {
  const server = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_FRAME_BYTES })

  function greet(socket: WebSocket) {
    const deadline = setTimeout(() => socket.terminate(), HELLO_DEADLINE_MS).unref()
    socket.on('error', () => socket.terminate())
    socket.once('message', (data) => {
      const hello = parseFrame(data)
      if (hello?.type !== 'hello') return socket.close(BAD_FRAME, 'Expected hello')
      const pass = parts.credentials.passOf(hello.token)
      if (!pass) return socket.close(SIGNED_OUT, 'Signed out')
      if (hello.version !== VERSION) return socket.close(OTHER_VERSION, `Belfry is now version ${VERSION}`)
      clearTimeout(deadline)
      serveSignedIn(socket, pass, parts, hello.locale)
    })
  }

  return (request: IncomingMessage, socket: Duplex, head: Buffer) => server.handleUpgrade(request, socket, head, greet)
}
