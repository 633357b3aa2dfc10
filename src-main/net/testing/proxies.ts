import { once } from 'node:events'
import http from 'node:http'
import net, { type Socket } from 'node:net'

// Whatever host they are asked for, these connect to that port on loopback. `note` hears of each request.

/** A forwarding and tunnelling proxy. */
export function createHttpProxy(note: (request: string) => void, credentials?: string): net.Server {
  const admits = (request: http.IncomingMessage) => {
    note(`${request.method} ${request.url}`)
    return !credentials || request.headers['proxy-authorization'] === `Basic ${btoa(credentials)}`
  }
  const server = http.createServer((request, response) => {
    if (!admits(request)) return void response.writeHead(407).end()
    const { port, pathname, search } = new URL(request.url!)
    const { method, headers } = request
    const onward = http.request({ host: '127.0.0.1', port, path: pathname + search, method, headers, agent: false })
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)))
    request.pipe(onward.on('error', () => response.writeHead(502).end()))
  })
  server.on('connect', (request, socket) => {
    if (!admits(request)) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    const onward = net.connect(Number(request.url!.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(onward).pipe(socket)
    })
    onward.on('error', () => socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'))
    socket.on('close', () => onward.destroy())
  })
  return server
}

async function take(socket: Socket, length: number): Promise<Buffer> {
  if (length === 0) return Buffer.alloc(0)
  for (;;) {
    const bytes = socket.read(length)
    if (bytes) return bytes
    await once(socket, 'readable')
  }
}

const takeByte = async (socket: Socket) => (await take(socket, 1))[0]!
const takeCounted = async (socket: Socket) => take(socket, await takeByte(socket))

async function takeUntilZero(socket: Socket): Promise<string> {
  const byte = await takeByte(socket)
  return byte ? String.fromCharCode(byte) + (await takeUntilZero(socket)) : ''
}

async function readSocks4(socket: Socket) {
  const head = await take(socket, 7)
  await takeUntilZero(socket)
  const host = head[3] === 0 ? await takeUntilZero(socket) : head.subarray(3).join('.')
  return { host, port: head.readUInt16BE(1), reply: (ok: boolean) => Buffer.of(0, ok ? 90 : 91, 0, 0, 0, 0, 0, 0) }
}

/** RFC 1928, with the login of RFC 1929. */
async function readSocks5(socket: Socket, credentials?: string) {
  const method = credentials ? 2 : 0
  if (!(await takeCounted(socket)).includes(method)) return void socket.end(Buffer.of(5, 0xff))
  socket.write(Buffer.of(5, method))
  if (credentials) {
    await takeByte(socket)
    const given = `${await takeCounted(socket)}:${await takeCounted(socket)}`
    if (given !== credentials) return void socket.end(Buffer.of(1, 1))
    socket.write(Buffer.of(1, 0))
  }
  const isName = (await take(socket, 4))[3] === 3
  const host = isName ? String(await takeCounted(socket)) : (await take(socket, 4)).join('.')
  const port = (await take(socket, 2)).readUInt16BE()
  return { host, port, reply: (ok: boolean) => Buffer.of(5, ok ? 0 : 5, 0, 1, 0, 0, 0, 0, 0, 0) }
}

export interface SocksOptions {
  credentials?: string
  versions?: number[]
  /** For a server that speaks first: its greeting comes in one packet with the proxy's answer. */
  withGreeting?: boolean
}

export function createSocksProxy(note: (request: string) => void, options: SocksOptions = {}): net.Server {
  const { credentials, versions = [4, 5], withGreeting } = options
  async function relay(socket: Socket) {
    const version = await takeByte(socket)
    if (!versions.includes(version)) return socket.destroy()
    const asked = await (version === 4 ? readSocks4(socket) : readSocks5(socket, credentials))
    if (!asked) return
    note(`SOCKS${version} ${asked.host}:${asked.port}`)
    const onward = net.connect(asked.port, '127.0.0.1').on('error', () => socket.end(asked.reply(false)))
    socket.on('close', () => onward.destroy())
    onward.once(withGreeting ? 'data' : 'connect', (greeting = Buffer.alloc(0)) => {
      socket.write(Buffer.concat([asked.reply(true), greeting]))
      socket.pipe(onward).pipe(socket)
    })
  }
  return net.createServer((socket) => void relay(socket.on('error', () => {})).catch(() => socket.destroy()))
}
