import { once } from 'node:events'
import { join } from 'node:path'
import WebSocket from 'ws'
import { ownerState } from '../../src-shared/node/spool-owner'
import { VERSION } from '../../src-shared/version'
import type { Belfry } from '../support/belfry'
import { expect, test } from '../support/test'

async function connect(belfry: Belfry, version = VERSION) {
  const token = await belfry.dashboardToken()
  const socket = new WebSocket(`${(await belfry.hub()).url.replace('http', 'ws')}/dashboard`).on('error', () => {})
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'hello', version, token }))
  return socket
}

test('one hub per home, whose lock dies with it and whose token does not', async ({ belfry }) => {
  expect(await belfry.cli(['status', '--json'])).toMatchObject({ code: 2, stdout: '' })
  const first = await belfry.serve()
  const before = await belfry.hub()

  for (const args of [['serve', '--port', '0'], []]) {
    const second = await belfry.cli(args)
    expect(second.code).toBe(1)
    expect(second.stderr).toContain(`already running for ${belfry.home}, at ${first.url}`)
  }

  const next = await belfry.restart('SIGKILL')
  const after = await belfry.hub()
  expect(after.token).toBe(before.token)
  expect(after.publicKey).not.toBe(before.publicKey)
  expect((await belfry.cli(['quit'])).code).toBe(0)
  expect((await next.exited).code).toBe(0)
})

test('`quit` says that Belfry has ended only once its process has gone', async ({ belfry, scratch }) => {
  const slowExit = await scratch.write('slow-exit.cjs', `process.once('beforeExit', () => setTimeout(() => {}, 2000))`)
  const { pid } = await belfry.serve({ env: { NODE_OPTIONS: `--require ${JSON.stringify(slowExit)}` } })
  expect(await belfry.cli(['quit'])).toMatchObject({ code: 0, stdout: expect.stringContaining('has ended') })
  expect(ownerState(pid)).toBe('dead')
})

test('starts on a taken port, a truncated hub.json and a truncated config', async ({ belfry, httpServer, scratch }) => {
  const squatter = await httpServer(() => ({}))
  const port = Number(new URL(squatter.url).port)
  await scratch.write(join(belfry.home, 'hub.json'), '{"url":"http://127.0')
  await belfry.writeConfig('{\n"theme": "da')

  const server = await belfry.serve({ port })
  expect(server.url).not.toBe(squatter.url)
  expect(server.output()).toContain(`Port ${port} is taken`)
  expect((await belfry.status()).problems).toEqual([expect.stringContaining('config.json:2: ends too early')])

  await belfry.writeConfig({ theme: 'dark' })
  await expect.poll(async () => (await belfry.api('app.info')).theme).toBe('dark')
  expect((await belfry.status()).problems).toEqual([])
})

test('bad frames and bodies end only their own request', async ({ belfry }) => {
  const server = await belfry.serve()
  const authorization = `Bearer ${await belfry.dashboardToken()}`
  const nested = `${'['.repeat(200_000)}${']'.repeat(200_000)}`
  const post = (method: string, body: string) =>
    fetch(`${server.url}/api/${method}`, { method: 'POST', headers: { authorization }, body }).then(
      (reply) => reply.status,
    )

  expect(await post('app.status', '{broken')).toBe(400)
  expect(await post('app.status', `"${'x'.repeat(2 ** 20)}"`)).toBe(413)
  expect(await post('settings.edit', `{"edits":[{"path":["board"],"value":${nested}}]}`)).toBe(400)
  expect(await post('sign-in', `{"code":${nested}}`)).toBe(401)
  expect(await post('constructor', '{}')).toBe(404)

  for (const [frame, code] of [
    ['{broken', 1008],
    [nested, 1008],
    ['x'.repeat(2 ** 21), 1009],
  ] as const) {
    const socket = await connect(belfry)
    socket.send(frame)
    expect((await once(socket, 'close'))[0]).toBe(code)
  }
  const [code, reason] = await once(await connect(belfry, '0.0.1'), 'close')
  expect([code, String(reason)]).toEqual([4426, `Belfry is now version ${VERSION}`])

  expect((await belfry.status()).problems).toEqual([])
  expect(server.output().trim().split('\n')).toHaveLength(2)
})

test('a dashboard that stops reading is cut off, and the others carry on', async ({ belfry }) => {
  const row = (index: number) => ({ model: `${index}`.padEnd(200, 'm'), cacheHit: 1, cacheMiss: 1, output: 1 })
  await belfry.writeConfig({ prices: { table: Array.from({ length: 500 }, (_, index) => row(index)) } })
  await belfry.serve()
  const deaf = await connect(belfry)
  deaf.pause()

  let id = 0
  await expect
    .poll(
      () => {
        for (let n = 0; n < 100; n++)
          deaf.send(JSON.stringify({ type: 'call', id: ++id, method: 'settings.get' }), () => {})
        return deaf.readyState
      },
      { intervals: [100] },
    )
    .not.toBe(WebSocket.OPEN)
  expect((await belfry.api('settings.get')).settings.prices.table).toHaveLength(500)
})

test('every command has help, and a mistyped one names the likely word', async ({ belfry }) => {
  const overview = (await belfry.cli(['--help'])).stdout
  const commands = [...overview.split('Commands:')[1]!.matchAll(/^ {2}(\w+)/gm)].map((match) => match[1]!)
  expect(commands).toEqual(expect.arrayContaining(['serve', 'status', 'check', 'trust', 'plugin', 'doctor', 'demo']))
  for (const command of commands.filter((name) => name !== 'help')) {
    expect((await belfry.cli([command, '--help'])).stdout).toMatch(
      new RegExp(`^Usage: belfry ${command}.*\\n\\n\\S.{15}`),
    )
  }
  expect((await belfry.cli(['stauts'])).stderr).toContain('Did you mean status?')
  expect((await belfry.cli(['--help'], { env: { LANG: 'zh_CN.UTF-8' } })).stdout).toContain('不使用桌面运行')
})

for (const [app, terminal] of [
  ['zh_CN.UTF-8', 'en_US.UTF-8'],
  ['C.UTF-8', 'zh_CN.UTF-8'],
] as const) {
  test(`status is all in the language of a ${terminal} terminal, with the app in ${app}`, async ({ belfry }) => {
    await belfry.writeConfig({ them: 'dark' })
    await belfry.writeChecks([{ id: 'beat', kind: 'file', path: 'beat.json', alert: { raiseAfter: 1 } }])
    await belfry.serve({ env: { LANG: app } })
    const status = async () => JSON.parse((await belfry.cli(['status', '--json'], { env: { LANG: terminal } })).stdout)
    await expect.poll(async () => (await status()).alerts.map(({ title }) => title).join()).toContain('beat')

    const { headline, problems, alerts, checks } = await status()
    expect(problems).toHaveLength(1)
    const texts = [headline, ...problems, ...alerts.map(({ title }) => title), ...checks[0].reasons]
    expect(texts.filter((text) => /\p{Script=Han}/u.test(text) !== terminal.startsWith('zh'))).toEqual([])
  })
}
