import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import WebSocket from 'ws'
import { api } from '../../src-shared/api/methods'
import { cliPath } from '../../scripts/support/paths'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

/** Written out, so that opening another method to the agent is a decision that shows in this file. */
const OPEN_TO_THE_LINK_TOKEN = [
  'activity.board',
  'activity.options',
  'activity.reset',
  'activity.sessions',
  'activity.setOptions',
  'activity.totals',
  'agents.connections',
  'app.errors',
  'app.night',
  'app.signInStage',
  'app.status',
  'app.summary',
  'app.unreadResults',
  'checks.run',
  'computers.list',
  'devices.afterStop',
  'devices.list',
  'requests.list',
]

function statusOf(url: string, headers: Record<string, string>, method = 'POST'): Promise<number> {
  return new Promise((resolve, reject) => {
    request(url, { method, headers }, (response) => resolve(response.resume().statusCode!))
      .on('error', reject)
      .end()
  })
}

async function handshake(url: string, headers: Record<string, string>): Promise<string> {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers })
  return once(socket, 'open').then(
    () => (socket.terminate(), 'open'),
    (error) => error.message.slice(-3),
  )
}

test('the link token opens no privileged method, and nothing opens without a token', async ({ belfry }) => {
  await belfry.serve()
  const { url, token } = await belfry.hub()
  const link = { authorization: `Bearer ${token}` }

  const opened: string[] = []
  for (const method of Object.keys(api)) {
    expect(await statusOf(`${url}/api/${method}`, {}), method).toBe(401)
    expect(await statusOf(`${url}/api/${method}`, { authorization: `Proof ${token}` }), method).toBe(401)
    if ((await statusOf(`${url}/api/${method}`, link)) !== 403) opened.push(method)
  }
  expect(opened.sort()).toEqual(OPEN_TO_THE_LINK_TOKEN)

  for (const path of ['/metrics', '/sandbox-monitor/api/snapshot']) {
    expect([await statusOf(url + path, {}, 'GET'), await statusOf(url + path, link, 'GET')]).toEqual([401, 200])
  }
  for (const path of ['/hub.json', '/../hub.json', '/..%2f..%2fpackage.json', '/%2e%2e/main/cli.js']) {
    expect(await statusOf(url + path, {}, 'GET'), path).toBe(404)
  }
  expect([await handshake(`${url}/link`, {}), await handshake(`${url}/link`, link)]).toEqual(['401', 'open'])

  const dashboard = new WebSocket(`${url.replace('http', 'ws')}/dashboard`)
  await once(dashboard, 'open')
  dashboard.send(JSON.stringify({ type: 'hello', version: '0', token }))
  expect((await once(dashboard, 'close'))[0]).toBe(4401)
})

test('a page of another origin is refused even with the dashboard’s token', async ({ belfry, httpServer, page }) => {
  const { url } = await belfry.serve()
  const token = await belfry.dashboardToken()
  const user = { authorization: `Bearer ${token}` }
  const other = await httpServer(() => ({}))

  expect(await statusOf(`${url}/api/settings.get`, user)).toBe(200)
  for (const forged of [{ origin: other.url }, { origin: 'null' }, { host: 'rebound.test' }]) {
    expect(await statusOf(`${url}/api/settings.get`, { ...user, ...forged })).toBe(403)
    expect(await handshake(`${url}/dashboard`, forged)).toBe('403')
  }
  expect(await handshake(`${url}/link`, { ...user, origin: url })).toBe('403')

  await page.goto(other.url)
  const seen = await page.evaluate(
    ([url, token]) =>
      Promise.all([
        fetch(`${url}/api/app.quit`, { method: 'POST', headers: { authorization: `Bearer ${token}` } }).catch(
          () => 'refused',
        ),
        new Promise((resolve) => {
          const socket = new WebSocket(`${url.replace('http', 'ws')}/dashboard`)
          socket.onopen = () => resolve('open')
          socket.onerror = () => resolve('refused')
        }),
      ]),
    [url, token],
  )
  expect(seen).toEqual(['refused', 'refused'])
  expect((await belfry.cli(['status'])).code).toBe(0)
})

test('the dashboard’s token and codes are in no file or log', { tag: '@linux' }, async ({ belfry }) => {
  const server = await belfry.serve()
  const code = new URL(await belfry.signInUrl()).hash.slice('#code='.length)
  const token = await belfry.dashboardToken()

  const files = readdirSync(belfry.home, { recursive: true }).map((name) => join(belfry.home, String(name)))
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1'))
  const everything = [...stored, ...files, server.output()].join('\n')
  expect(everything).toContain((await belfry.hub()).token)
  expect(everything).not.toContain(token)
  expect(everything).not.toContain(code)
  expect(server.output()).not.toContain('#code')
  expect([statSync(belfry.home).mode & 0o777, statSync(join(belfry.home, 'hub.json')).mode & 0o777]).toEqual([
    0o700, 0o600,
  ])
})

test('a sandboxed agent can read the status but cannot act as the user', { tag: '@linux' }, async ({ belfry, dsh }) => {
  await belfry.serve()
  const asAgent = (command: string) =>
    bash(`BELFRY_HOME='${belfry.home}' '${process.execPath}' '${cliPath}' ${command}`)
  const run = await dsh.run(['status', 'open --print', 'ack', 'stop', 'quit'].map(asAgent))

  const [status, ...refused] = run.model.toolResults()
  expect(status).toContain('Activity')
  expect(refused).toHaveLength(4)
  for (const result of refused) expect(result).toContain('Only the user may do this')
  expect((await belfry.cli(['status'])).code).toBe(0)
})

test('a session that can write to Belfry’s folder is pointed out', async ({ belfry, dsh, scratch }) => {
  await belfry.serve()
  const web = await dsh.web([{ text: 'hello' }], { cwd: scratch.home })
  await (await web.createSession()).prompt('Hello')
  await expect.poll(async () => (await belfry.api('app.summary')).cautions.join()).toContain(scratch.home)
})

test('the command line does not believe a false hub on the stale port', async ({ belfry, httpServer, scratch }) => {
  const impostor = await httpServer(() => ({ ok: true, signature: 'A'.repeat(86), result: { healthy: true } }))
  await (await belfry.serve()).stop()
  await scratch.write(join(belfry.home, 'hub.json'), { ...(await belfry.hub()), url: impostor.url })

  for (const command of ['status', 'open', 'ack']) expect((await belfry.cli([command])).code).toBe(2)
  expect(impostor.requests).toHaveLength(3)
  expect(JSON.stringify(impostor.requests.map((sent) => sent.headers))).not.toContain('authorization')
})
