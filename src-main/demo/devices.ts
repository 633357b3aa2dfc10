import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { CheckStatus } from '#shared/checks/status'
import { HOUR, MINUTE } from '#shared/time'
import type { Story } from './story'

const INTERVAL_SECONDS = 5
const LOWEST_BATTERY = 20

/** The rover and the server, on loopback, for the real checks to reach. */
export async function startDevices(story: Story): Promise<{ port: number; close(): void }> {
  const server = createServer((request, response) => {
    const reading = request.url === '/server' ? story.server(Date.now()) : story.rover(Date.now())
    response.setHeader('Content-Type', 'application/json').end(JSON.stringify(reading))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() }
}

export function demoChecks(port: number): object[] {
  const rover = { kind: 'http', url: `http://127.0.0.1:${port}/rover`, dependsOn: ['rover-link'] }
  const server = { kind: 'http', url: `http://127.0.0.1:${port}/server` }
  return [
    { id: 'hardware', kind: 'hardware' },
    { id: 'rover-link', kind: 'tcp', host: '127.0.0.1', port },
    { id: 'rover-battery', ...rover, fields: { battery: 'battery' }, expect: { battery: { min: LOWEST_BATTERY } } },
    {
      id: 'rover-motors',
      ...rover,
      fields: { motorTempC: 'motorTempC', mode: 'mode' },
      expect: { motorTempC: { max: 70 } },
    },
    { id: 'build-server', ...server, expect: { status: { equals: 'up' }, queueDepth: { max: 50 } } },
    { id: 'nightly-backup', kind: 'file', path: 'backup.tar', enabled: false },
  ].map((check) => ({ ...check, intervalSeconds: INTERVAL_SECONDS }))
}

/** Its stop goes to the simulated rover. */
export const demoInterlock = (port: number): object => ({
  id: 'rover',
  programs: ['roverctl'],
  unless: ['rover-link', 'rover-battery'],
  except: '^roverctl (stop|status)$',
  stop: { kind: 'http', method: 'POST', url: `http://127.0.0.1:${port}/rover/stop` },
})

/** What those checks would have found since `from`. Older readings are sparser, as a month of them would take long. */
export function* pastResults(story: Story, from: number, unreachable: string): Generator<CheckStatus> {
  for (let at = from, intervalMs = 0; at < story.start; at += intervalMs) {
    const age = story.start - at
    intervalMs = age > 26 * HOUR ? 30 * MINUTE : age > 2 * HOUR ? 2 * MINUTE : INTERVAL_SECONDS * 1000
    if (story.isAsleep(at)) continue
    const result = (id: string, kind: CheckStatus['kind'], data: CheckStatus['data'], reason?: string): CheckStatus => {
      const isCutOff = id.startsWith('rover') && story.isRoverDown(at)
      const reasons = isCutOff ? [unreachable] : reason ? [reason] : []
      const outcome = { state: reasons.length ? 'failing' : 'ok', reasons, faults: reasons } as const
      const timing = { observedAt: at, since: at, durationMs: 3 + (at % 7), intervalMs, timeoutMs: 2000 }
      return { key: id, id, kind, data: isCutOff ? {} : data, unstable: false, ...outcome, ...timing }
    }
    const { battery, motorTempC } = story.rover(at)
    const low = battery < LOWEST_BATTERY ? `battery ${battery}% is below ${LOWEST_BATTERY}%` : undefined
    yield result('hardware', 'hardware', story.computer(at))
    yield result('rover-link', 'tcp', { open: true })
    yield result('rover-battery', 'http', { battery }, low)
    yield result('rover-motors', 'http', { motorTempC })
    yield result('build-server', 'http', story.server(at))
  }
}
