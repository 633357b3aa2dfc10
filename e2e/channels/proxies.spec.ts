import { createRequire } from 'node:module'
import { join } from 'node:path'
import { root } from '../../scripts/support/paths'
import { startPrivateNetwork } from '../devices/private-network'
import { LOOPBACK_ONLY_FLAGS } from '../support/browser'
import { addElectron } from '../support/electron'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'

const linux = { tag: '@linux' }
const hook = (host: string, more = {}) => ({ id: host, kind: 'webhook', url: `http://${host}/hook`, ...more })
const mail = { id: 'mail', kind: 'email', host: 'mail.far.test', port: 25, to: 'me@far.test' }
const alerts = { heartbeatUrl: 'http://beat.far.test/ping' }

/** The tray app as a KDE login starts it, in a network where only a proxy can reach the names in far.test. */
async function logIn(scratch: Scratch, proxySettings: string[]) {
  const network = await startPrivateNetwork(scratch)
  const tsx = createRequire(import.meta.url).resolve('tsx')
  const proxies = network.start(process.execPath, '--import', tsx, join(import.meta.dirname, 'proxy-servers.ts'))
  await proxies.waitForOutput(/ready/)
  const setSystemProxy = (lines: string[]) =>
    scratch.write('home/.config/kioslaverc', ['[Proxy Settings]', ...lines, ''].join('\n'))
  await setSystemProxy(proxySettings)
  Object.assign(scratch.env, { XDG_CURRENT_DESKTOP: 'KDE', KDE_SESSION_VERSION: '5', SHELL: '/bin/sh' })
  const app = network.start(
    (await addElectron(scratch)).executable,
    '--no-sandbox',
    ...LOOPBACK_ONLY_FLAGS,
    root,
    '--hidden',
  )
  scratch.defer(() => app.stop('SIGKILL'))
  await expect.poll(() => network.heard().map(({ path }) => path), { timeout: 60_000 }).toContain('/ping')
  await expect.poll(network.status).toHaveProperty('checks')
  return {
    setSystemProxy,
    testChannels: (...ids: string[]) => network.belfry('channel', 'test', ...ids).exited,
    proxied: () => [...new Set(proxies.output().match(/^\w+: .*(\.test|127\.0\.0\.1).*/gm))].sort(),
  }
}

test(
  "the tray app follows the system's proxy script, and then its changed settings",
  linux,
  async ({ scratch, belfry, desktop: _desktop }) => {
    const hosts = [
      'web.far.test',
      'socks.far.test',
      'any-socks.far.test',
      'second.far.test',
      'near.lab.test',
      'quit.lab.test',
      '127.0.0.1',
    ]
    await belfry.writeConfig({ alerts, channels: [...hosts.map((host) => hook(host)), mail] })
    const { proxied, testChannels, setSystemProxy } = await logIn(scratch, [
      'ProxyType=2',
      'Proxy Config Script=http://127.0.0.1:8080/proxy.pac',
    ])
    expect(await testChannels()).toMatchObject({ code: 0 })
    await expect
      .poll(proxied)
      .toEqual([
        'system: GET http://beat.far.test/ping',
        'system: POST http://second.far.test/hook',
        'system: POST http://web.far.test/hook',
        'system: SOCKS5 any-socks.far.test:80',
        'system: SOCKS5 mail.far.test:25',
        'system: SOCKS5 socks.far.test:80',
      ])

    await setSystemProxy([
      'ProxyType=1',
      'httpProxy=http://127.0.0.1 3128',
      'httpsProxy=http://127.0.0.1 3128',
      'NoProxyFor=web.far.test',
    ])
    await expect.poll(async () => (await testChannels('web.far.test')).stdout).toContain('host name not found')
    expect(await testChannels('mail')).toMatchObject({ code: 0 })
    await expect.poll(proxied).toContain('system: CONNECT mail.far.test:25')
  },
)

test(
  "started at login, it takes the shell's proxy before the system's, and a channel's before both",
  linux,
  async ({ scratch, belfry, desktop: _desktop }) => {
    await scratch.write('home/.profile', 'export ALL_PROXY=socks5://127.0.0.1:1081 no_proxy=near.lab.test\n')
    const channels = [
      hook('web.far.test'),
      hook('own.far.test', { proxy: 'socks5://127.0.0.1:1080' }),
      hook('none.lab.test', { proxy: 'direct' }),
      hook('near.lab.test'),
      hook('127.0.0.1'),
      mail,
    ]
    await belfry.writeConfig({ alerts, channels })
    const { proxied, testChannels } = await logIn(scratch, ['ProxyType=1', 'httpProxy=http://127.0.0.1 3128'])
    expect(await testChannels()).toMatchObject({ code: 0 })
    await expect
      .poll(proxied)
      .toEqual([
        'shell: SOCKS5 beat.far.test:80',
        'shell: SOCKS5 mail.far.test:25',
        'shell: SOCKS5 web.far.test:80',
        'system: SOCKS5 own.far.test:80',
      ])
  },
)
