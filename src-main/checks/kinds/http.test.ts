import { createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { createHttpClient } from '../../net/http/client'
import { CA, SELF_SIGNED, SIGNED } from '../../net/testing/certificates'
import { listen, serve, serveProxy } from '../../net/testing/servers'
import { eventually, temporaryFolder, write } from '../testing/app'
import { runCheck } from '../testing/run'
import { createDriver } from './http'
import { createProbes } from './testing/probes'

const reply =
  (body, status = 200) =>
  (_, response) =>
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body))
const http = (url, more = {}, options?) => runCheck({ kind: 'http', url, ...more }, options)
const against = async (handler, more?) => http((await serve(handler)).url, more)

describe('http', () => {
  it('gives the picks, else the keys, else the text', async () => {
    expect((await against(reply({ a: { b: [5] } }), { fields: { x: 'a.b[0]' } })).data).toEqual({ _status: 200, x: 5 })
    expect((await against(reply({ a: 1, _status: 7 }))).data).toEqual({ _status: 200, a: 1 })
    expect((await against(reply('pong'))).data).toEqual({ _status: 200, body: 'pong' })
    expect((await against(reply('\uFEFF{"电量": 5}'))).data).toEqual({ _status: 200, 电量: 5 })
  })

  it.each([
    ['GBK', Buffer.from('d7b4ccac', 'hex')],
    ['"gb2312"', Buffer.from('d7b4ccac', 'hex')],
    ['gbk', Buffer.from('\uFEFF状态')],
    ['ISO-8859-1', Buffer.from('状态')],
    ['nonsense', Buffer.from('状态')],
  ])('reads a reply with the charset %s', async (charset, body) => {
    const send = (_, response) => response.setHeader('content-type', `text/plain; charset=${charset}`).end(body)
    expect((await against(send)).data.body).toBe('状态')
  })

  it.each([
    ['close', {}],
    ['keep-alive', { Connection: 'keep-alive' }],
  ])('ends its connection with "Connection: %s", although the server would keep it', async (connection, headers) => {
    let [heard, ended] = ['', false]
    const { port } = await listen(
      createServer((socket) =>
        socket
          .on('close', () => (ended = true))
          .once('data', (data) => {
            heard = String(data).toLowerCase()
            socket.write('HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n')
          }),
      ),
    )
    const client = createHttpClient({ afresh: true })
    expect((await client.request({ url: `http://127.0.0.1:${port}/`, headers })).status).toBe(200)
    expect(heard.split('\r\n')).toEqual(
      expect.arrayContaining([`host: 127.0.0.1:${port}`, `connection: ${connection}`]),
    )
    await eventually(() => ended).toBe(true)
  })

  it('insists on JSON when asked to', async () => {
    expect((await against(reply('<html>'), { json: true })).reasons).toEqual([
      'not JSON: line 1, column 1: this is HTML or XML: <html>',
    ])
  })

  it('fails on a status outside 2xx, unless a rule asks for it', async () => {
    const failed = await against(reply('no\nsuch', 404), { expect: { x: {}, _status: { min: 200 } } })
    expect(failed).toMatchObject({ state: 'failing', reasons: ['HTTP 404: no such'], faults: ['status'] })
    expect((await against(reply('', 404), { expect: { _status: { equals: 404 } } })).state).toBe('ok')
  })

  it('reads a list, and takes the keys of a reply as data only', async () => {
    const rules = {
      '[0].x': { equals: 0 },
      '[499].x': { equals: 499 },
      length: { equals: 500 },
      body: { contains: '"x":7' },
    }
    const list = Array.from({ length: 500 }, (_, x) => ({ x }))
    expect((await against(reply(list), { expect: rules })).reasons).toEqual([])
    for (const errors of [[], ['x']])
      expect(await against(reply({ errors }))).toMatchObject({ state: 'ok', data: { errors } })
  })

  it('fails when a redirect to a sign-in page leaves no JSON for the fields', async () => {
    const handler = (request, response) =>
      request.url === '/' ? response.writeHead(302, { location: '/login' }).end() : response.end('<html>Sign in')
    expect((await against(handler, { fields: { x: 'a' } })).reasons).toEqual([
      'not JSON: line 1, column 1: this is HTML or XML: <html>Sign in',
    ])
  })

  it('ends a trickle at the deadline and a flood at the size limit, and frees the socket', async () => {
    const trickle = await serve((_, response) => response.write('x'))
    expect(await http(trickle.url, { timeoutMs: 500, expect: { error: { exists: false } } })).toMatchObject({
      faults: ['timeout'],
      latencyMs: null,
    })
    await eventually(() => trickle.sockets.size).toBe(0)
    const flood = (_, response) => {
      const more = () => response.write(Buffer.alloc(2 ** 17))
      response.on('drain', more)
      more()
    }
    expect((await against(flood, { json: true })).reasons).toEqual(['the reply is larger than 2 MiB'])
  })

  it('frees the socket of a server that never answers', async () => {
    const silent = await serve(() => {})
    expect((await http(silent.url, { timeoutMs: 200 })).faults).toEqual(['timeout'])
    await eventually(() => silent.sockets.size).toBe(0)
  })

  it('needs no more than the head when no rule is about the body', async () => {
    const camera = await serve((_, response) =>
      response.writeHead(200, { 'content-type': 'multipart/x-mixed-replace; boundary=f' }).write('--f'),
    )
    const large = Buffer.alloc(3 * 2 ** 20)
    const results = await Promise.all([
      http(camera.url, { expect: { '$._status': { equals: 200 } } }),
      against((_, response) => response.write('data: 1\n\n')),
      against((_, response) => response.end(large)),
      against((_, response) => response.setHeader('content-encoding', 'gzip').end(gzipSync(large))),
    ])
    expect(results.map(({ state, data }) => [state, data])).toEqual(results.map(() => ['ok', { _status: 200 }]))
    await eventually(() => camera.sockets.size).toBe(0)
    expect((await against((_, response) => response.writeHead(503).write('x'), { json: true })).faults).toEqual([
      'status',
    ])
  })

  it('reads headers that end in a bare LF', async () => {
    const { port } = await listen(
      createServer((socket) => socket.once('data', () => socket.end('HTTP/1.1 200 OK\nServer: esp\n\n{"a":1}'))),
    )
    expect(await http(`http://127.0.0.1:${port}`)).toMatchObject({ state: 'ok', data: { a: 1 } })
  })

  it('fails at the next run when the server takes no new connections', async () => {
    const server = createServer((socket) =>
      socket.on('data', () => socket.write('HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n')),
    )
    const { port } = await listen(server)
    const check = createProbes(createDriver, '.', {}).open({ kind: 'http', url: `http://127.0.0.1:${port}` })
    expect(await check.reasons()).toBe('')
    server.close()
    expect(await check.reasons()).toBe('connection refused')
  })

  it('survives a deeply nested reply', async () => {
    const deep = `{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}`
    expect((await against(reply(deep))).state).toBe('ok')
    expect((await against(reply(deep), { expect: { a: { contains: 'x' } } })).state).toBe('failing')
  })

  it('trusts a certificate only where a check says so, also after a redirect, and counts its days', async () => {
    const selfSigned = await serve(reply('ok'), { tls: SELF_SIGNED })
    const front = await serve((_, response) => response.writeHead(302, { location: selfSigned.url }).end())
    expect((await http(front.url, { insecure: true })).state).toBe('ok')
    expect((await http(front.url)).reasons).toEqual(['certificate is self-signed'])

    const folder = temporaryFolder()
    write(join(folder, 'ca.pem'), CA)
    const { url } = await serve(reply('ok'), { tls: SIGNED })
    const rules = { _certificateDaysLeft: { min: 14 } }
    expect((await http(url, { caFile: 'ca.pem', expect: rules }, { folder })).state).toBe('ok')
    expect((await http(url, { caFile: 'no.pem' }, { folder })).reasons[0]).toMatch(/no.pem cannot be read/)
  })

  it('sends what is configured through its own proxy, and hides a variable that comes back', async () => {
    const proxy = await serveProxy()
    const { url } = await serve(async (request, response) =>
      response.writeHead(401).end(`${request.method} ${await text(request)} ${request.headers['x-robot']}`),
    )
    const check = { method: 'post', body: 'hi', headers: { 'X-Robot': '${env:WORD}' }, proxy: proxy.url }
    expect((await http(url, check, { env: { WORD: 'hunter22' } })).reasons).toEqual(['HTTP 401: POST hi ${env:WORD}'])
    expect(proxy.seen).toHaveLength(1)
    const echo = (request, response) => response.end(`who is ${request.headers.authorization.slice(7)}?`)
    expect((await against(echo, { headers: { Authorization: 'Bearer hunter22' } })).data.body).toBe('who is ***?')
  })
})

describe.each(['127.0.0.1', '::1'])('localhost with a server on %s alone', (host) => {
  it('passes over http and tcp, and says refused in the language of the user once it is gone', async () => {
    const { port, close } = await serve(reply('ok'), { host })
    const both = (language) =>
      Promise.all([
        http(`http://localhost:${port}`, {}, { language }),
        runCheck({ kind: 'tcp', host: 'localhost', port }, { language }),
      ])
    expect(await both('en')).toMatchObject([
      { state: 'ok' },
      { state: 'ok', data: { host: 'localhost', port, open: true } },
    ])
    await close()
    expect((await both('en')).flatMap((result) => result.reasons)).toEqual(['connection refused', 'connection refused'])
    expect((await both('zh-CN')).flatMap((result) => result.reasons)).toEqual(['连接被拒绝', '连接被拒绝'])
  })
})
