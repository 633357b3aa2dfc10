import { once } from 'node:events'
import http, { type RequestListener } from 'node:http'
import https from 'node:https'
import type { AddressInfo, Server, Socket } from 'node:net'
import { onTestFinished } from 'vitest'
import { createHttpProxy, createSocksProxy, type SocksOptions } from './proxies'

/** Listens on loopback until the current test ends. */
export async function listen(server: Server, host = '127.0.0.1') {
  const sockets = new Set<Socket>()
  let connections = 0
  server.on('connection', (socket) => {
    connections++
    sockets.add(socket)
    socket.on('error', () => {}).on('close', () => sockets.delete(socket))
  })
  await once(server.listen(0, host), 'listening')
  const close = () => {
    for (const socket of sockets) socket.destroy()
    return new Promise<void>((resolve) => server.close(() => resolve()))
  }
  onTestFinished(close)
  return { port: (server.address() as AddressInfo).port, sockets, connections: () => connections, close }
}

export async function serve(handler: RequestListener, options: { tls?: https.ServerOptions; host?: string } = {}) {
  const server = options.tls ? https.createServer(options.tls, handler) : http.createServer(handler)
  const running = await listen(server, options.host)
  return { ...running, url: `${options.tls ? 'https' : 'http'}://127.0.0.1:${running.port}` }
}

export async function serveProxy(credentials?: string) {
  const seen: string[] = []
  const running = await listen(createHttpProxy((request) => seen.push(request), credentials))
  return { ...running, seen, url: `http://127.0.0.1:${running.port}` }
}

export async function serveSocks(options?: SocksOptions) {
  const seen: string[] = []
  const running = await listen(createSocksProxy((request) => seen.push(request), options))
  return { ...running, seen, address: `127.0.0.1:${running.port}` }
}
