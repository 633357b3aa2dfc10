import { resolve } from 'node:path'
import { createProbes } from '../../src-main/checks/kinds/testing/probes'
import { createDriver } from '../../src-main/checks/kinds/mqtt'
import { runCheck } from '../../src-main/checks/testing/run'
import { freePort } from '../support/http'
import { startMosquitto } from '../support/mosquitto'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'
import { startRelay } from './relay'
import { skipAhead } from './skip-ahead'

const linux = { tag: '@linux' }
const fixture = (name: string) => resolve(import.meta.dirname, '../../src-main/net/testing/fixtures', name)

function opener(scratch: Scratch, url: string) {
  const probes = createProbes(createDriver, scratch.dir, scratch.env)
  scratch.defer(probes.close)
  return (topic: string, more: object = {}) => probes.open({ kind: 'mqtt', url, topic, ...more })
}

test('reads the latest message, and knows when its age is not known', linux, async ({ scratch, mosquitto }) => {
  const open = opener(scratch, mosquitto.url)
  await mosquitto.publish('arm/battery', { state: { percent: 80 } }, { retain: true })
  const battery = open('arm/battery', { fields: { percent: 'state.percent' } })
  expect(await battery.read()).toEqual({
    data: { percent: 80, _topic: 'arm/battery', _ageSeconds: null },
    faults: [],
    content: expect.anything(),
    sensors: [''],
    latencyMs: expect.any(Number),
  })

  const fresh = open('arm/battery', { maxAgeSeconds: 600 })
  await expect.poll(async () => (await fresh.read(500)).unavailable?.['_ageSeconds']).toContain('its age is not known')
  expect(await open('arm/battery', { maxAgeSeconds: 0.2 }).reasons()).toMatch(/no message on arm\/battery in/)

  await mosquitto.publish('arm/battery', { state: { percent: 79 } })
  await expect.poll(async () => (await battery.read()).data.percent).toBe(79)
  expect(await fresh.read()).toMatchObject({ faults: [], data: { _ageSeconds: expect.any(Number) } })
  expect((await fresh.read()).unavailable).toBeUndefined()
  const strict = open('arm/battery', { maxAgeSeconds: 0.2 })
  await expect.poll(() => strict.reasons()).toMatch(/the latest message is [\d.]+ s old, and the limit is 0.2 s/)

  await test.step('an overlapping subscription does not bring the retained message back', async () => {
    expect((await open('+/battery').read()).data._topic).toBe('arm/battery')
    expect((await battery.read()).data.percent).toBe(79)
  })

  await test.step('a first run waits for a message', async () => {
    const waiting = open('arm/mode/#').read()
    await expect.poll(mosquitto.log).toContain('arm/mode/#')
    await mosquitto.publish('arm/mode/left', '待机\n')
    expect((await waiting).data).toMatchObject({ payload: '待机', _topic: 'arm/mode/left' })
  })

  await test.step('a huge message fails only its own check', async () => {
    await mosquitto.publish('arm/camera', 'x'.repeat(6 * 2 ** 20), { retain: true })
    expect(await open('arm/camera').reasons()).toBe('the latest message is larger than 2 MiB')
    expect(await battery.reasons()).toBe('')
  })

  const silent = open('nobody')
  await expect.poll(async () => (await silent.read(500)).unavailable?.['']).toContain('no message on nobody')
  expect(await open('a/#/b').reasons()).toContain('# must be the last level')
  expect(await open('a', { url: 'http://127.0.0.1:1' }).reasons()).toContain('must look like mqtt://')
  expect(mosquitto.log().match(/ as belfry/g)).toHaveLength(1)
})

test('reconnects after a restart or a frozen link', linux, async ({ scratch, mosquitto }) => {
  const relay = await startRelay(scratch, mosquitto.port)
  const check = opener(scratch, `127.0.0.1:${relay.port}`)('state')
  await mosquitto.publish('state', 'one', { retain: true })
  expect((await check.read()).data.payload).toBe('one')

  relay.freeze()
  for (const _when of ['connected', 'connecting']) {
    expect((await check.read(500)).faults?.[0]?.id).toBe('timeout')
    await expect.poll(relay.connections).toBe(0)
  }
  relay.thaw()
  expect((await check.read()).data.payload).toBe('one')

  await mosquitto.stop()
  await expect.poll(relay.connections).toBe(0)
  await mosquitto.start()
  await mosquitto.publish('state', 'between runs', { retain: true })
  expect((await check.read()).data.payload).toBe('between runs')

  await mosquitto.stop()
  expect((await check.read()).faults?.[0]?.id).toBe('unreachable')
  await mosquitto.start()
  await mosquitto.publish('state', 'two', { retain: true })
  expect((await check.read()).data.payload).toBe('two')
  check.probe.close?.()
  await expect.poll(relay.connections).toBe(0)
})

test('reads a message as the other kinds read their bytes', linux, async ({ mosquitto }) => {
  const cases: [string, object][] = [
    ['true', { expect: { payload: { equals: true } } }],
    ['{"battery": 81, "heat": NaN}', { expect: { battery: { min: 20 }, payload: { contains: '"heat"' } } }],
    ['level: "\\0"\n---\n', { yaml: true, expect: { level: { max: 1 } } }],
    ['ok', { encoding: 'utf-16le', expect: { payload: { equals: '\u6b6f' } } }],
    ['offline', { expect: { error: { exists: false } } }],
  ]
  const faults = []
  for (const [payload, more] of cases) {
    await mosquitto.publish('state', payload, { retain: true })
    faults.push((await runCheck({ kind: 'mqtt', url: mosquitto.url, topic: 'state', ...more })).faults)
  }
  expect(faults).toEqual([[], [], [], [], ['error:missing']])
})

test('notices that a broker takes no new connections', linux, async ({ scratch, mosquitto }) => {
  const relay = await startRelay(scratch, mosquitto.port)
  const check = opener(scratch, `127.0.0.1:${relay.port}`)('state')
  await mosquitto.publish('state', 'up', { retain: true })
  expect(await check.reasons()).toBe('')
  relay.stopListening()
  skipAhead(scratch, 5000)
  await expect.poll(() => check.reasons()).toMatch(/a new one fails: .*connection refused/)
  await relay.listenAgain()
  expect(await check.reasons()).toBe('')
  await expect.poll(relay.connections).toBe(1)
})

test('logs in, and checks certificates', linux, async ({ scratch }) => {
  const [login, tlsPort, mutualPort] = [{ username: 'ops', password: 'p@ss 100%' }, await freePort(), await freePort()]
  const server = [`certfile ${fixture('signed.pem')}`, `keyfile ${fixture('key.pem')}`, `cafile ${fixture('ca.pem')}`]
  const listeners = [`listener ${tlsPort} 127.0.0.1`, ...server, `listener ${mutualPort} 127.0.0.1`, ...server]
  const mosquitto = await startMosquitto(scratch, { login, settings: [...listeners, 'require_certificate true'] })
  await mosquitto.publish('state', 'up', { retain: true })
  const open = opener(scratch, mosquitto.url)
  const reasons = (more: object) => open('state', more).reasons()

  expect(await reasons(login)).toBe('')
  expect(await reasons({ url: `mqtt://ops:${encodeURIComponent(login.password)}@localhost:${mosquitto.port}` })).toBe(
    '',
  )
  expect(await reasons({ ...login, password: 'wrong' })).toContain('refused the user name or password')
  expect(await reasons({ url: `mqtt://127.0.0.1:${await freePort()}` })).toContain('connection refused')

  const tls = { ...login, url: `mqtts://localhost:${tlsPort}` }
  const caFile = fixture('ca.pem')
  expect(await reasons({ ...tls, insecure: true })).toBe('')
  expect(await reasons(tls)).toContain('unknown authority')
  expect(await reasons({ ...tls, caFile })).toBe('')
  expect(await reasons({ ...tls, caFile: 'missing.pem' })).toContain('cannot read')
  const mutual = { ...login, caFile, url: `mqtts://localhost:${mutualPort}` }
  expect(await reasons(mutual)).not.toBe('')
  expect(await reasons({ ...mutual, certFile: fixture('signed.pem'), keyFile: fixture('key.pem') })).toBe('')
})
