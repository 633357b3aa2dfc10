import { once } from 'node:events'
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { isIP, type Socket } from 'node:net'
import { unescape } from 'node:querystring'
import { CONNECT_OPTIONS, connectTo, hostAndPort, hostOf } from '../connect'
import { isSocks, parseProxy, proxyRefused, proxyUnreachable } from './proxy'

interface SocketRequest {
  host: string
  port: number
  proxy?: string | undefined
  /** PEM text, trusted for an https:// proxy in place of the public authorities. */
  ca?: string | undefined
  /** Ends the attempt. */
  signal: AbortSignal
}

async function tunnel(proxy: URL, { host, port, ca, signal }: SocketRequest): Promise<Socket> {
  const path = hostAndPort({ host, port })
  const login = Buffer.from(`${unescape(proxy.username)}:${unescape(proxy.password)}`).toString('base64')
  const headers = { host: path, ...((proxy.username || proxy.password) && { 'proxy-authorization': `Basic ${login}` }) }
  const at = { host: hostOf(proxy), port: proxy.port, servername: isIP(hostOf(proxy)) ? '' : hostOf(proxy) }
  const options = { ...CONNECT_OPTIONS, ...at, method: 'CONNECT', path, headers, ca, signal, agent: false }
  const request = (proxy.protocol === 'https:' ? https : http).request(options).end()
  const [{ statusCode = 0 }, socket, head] = (await once(request, 'connect').catch((error: unknown) => {
    throw proxyUnreachable(error)
  })) as [IncomingMessage, Socket, Buffer]
  if (statusCode !== 200) {
    socket.destroy()
    throw proxyRefused(statusCode)
  }
  // The server's greeting may have come with the proxy's answer.
  socket.unshift(head)
  return socket
}

/** A connection for a library that would look the name up by itself. Rejects with an `HttpError`. */
export async function openSocket(request: SocketRequest): Promise<Socket> {
  const { host, port, proxy, signal } = request
  if (!proxy) return connectTo(host, port, signal)
  const url = parseProxy(proxy)
  return isSocks(url) ? (await import('./socks')).socksTunnel(url, request, signal) : tunnel(url, request)
}
