import { existsSync, readFileSync } from 'node:fs'
import { root } from '../../scripts/support/paths'
import type { Belfry } from '../support/belfry'
import { LOOPBACK_ONLY_FLAGS } from '../support/browser'
import { addElectron } from '../support/electron'
import { processTree } from '../support/process'
import { expect, test } from '../support/test'
import { startPrivateNetwork } from './private-network'

type Network = Awaited<ReturnType<typeof startPrivateNetwork>>

const KINDS = [
  (host: string) => ({ kind: 'http', url: `http://${host}/` }),
  (host: string) => ({ kind: 'tcp', host, port: 80 }),
  (host: string) => ({ kind: 'ssh', host }),
  (host: string) => ({ kind: 'mqtt', url: host, topic: 'state' }),
]
const TIMING = { intervalSeconds: 1, timeoutMs: 1000 }

const silentRobots = (length: number) =>
  Array.from({ length }, (_, n) => ({
    id: `silent-${n}`,
    ...KINDS[n % KINDS.length]!(`silent-${n}.lab.test`),
    ...TIMING,
  }))

const silentNamesAsked = (network: Network) =>
  new Set(network.heard().flatMap(({ name }) => (name?.startsWith('silent-') ? name : []))).size

const alertsPosted = (network: Network) =>
  network.heard().flatMap(({ path, body }) => (path === '/hook' ? JSON.parse(body!) : []))

const reasonsOf = async (network: Network) =>
  Object.fromEntries((await network.status()).checks?.map((check) => [check.id, check.reasons[0] ?? check.state]) ?? [])

const isRunning = (pid: number) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0

async function watchSilentRobots(belfry: Belfry, count: number) {
  await belfry.writeChecks(silentRobots(count))
  await belfry.writeConfig({
    channels: [
      { id: 'hook', kind: 'webhook', url: 'http://hook.lab.test/hook' },
      { id: 'mail', kind: 'email', host: 'listed.example.test', port: 25, to: 'me@lab.test' },
    ],
    alerts: { toasts: false, heartbeatUrl: 'http://monitor.lab.test/ping' },
  })
}

test('30 names that get no answer hold up no other name', { tag: '@linux' }, async ({ belfry, scratch }) => {
  const network = await startPrivateNetwork(scratch)
  await watchSilentRobots(belfry, 30)
  const server = network.belfry('serve', '--port', '0')
  scratch.defer(() => server.stop('SIGKILL'))

  await test.step('the webhook, the mail server and the heartbeat are reached', async () => {
    await expect.poll(() => alertsPosted(network)[0]).toMatchObject({ event: 'raised', alert: { kind: 'check' } })
    await expect.poll(() => network.heard().some(({ mail }) => mail?.includes('silent-'))).toBe(true)
    await expect.poll(() => network.heard().map(({ path }) => path)).toContainEqual(expect.stringMatching(/^\/ping/))
    expect(silentNamesAsked(network)).toBe(30)
    expect(network.heard(), 'the hosts file comes first').not.toContainEqual({ name: 'listed.example.test' })
  })

  await test.step('each run ends at its deadline', async () => {
    const { checks = [] } = await network.status()
    expect(checks.map((check: any) => check.faults)).toEqual(Array(30).fill(['timeout']))
  })

  await test.step('they are one alert', async () => {
    await expect.poll(() => alertsPosted(network).at(-1).alert.checks.length).toBe(30)
    expect(new Set(alertsPosted(network).map(({ alert }) => alert.id)).size).toBe(1)
  })

  await test.step('with 600 silent, new names resolve as the system resolves them', async () => {
    const silent = silentRobots(600).map((check) => ({ ...check, alert: { enabled: false } }))
    await belfry.writeChecks(silent)
    await expect.poll(() => silentNamesAsked(network), { timeout: 60_000 }).toBe(600)
    const others = {
      searched: KINDS[0]!('arm'),
      listed: KINDS[1]!('listed.example.test'),
      gone: KINDS[1]!('gone.lab.test'),
      ssh: KINDS[2]!('base.lab.test'),
      mqtt: KINDS[3]!('broker.lab.test'),
    }
    await belfry.writeChecks([...silent, ...Object.entries(others).map(([id, check]) => ({ id, ...check, ...TIMING }))])
    const refused = expect.stringContaining('connection refused')
    await expect
      .poll(() => reasonsOf(network))
      .toMatchObject({ searched: 'ok', listed: 'ok', gone: 'host name not found', ssh: refused, mqtt: refused })
  })

  await test.step('no helper outlives the app', async () => {
    const helpers = processTree(server.pid).slice(1)
    expect(helpers).not.toEqual([])
    await server.stop('SIGKILL')
    await expect.poll(() => helpers.filter(isRunning)).toEqual([])
  })
})

test('nor do they in the tray app', { tag: '@linux' }, async ({ belfry, desktop: _desktop, scratch }) => {
  const network = await startPrivateNetwork(scratch)
  await watchSilentRobots(belfry, 30)
  const { executable } = await addElectron(scratch)
  const app = network.start(executable, '--no-sandbox', ...LOOPBACK_ONLY_FLAGS, root, '--hidden')
  scratch.defer(() => app.stop('SIGKILL'))

  await expect.poll(() => alertsPosted(network)[0]).toMatchObject({ event: 'raised', alert: { kind: 'check' } })
  expect(silentNamesAsked(network)).toBe(30)
  const processes = processTree(app.pid)
  await app.stop('SIGKILL')
  await expect.poll(() => processes.filter(isRunning)).toEqual([])
})
