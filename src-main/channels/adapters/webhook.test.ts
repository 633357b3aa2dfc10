import { afterEach, expect, it, vi } from 'vitest'
import { SIGNED } from '../../net/testing/certificates'
import { serveProxy } from '../../net/testing/servers'
import { CA_FILE, failure, send } from './testing/send'
import { serveJson } from './testing/services'

const kind = 'webhook'
const accept = () => ({ status: 204 })
afterEach(() => vi.unstubAllEnvs())

it('posts the event and the alert, with the headers', async () => {
  const { url, requests } = await serveJson(accept)
  for (const event of ['raised', 'resolved', 'reminder', 'test'])
    await send({ kind, url, headers: { 'X-Key': 'a' } }, { event })
  const alert = { id: 'a1' }
  expect(requests.map((request) => request.body)).toEqual([
    { event: 'raised', alert },
    { event: 'resolved', alert },
    { event: 'raised', alert, reminder: true },
    { event: 'raised', alert, test: true },
  ])
  expect(requests[0].headers['x-key']).toBe('a')
})

it.each([
  [
    { status: 404, reply: '<html>Not found</html>' },
    { reason: 'HTTP 404', permanent: true },
  ],
  [
    { status: 408, reply: 'null' },
    { reason: 'HTTP 408: null', permanent: false },
  ],
  [
    { status: 302, headers: { location: '/login' } },
    { reason: 'HTTP 302: the URL redirects; use its final address', permanent: true },
  ],
  [
    { status: 503, headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } },
    { reason: 'HTTP 503', permanent: false, retryAfterMs: 86_400_000 },
  ],
])('reports %j', async (answer, expected) => {
  expect(await failure({ kind, url: (await serveJson(() => answer)).url })).toEqual(expected)
})

it('keeps the URL and headers out of a reason, which is one short line', async () => {
  const { url } = await serveJson(({ url, headers }) => ({
    status: 400,
    reply: `${url.pathname}${url.search}\n${headers.authorization} ${'x'.repeat(9000)}`,
  }))
  const { reason } = await failure({
    kind,
    url: `${url}/hook/abc?token=p%2Fword`,
    headers: { Authorization: 'Bearer t0ken' },
  })
  expect(reason).toMatch(/^HTTP 400: \*\*\*\?token=\*\*\* Bearer \*\*\* x+…$/)
  expect(reason).toHaveLength(240)
})

it('tells a passing fault from a wrong setting', async () => {
  const server = await serveJson(() => new Promise(() => {}))
  const { url } = server
  expect(await failure({ kind, url }, {}, AbortSignal.timeout(50))).toEqual({ reason: 'timed out', permanent: false })
  await server.close()
  expect(await failure({ kind, url })).toEqual({ reason: 'connection refused', permanent: false })
  expect(await failure({ kind, url, headers: { a: '密码' } })).toMatchObject({ permanent: true })
  expect(await failure({ kind, url: '${env:UNSET}' })).toMatchObject({ permanent: true })
})

it('trusts a private authority only with caFile', async () => {
  const { url, requests } = await serveJson(accept, { tls: SIGNED })
  expect((await failure({ kind, url })).reason).toBe('certificate is from an unknown authority')
  expect((await failure({ kind, url, caFile: `${CA_FILE}x` })).reason).toMatch(/^cannot read caFile .*ENOENT/)
  await send({ kind, url, caFile: CA_FILE })
  expect(requests).toHaveLength(1)
})

it("uses the channel's proxy, else the environment's, which loopback skips", async () => {
  const [own, ambient, { url, port, requests }] = await Promise.all([serveProxy(), serveProxy(), serveJson(accept)])
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '')
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, `127.0.0.1:${ambient.port}`)
  const named = `http://hook.localhost:${port}/`
  await send({ kind, url })
  await send({ kind, url: named })
  await send({ kind, url: named, proxy: own.url })
  expect([own.seen, ambient.seen, requests.length]).toEqual([[`POST ${named}`], [`POST ${named}`], 3])

  const secure = await serveJson(accept, { tls: SIGNED })
  const { reason } = await failure({ kind, url: `https://hook.localhost:${secure.port}`, caFile: CA_FILE })
  expect([reason, ambient.seen[1]]).toEqual([
    'certificate is for another host name',
    `CONNECT hook.localhost:${secure.port}`,
  ])
})
