import type { LookupAddress } from 'node:dns'
import http from 'node:http'
import https from 'node:https'
import { isIP, type Socket } from 'node:net'
import { unescape } from 'node:querystring'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { connect as connectTls, type ConnectionOptions } from 'node:tls'
import { SocksClient } from 'socks'
import { messageOf } from '#shared/errors'
import { connectTo, hostOf } from '../connect'
import { HttpError } from '../errors'
import { sharedLookup } from '../lookup'
import { portOfProxy, proxyUnreachable } from './proxy'

interface Destination {
  host: string
  port: number
}

const ipv4Of = (host: string) =>
  new Promise<string>((resolve, reject) => {
    sharedLookup(host, { all: true }, (error, addresses) => {
      const found = (addresses as LookupAddress[]).find(({ family }) => family === 4)
      if (found) resolve(found.address)
      else reject(error ?? new HttpError('network', (t) => t.nameNotFound))
    })
  })

/** The library's errors have only their text to go by. */
function explain(error: unknown): HttpError {
  const text = messageOf(error)
  const refusal = /rejected connection - \(?(\w+)/.exec(text)?.[1]
  return new HttpError('proxy', (t) =>
    /authentication/i.test(text) ? t.proxyWantsLogin : refusal ? t.socksRefused(refusal) : t.notSocks,
  )
}

/** The library lets the socket flow on its next turn, and a server's greeting would be lost with nobody reading yet. */
async function keepEarlyBytes(socket: Socket): Promise<Socket> {
  const early: Buffer[] = []
  const keep = (chunk: Buffer) => early.push(chunk)
  socket.on('data', keep)
  await nextTurn()
  // As on a new socket, the first reader starts the flow.
  Object.assign(socket.off('data', keep), { readableFlowing: null })
  socket.unshift(Buffer.concat(early))
  return socket
}

/**
 * The proxy looks the name up, as this computer's name servers may be the reason for having one. Only `socks4:` cannot.
 * `signal` ends the attempt. Rejects with an `HttpError`.
 */
export async function socksTunnel(proxy: URL, { host, port }: Destination, signal: AbortSignal): Promise<Socket> {
  const at = { host: hostOf(proxy), port: portOfProxy(proxy) }
  const login = { userId: unescape(proxy.username), password: unescape(proxy.password) }
  let socket: Socket
  try {
    if (proxy.protocol === 'socks4:' && !isIP(host)) host = await ipv4Of(host)
    socket = await connectTo(at.host, at.port, signal)
  } catch (error) {
    throw proxyUnreachable(error)
  }
  const end = () => socket.destroy()
  signal.addEventListener('abort', end)
  try {
    await SocksClient.createConnection({
      command: 'connect',
      proxy: { ...at, ...login, type: proxy.protocol.startsWith('socks4') ? 4 : 5 },
      destination: { host, port },
      existing_socket: socket,
    })
    return await keepEarlyBytes(socket)
  } catch (error) {
    end()
    throw explain(error)
  } finally {
    signal.removeEventListener('abort', end)
  }
}

export function createSocksAgent(proxy: URL, secure: boolean, signal: AbortSignal): http.Agent {
  function createConnection(options: ConnectionOptions, done: (error: Error | null, socket?: Socket) => void) {
    socksTunnel(proxy, { host: String(options.host), port: Number(options.port) }, signal)
      .then((socket) => (secure ? connectTls({ ...options, socket }) : socket))
      .then((socket) => done(null, socket), done)
  }
  return Object.assign(secure ? new https.Agent() : new http.Agent(), { createConnection })
}
