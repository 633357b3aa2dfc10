import net from 'node:net'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { createHttpClient } from './client'
import { CA, NAME_ONLY, SELF_SIGNED, SIGNED } from '../testing/certificates'
import { listen, serve, serveProxy } from '../testing/servers'

let client
beforeEach(() => void (client = createHttpClient()))
afterEach(() => {
  client.close()
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

const EXPIRY = Date.UTC(2120, 0, 1)
const ok = (_, response) => response.end('ok')
const echo = async (request, response) =>
  response.end(
    JSON.stringify({ method: request.method, url: request.url, ...request.headers, body: await text(request) }),
  )
const redirect = (status, location) => (_, response) => response.writeHead(status, { location }).end()
const json = async (request) => JSON.parse((await client.request(request)).body)
const failure = (request) =>
  client.request(request).then(
    () => 'succeeded',
    (error) => error.message,
  )

describe('requests', () => {
  it('sends method, headers, credentials and body over one kept connection', async () => {
    const server = await serve(echo)
    const url = server.url.replace('//', '//me:p%40ss%@') + '/a?b=1'
    for (const method of ['post', 'DELETE', 'GET']) {
      expect(await json({ url, method, headers: { 'User-Agent': 'mine' }, body: '电池' })).toMatchObject({
        method: method.toUpperCase(),
        url: '/a?b=1',
        'user-agent': 'mine',
        authorization: `Basic ${btoa('me:p@ss%')}`,
        body: '电池',
      })
    }
    expect(server.connections()).toBe(1)
  })

  it.each(['127.0.0.1', '::1'])('reaches localhost on %s alone, and says refused once it is gone', async (host) => {
    const server = await serve(ok, { host })
    const url = `http://localhost:${server.port}/?token=secret`
    expect((await client.request({ url })).status).toBe(200)
    await server.close()
    expect(await failure({ url })).toBe('connection refused')
  })

  it('tries again once when a kept connection is reset, and not when a new one is', async () => {
    let count = 0
    const server = await serve((request, response) =>
      [1, 3].includes(++count) ? response.end() : request.socket.destroy(),
    )
    await client.request({ url: server.url })
    expect((await client.request({ url: server.url })).status).toBe(200)
    expect(await failure({ url: server.url })).toBe('connection reset')
    expect(count).toBe(4)
  })

  it('names bad input and bad replies without quoting them', async () => {
    const { url } = await serve(ok)
    const ssh = await listen(net.createServer((socket) => socket.write('SSH-2.0-OpenSSH\r\n')))
    const cut = await serve((_, response) =>
      response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy()),
    )
    expect(await failure({ url: 'robot:8080/?key=secret' })).toBe(
      'the URL must start with http:// or https:// and name a host',
    )
    expect(await failure({ url, headers: { a: 'secret\r\nb: c' } })).toBe(
      'a header holds a line break or a character outside Latin-1',
    )
    expect(await failure({ url: `http://127.0.0.1:${ssh.port}` })).toBe('the reply is not valid HTTP')
    expect(await failure({ url: url.replace('http', 'https') })).toMatch(/^TLS handshake failed/)
    expect(await failure({ url: cut.url })).toBe('connection closed before the reply was complete')
  })
})

describe('limits', () => {
  it('ends a dripping reply at the deadline, on abort and on close, and frees the socket', async () => {
    const server = await serve((_, response) => {
      const timer = setInterval(() => response.write('x'), 10)
      response.on('close', () => clearInterval(timer))
    })
    expect(await failure({ url: server.url, timeoutMs: 150 })).toBe('timed out after 150 ms')
    expect(await failure({ url: server.url, signal: AbortSignal.timeout(50) })).toBe('timed out')
    expect(await failure({ url: server.url, signal: AbortSignal.abort() })).toBe('cancelled')
    await expect.poll(() => server.sockets.size, { timeout: 10_000 }).toBe(0)
    const pending = failure({ url: server.url })
    client.close()
    expect(await pending).toBe('cancelled')
  })

  it('ends an endless body at the size limit', async () => {
    const server = await serve((_, response) => {
      const pump = () => response.write(Buffer.alloc(2 ** 16), (error) => error || setImmediate(pump))
      pump()
    })
    expect(await failure({ url: server.url })).toBe('the reply is larger than 2 MiB')
  })

  it('inflates gzip and applies the limit to the result', async () => {
    const { url } = await serve((_, response) =>
      response.setHeader('content-encoding', 'gzip').end(gzipSync('x'.repeat(5000))),
    )
    expect((await client.request({ url, maxBytes: 5000 })).body).toHaveLength(5000)
    expect(await failure({ url, maxBytes: 4999 })).toBe('the reply is larger than 4999 bytes')
  })
})

describe('redirects', () => {
  const headers = { Authorization: 'Bearer a', Cookie: 'b', 'X-Api-Key': 'c', 'Content-Type': 'text/plain' }

  it('follows only when asked, and keeps headers within the origin', async () => {
    const { url } = await serve((request, response) =>
      (request.url === '/' ? redirect(302, '/b') : echo)(request, response),
    )
    expect((await client.request({ url })).status).toBe(302)
    const seen = await json({ url, headers, method: 'POST', body: 'x', followRedirects: true })
    expect(seen).toMatchObject({ method: 'GET', url: '/b', authorization: 'Bearer a', body: '' })
  })

  it('sends no credentials to another origin', async () => {
    const other = await serve(echo)
    const url = (await serve(redirect(307, other.url))).url.replace('//', '//me:pass@')
    const seen = await json({ url, headers, method: 'PUT', body: 'x', followRedirects: true })
    expect(seen).toMatchObject({ method: 'PUT', body: 'x', 'content-type': 'text/plain' })
    for (const name of ['authorization', 'cookie', 'x-api-key']) expect(seen).not.toHaveProperty(name)
  })

  it('stops at a loop or another scheme', async () => {
    const follow = async (location) =>
      failure({ url: (await serve(redirect(302, location))).url, followRedirects: true })
    expect(await follow('/')).toBe('more than 10 redirects')
    expect(await follow('file:///x')).toMatch(/not an http or https URL/)
  })
})

describe('TLS', () => {
  it('keeps an opt-out to the request that made it, also after a redirect', async () => {
    const secure = await serve(ok, { tls: SELF_SIGNED })
    for (const url of [secure.url, (await serve(redirect(302, secure.url))).url]) {
      expect(await failure({ url, followRedirects: true, tls: { insecure: true } })).toBe('succeeded')
      expect(await failure({ url, followRedirects: true })).toBe('certificate is self-signed')
    }
  })

  it('keeps a private authority to its request, and gives the expiry on new, kept and renewed connections', async () => {
    const server = await serve(ok, { tls: SIGNED })
    const expiry = async () => (await client.request({ url: server.url, tls: { ca: CA } })).certificateExpiresAt
    expect([await expiry(), await expiry(), server.connections()]).toEqual([EXPIRY, EXPIRY, 1])
    vi.setSystemTime(Date.now() + 6 * 60_000)
    expect([await expiry(), await expiry(), server.connections()]).toEqual([EXPIRY, EXPIRY, 2])
    expect(await failure({ url: server.url })).toBe('certificate is from an unknown authority')
  })
})

describe('proxies', () => {
  it('goes direct unless given a proxy, and then forwards http and tunnels https', async () => {
    const [proxy, plain, secure] = await Promise.all([serveProxy('me:p@ss'), serve(echo), serve(ok, { tls: SIGNED })])
    vi.stubEnv('http_proxy', proxy.url)
    await client.request({ url: plain.url })
    const via = `me:p%40ss@127.0.0.1:${proxy.port}`
    expect(await json({ url: plain.url, proxy: via, method: 'POST', body: '电池' })).toMatchObject({ body: '电池' })
    expect((await client.request({ url: secure.url, proxy: via, tls: { ca: CA } })).certificateExpiresAt).toBe(EXPIRY)
    expect(proxy.seen).toEqual([`POST ${plain.url}/`, `CONNECT 127.0.0.1:${secure.port}`])
    for (const { url } of [plain, secure]) {
      expect(await failure({ url, proxy: proxy.url })).toBe('the proxy wants a valid user and password')
    }
  })

  it('takes a % in the login that escapes nothing as itself', async () => {
    const [proxy, plain, secure] = await Promise.all([serveProxy('m%e:@1%'), serve(ok), serve(ok, { tls: SIGNED })])
    for (const { url } of [plain, secure]) {
      const reply = await client.request({ url, proxy: `m%e:%401%@127.0.0.1:${proxy.port}`, tls: { ca: CA } })
      expect(reply.status).toBe(200)
    }
  })

  it('verifies the far server through a tunnel', async () => {
    const [proxy, { url }] = await Promise.all([serveProxy(), serve(ok, { tls: NAME_ONLY })])
    expect(await failure({ url, proxy: proxy.url, tls: { ca: CA } })).toBe('certificate is for another host name')
  })

  it.each(['http', 'socks5'])('blames a silent or dead %s proxy, and leaves no connection', async (scheme) => {
    const silent = await listen(net.createServer((socket) => socket.resume()))
    const request = { url: `https://127.0.0.1:${silent.port}`, proxy: `${scheme}://127.0.0.1:${silent.port}` }
    expect(await failure({ ...request, timeoutMs: 200 })).toBe('timed out after 200 ms')
    await expect.poll(() => silent.sockets.size, { timeout: 10_000 }).toBe(0)
    await silent.close()
    expect(await failure(request)).toBe('proxy: connection refused')
    expect(await failure({ ...request, proxy: 'ftp://127.0.0.1:1' })).toMatch(/^the proxy must be/)
  })
})
