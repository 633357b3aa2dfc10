import { once } from 'node:events'
import { createServer } from 'node:http'
import type { IncomingMessage, Server } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { codeOf } from '#shared/errors'
import { DASHBOARD_SOCKET_PATH } from '#shared/wire/dashboard'
import { LINK_SOCKET_PATH, RELAY_SOCKET_PATH } from '#shared/wire/link-path'
import { createDashboardServer } from './dashboard-socket'
import type { DashboardParts } from './dashboard-socket'
import { createHttpHandler } from './http-handler'
import type { HttpParts } from './http-handler'
import { createIdentity } from './identity'
import type { LinkServer } from './link'
import { isSameOrigin } from './same-origin'

const MAX_CONNECTIONS = 1024

export interface HubServer {
  url: string
  /** The same hub on a port of this run's own, which opens at first use. */
  ownUrl(): Promise<string>
  publicKey: string
  close(): void
}

/** Windows answers EACCES for the port ranges that Hyper-V reserves. */
const isPortTaken = (error: unknown) => ['EADDRINUSE', 'EACCES'].includes(codeOf(error) ?? '')

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
    return (server.address() as AddressInfo).port
  } catch (error) {
    if (port !== 0 && isPortTaken(error)) return listen(server, 0)
    throw error
  }
}

/** Listens on loopback: on `port`, or on any free one when that is taken. */
export async function startHubServer(
  port: number,
  parts: Omit<HttpParts, 'sign'> & DashboardParts & { link: LinkServer; acceptRelay(socket: Duplex): void },
): Promise<HubServer> {
  const identity = createIdentity()
  const sign = (challenge: string): string => identity.sign(url, challenge)
  const acceptDashboard = createDashboardServer(parts)

  function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer) {
    const { headers } = request
    socket.on('error', () => socket.destroy())
    const refuse = (status: string) =>
      socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy())
    if (!isSameOrigin(headers)) refuse('403 Forbidden')
    else if (request.url === DASHBOARD_SOCKET_PATH) acceptDashboard(request, socket, head)
    else if (request.url !== LINK_SOCKET_PATH && request.url !== RELAY_SOCKET_PATH) refuse('404 Not Found')
    else if (headers.origin !== undefined) refuse('403 Forbidden')
    else {
      const access = parts.credentials.accessOf(headers.authorization)
      if (!access) refuse('401 Unauthorized')
      else if (request.url === LINK_SOCKET_PATH) parts.link.accept(request, socket, head, sign)
      else if (access !== 'user') refuse('403 Forbidden')
      else {
        socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: belfry-relay\r\n\r\n')
        parts.acceptRelay(socket)
      }
    }
  }

  const servers: Server[] = []
  // A server forgets a socket once it is upgraded, so it cannot close those itself.
  const sockets = new Set<Socket>()

  async function open(wanted: number): Promise<string> {
    const server = createServer(createHttpHandler({ ...parts, sign })).on('upgrade', upgrade)
    server.maxConnections = MAX_CONNECTIONS
    server.on('connection', (socket) => {
      sockets.add(socket)
      socket.once('close', () => sockets.delete(socket))
    })
    servers.push(server)
    return `http://127.0.0.1:${await listen(server, wanted)}`
  }

  const url = await open(port)
  let ownUrl: Promise<string> | undefined

  return {
    url,
    ownUrl: () => (ownUrl ??= open(0)),
    publicKey: identity.publicKey,
    close() {
      for (const server of servers) server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
