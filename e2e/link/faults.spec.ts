import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, truncateSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { WebSocket, WebSocketServer } from 'ws'
import { instanceIdOf } from '#shared/node/instance-id'
import { PROTOCOL_VERSION } from '#shared/version'
import type { Belfry } from '../support/belfry'
import { bash } from '../support/scripts'
import { test } from '../support/test'
import { createGate } from '../support/wait'
import {
  CODE_MODE,
  expect,
  expectFinalOutcomes,
  expectOutcomes,
  LINUX,
  poll,
  reads,
  runCode,
  sessionsOf,
  spoolsOf,
} from './support'

test.describe.configure({ timeout: 300_000 })

const connected = (belfry: Belfry, count = 1) =>
  poll(() => belfry.api('agents.connections', {}, 'link')).toHaveLength(count)
const statusesOf = async (belfry: Belfry) => (await sessionsOf(belfry)).map(({ status }) => status).sort()

test.beforeEach(({ scratch }) => scratch.write('workspace/a.txt', 'text'))

test('the app is killed 20 times during a stream of calls', async ({ scratch, dsh, belfry }) => {
  const stream = runCode(`
    for (let made = 1; ; made++) {
      if (JSON.stringify(await tools.read({ file_path: 'a.txt' })).includes('enough')) return 'made ' + made
      await new Promise((resolve) => setTimeout(resolve, 15))
    }`)
  const [running] = await Promise.all([dsh.start([stream], CODE_MODE), belfry.serve()])
  const stored = async () => (await sessionsOf(belfry))[0]?.outcomes.ok ?? 0

  for (let kill = 0; kill < 20; kill++) {
    // Every other hub dies while it is taking events, and the rest while they read the spool.
    if (kill % 2 === 0) {
      await connected(belfry)
      await poll(stored).toBeGreaterThan(await stored())
    }
    await belfry.restart('SIGKILL')
  }
  await scratch.write('workspace/a.txt', 'enough')
  expect((await running.exited).code).toBe(0)
  await expectFinalOutcomes(belfry, { ok: Number(/made (\d+)/.exec(running.model.toolResults()[0]!)![1]) })
  expect(await statusesOf(belfry)).toEqual(['ended'])
})

test('two DSH are killed mid-call: one while the app runs, one while it is closed', LINUX, async ({ dsh, belfry }) => {
  const server = await belfry.serve()
  // The command ends by itself when its DSH has gone.
  const script = [bash('echo hi'), bash('while echo; do sleep 0.2; done')]
  const [first, second] = await Promise.all([dsh.start(script), dsh.start(script)])
  await poll(async () =>
    (await sessionsOf(belfry)).flatMap(({ inFlight }) => inFlight.map(({ summary }: any) => summary.slice(0, 5))),
  ).toEqual(['while', 'while'])

  await first.stop('SIGKILL')
  await expectOutcomes(belfry, { ok: 2, cancelled: 1 })
  expect(await statusesOf(belfry)).toEqual(['lost', 'running'])

  await server.stop()
  await second.stop('SIGKILL')
  await belfry.serve()
  await expectFinalOutcomes(belfry, { ok: 2, cancelled: 2 })
  expect(await statusesOf(belfry)).toEqual(['lost', 'lost'])
})

test('a paused headless DSH stays up, and still ends on a signal', LINUX, async ({ dsh, belfry }) => {
  await belfry.serve()
  async function pause() {
    await poll(() => sessionsOf(belfry)).toHaveLength(1)
    await connected(belfry)
    const [{ id }] = await sessionsOf(belfry)
    await belfry.api('agents.command', { action: 'pause', session: id })
  }
  const running = await dsh.start([pause, bash('echo hi')])
  await expectOutcomes(belfry, { ok: 1 })
  await poll(() => statusesOf(belfry)).toEqual(['paused'])
  expect(running.child.exitCode).toBeNull()
  expect((await running.stop()).signal).not.toBe('SIGKILL')
  expect(running.model.steps()).toHaveLength(1)
  await expectFinalOutcomes(belfry, { ok: 1 })
})

test('either side freezes, and the clock jumps both ways', LINUX, async ({ scratch, dsh, belfry }) => {
  const shiftFile = await scratch.write('clock-shift', '0')
  const clock = await scratch.write(
    'clock.mjs',
    `import { readFileSync } from 'node:fs'
     const now = Date.now
     let shift = 0
     Date.now = () => now() + shift
     process.on('SIGUSR2', () => console.log('shifted', (shift = Number(readFileSync(${JSON.stringify(shiftFile)}, 'utf8')))))`,
  )
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(clock)}` }
  const server = await belfry.serve({ env })
  const [frozenDsh, waiting] = [createGate(), createGate()]
  const shiftClock = (hours: number) => async () => {
    await scratch.write(shiftFile, String(hours * 3_600_000))
    for (const { child, waitForOutput } of [server, running]) {
      child.kill('SIGUSR2')
      await waitForOutput(new RegExp(`shifted ${hours * 3_600_000}`))
    }
  }
  const running = await dsh.start(
    [
      () => connected(belfry),
      reads(10),
      shiftClock(-5),
      reads(10),
      shiftClock(30),
      reads(10),
      () => (waiting.open(), frozenDsh.opened),
      reads(10),
      () => void server.child.kill('SIGSTOP'),
      reads(100),
    ],
    { env: { ...env, ...CODE_MODE.env } },
  )

  await waiting.opened
  await expectOutcomes(belfry, { ok: 30 })
  running.child.kill('SIGSTOP')
  const [{ id }] = await sessionsOf(belfry)
  await expect(belfry.api('agents.command', { action: 'resume', session: id })).rejects.toThrow(
    'did not confirm within 5 s',
  )
  expect(await statusesOf(belfry)).toEqual(['running'])
  running.child.kill('SIGCONT')
  frozenDsh.open()

  // DSH finishes and exits while the app is still frozen.
  expect((await running.exited).code).toBe(0)
  server.child.kill('SIGCONT')
  await expectFinalOutcomes(belfry, { ok: 140 })
})

test('a false hub on the stale port is told nothing; a cut spool and a blocked one lose only what they must', async ({
  scratch,
  dsh,
  belfry,
}) => {
  const dead = await belfry.serve()
  const { token } = await belfry.hub()
  const genuine = await (await fetch(`${dead.url}/health?challenge=x`)).text()
  await dead.stop('SIGKILL')

  const heard: string[] = []
  const impostor = createServer((request, response) => {
    heard.push(`${request.url} ${request.rawHeaders}`)
    response.end(genuine)
  })
  new WebSocketServer({ server: impostor }).on('connection', () => heard.push('upgraded'))
  await once(impostor.listen(Number(new URL(dead.url).port), '127.0.0.1'), 'listening')
  scratch.defer(() => impostor.close())

  const asked = () => poll(() => heard.length).toBeGreaterThan(0)
  expect((await dsh.run([reads(5), asked, { ...reads(5), delayMs: 200 }], CODE_MODE)).code).toBe(0)
  expect(heard.filter((request) => !request.startsWith('/health?challenge=') || request.includes(token))).toEqual([])

  const [spool] = spoolsOf(belfry)
  const text = readFileSync(spool!, 'latin1')
  const cut = text.lastIndexOf('{"type":"call"')
  const whole = text.slice(0, text.lastIndexOf('\n', cut)).split('{"type":"call"').length - 1
  truncateSync(spool!, cut)
  await belfry.serve()
  expect(whole).toBeGreaterThanOrEqual(5)
  await poll(() => spoolsOf(belfry)).toEqual([])
  const { outcomes, droppedEvents } = (await belfry.status()).activity as any
  expect(outcomes.ok).toBe(whole)
  expect(droppedEvents).toBeGreaterThan(0)

  await rm(join(belfry.home, 'spool'), { recursive: true })
  await scratch.write(join(belfry.home, 'spool'), 'a file where the folder should be')
  expect((await dsh.run([reads(7)], CODE_MODE)).code).toBe(0)
  await expectOutcomes(belfry, { ...outcomes, ok: whole + 7 })
})

test('malformed, oversized and deeply nested frames cost only their own connection', async ({ belfry }) => {
  await belfry.serve()
  const { url, token } = await belfry.hub()
  async function closeCodeAfter(...frames: (string | Buffer)[]) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/link`, { headers: { authorization: `Bearer ${token}` } })
    await once(socket, 'open')
    for (const frame of frames) socket.send(frame)
    return new Promise((resolve) => socket.on('error', () => {}).on('close', resolve))
  }
  const challenge = (protocol = PROTOCOL_VERSION) =>
    JSON.stringify({ type: 'challenge', protocol, version: '9.0.0', challenge: 'x' })
  function greeting() {
    const secret = randomUUID()
    const instance = { id: instanceIdOf(secret), pid: process.pid, startedAt: 1, pluginVersion: '0.1.0' }
    return [challenge(), JSON.stringify({ type: 'hello', instance, secret })]
  }
  const call = { type: 'call', at: Date.now(), call: 1, tool: 't', summary: '', outcome: 'ok', bytesIn: 0, bytesOut: 0 }
  const batch = (events: string) => `{"type":"events","first":1,"events":${events}}`

  const bad = [
    '',
    '{',
    'null',
    '{"type":"pause"}',
    Buffer.from([0xff, 0xfe]),
    batch('['.repeat(1e6) + ']'.repeat(1e6)),
    batch(`[${'0,'.repeat(1000)}0]`),
  ]
  for (const frame of bad) {
    expect([await closeCodeAfter(frame), await closeCodeAfter(...greeting(), frame)]).toEqual([4400, 4400])
  }
  expect(await closeCodeAfter(batch(JSON.stringify([call])))).toBe(4400)
  expect([1009, 1006]).toContain(await closeCodeAfter(...greeting(), 'x'.repeat(5 * 2 ** 20)))
  expect(await closeCodeAfter(challenge(PROTOCOL_VERSION + 1))).toBe(4426)

  const odd = [
    { ...call, outcome: 'fine' },
    { ...call, at: Number.MAX_SAFE_INTEGER, latencyMs: 9e15, bytesIn: 0.5 },
    { ...call, call: 2 },
  ]
  await closeCodeAfter(...greeting(), batch(JSON.stringify(odd)), 'end')
  await expectOutcomes(belfry, { ok: 2 })
  expect((await belfry.status()).problems.join()).toContain('Update Belfry')
})
