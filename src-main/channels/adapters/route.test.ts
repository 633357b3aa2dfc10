import { describe, expect, it } from 'vitest'
import { HttpError } from '../../net/errors'
import { chooseWays } from '../../net/http/choose-proxy'
import { NAME_ONLY, SIGNED } from '../../net/testing/certificates'
import { serveProxy, serveSocks } from '../../net/testing/servers'
import { overRoute } from './route'
import { CA_FILE, failure, send } from './testing/send'
import { serveJson } from './testing/services'

const kind = 'webhook'
const accept = () => ({ status: 204 })
const sources = (env: object, answer = 'PROXY system:1') => ({
  environment: async () => env,
  system: async () => answer,
})
const SYSTEM = ['http://system:1', undefined]

describe('the choice of a proxy', () => {
  it.each([
    ['https://a.test', {}, SYSTEM],
    ['https://a.test', { HTTP_PROXY: 'p:1' }, SYSTEM],
    ['http://a.test', { HTTP_PROXY: 'p:1', ALL_PROXY: 'q:1' }, ['p:1']],
    ['https://a.test', { https_proxy: 'p:1', HTTPS_PROXY: 'q:1' }, ['p:1']],
    ['https://a.test', { ALL_PROXY: 'socks5://q:1' }, ['socks5://q:1']],
    ['https://127.0.0.2', { ALL_PROXY: 'q:1' }, [undefined]],
    ['https://[::1]', {}, [undefined]],
  ])('%s with %j', async (url, env, ways) => {
    expect(await chooseWays(new URL(url), sources(env))).toEqual(ways)
  })

  it.each([
    ['a.test', '*', true],
    ['a.test', 'b.test, A.test', true],
    ['x.a.test', 'a.test', true],
    ['x.a.test', '.a.test', true],
    ['x.a.test', '*.a.test', true],
    ['xa.test', 'a.test,,', false],
    ['a.test', 'a.test:443', true],
    ['a.test:8443', 'a.test:443', false],
    ['10.1.2.3', '10.0.0.0/8', true],
    ['11.1.2.3', '10.0.0.0/8,11.0.0.0/,x/9,11.0.0.0/99', false],
    ['[fd00::1]', 'fd00::1', true],
    ['[fd00::1]', '[fd00::1]:443', true],
  ])('%s with NO_PROXY=%s is direct: %s', async (host, list, direct) => {
    expect(await chooseWays(new URL(`https://${host}`), sources({ NO_PROXY: list }))).toEqual(
      direct ? [undefined] : SYSTEM,
    )
  })

  it("reads the system's list, tells it no token, and goes direct if it fails", async () => {
    const target = new URL('http://me:pw@a.test:81/botT0KEN?key=1')
    const listed = await chooseWays(target, sources({}, 'QUIC q:1;HTTPS a:1; SOCKS5 b:2;SOCKS c:3;DIRECT'))
    expect(listed).toEqual(['https://a:1', 'socks5://b:2', 'socks4a://c:3', 'socks4://c:3', 'socks5://c:3', undefined])
    const asked: string[] = []
    const system = (url: string) => (asked.push(url), Promise.reject(new Error('no script')))
    expect([await chooseWays(target, { ...sources({}), system }), asked]).toEqual([[undefined], ['http://a.test:81/']])
  })

  it('goes on to the next way only when a proxy made no connection', async () => {
    const { port } = await serveProxy()
    async function tried(channel: object, failure: 'proxy' | 'network') {
      const ways: unknown[] = []
      const context: any = { proxies: sources({}, `PROXY 127.0.0.1:${port}`) }
      const attempt = (way) => (
        ways.push(way),
        Promise.reject(new HttpError(way ? failure : 'network', (t) => t.reset))
      )
      return [
        await overRoute(channel, new URL('https://a.test'), context, attempt).catch(({ message }) => message),
        ways,
      ]
    }
    const proxy = `http://127.0.0.1:${port}`
    expect(await tried({}, 'proxy')).toEqual([
      'connection reset; without that proxy: connection reset',
      [proxy, undefined],
    ])
    expect(await tried({}, 'network')).toEqual(['connection reset', [proxy]])
    expect(await tried({ proxy: 'own:1' }, 'proxy')).toEqual(['connection reset', ['own:1']])
    expect(await tried({ proxy: 'direct' }, 'proxy')).toEqual(['connection reset', [undefined]])
  })
})

describe('SOCKS', () => {
  it.each([
    ['socks5', 'SOCKS5 localhost'],
    ['socks5h', 'SOCKS5 localhost'],
    ['socks', 'SOCKS5 localhost'],
    ['socks4a', 'SOCKS4 localhost'],
    ['socks4', 'SOCKS4 127.0.0.1'],
  ])('%s asks for %s', async (scheme, asked) => {
    const [proxy, { port, requests }] = await Promise.all([serveSocks(), serveJson(accept)])
    await send({ kind, url: `http://localhost:${port}`, proxy: `${scheme}://${proxy.address}` })
    expect([proxy.seen, requests.length]).toEqual([[`${asked}:${port}`], 1])
    await expect.poll(() => proxy.sockets.size, { timeout: 10_000 }).toBe(0)
  })

  it('logs in, verifies the far server, and names what went wrong', async () => {
    const { address } = await serveSocks({ credentials: 'me:p@ss', versions: [5] })
    const [server, misnamed] = await Promise.all([SIGNED, NAME_ONLY].map((tls) => serveJson(accept, { tls })))
    const channel = { kind, url: server.url, caFile: CA_FILE, proxy: `socks5://me:p%40ss@${address}` }
    const reason = async (more: object) => (await failure({ ...channel, ...more })).reason
    await send(channel)
    expect(server.requests).toHaveLength(1)
    expect(await reason({ url: misnamed.url })).toBe('certificate is for another host name')
    for (const login of ['', 'me:wrong@'])
      expect(await reason({ proxy: `socks5://${login}${address}` })).toBe('the proxy wants a valid user and password')
    expect(await reason({ proxy: `socks4://${address}` })).toMatch(/did not answer as a SOCKS proxy/)
    await server.close()
    expect(await reason({})).toBe('the proxy made no connection (ConnectionRefused)')
  })
})
