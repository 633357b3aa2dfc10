import { join } from 'node:path'
import { provideNtfy } from '../../scripts/test-tools/conda'
import { channelSchema } from '../../src-shared/config/channels'
import { createCourier } from '../../src-main/channels/courier'
import { freePort } from '../support/http'
import { runProcess, startProcess } from '../support/process'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'

const linux = { tag: '@linux' }

/** The real server, on loopback. With a configuration of its own it has no upstream and no Firebase. */
async function startNtfy(scratch: Scratch, settings: object = {}) {
  const command = await provideNtfy()
  const address = `127.0.0.1:${await freePort()}`
  const config = await scratch.write(`ntfy-${address}.yml`, { 'listen-http': address, ...settings })
  const env = { NTFY_CONFIG_FILE: config }
  startProcess(scratch, command, ['serve'], { env })
  const server = `http://${address}`
  await expect
    .poll(() =>
      fetch(`${server}/v1/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(true)
  const courier = createCourier({ environment: async () => ({}) })
  scratch.defer(courier.close)
  return {
    address,
    cli: (args: string[], more = {}) => runProcess(scratch, command, args, { env: { ...env, ...more } }),
    send: (channel = {}, lines = ['battery 12 < 20'], title = '机器人电量低') =>
      courier.send(
        channelSchema.parse({ id: 'phone', kind: 'ntfy', server, topic: 'robots', ...channel }),
        { event: 'raised', severity: 'critical', title, lines, alert: {} },
        'en',
      ),
    async received() {
      const text = await (await fetch(`${server}/robots/json?poll=1`)).text()
      return text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    },
  }
}

test('ntfy takes any text as a message, until the daily quota is used up', linux, async ({ scratch }) => {
  const { send, received } = await startNtfy(scratch, { 'visitor-message-daily-limit': 5 })
  expect(await send()).toMatchObject({ ok: true })
  for (const piece of ['电', '<', '"', '😀']) {
    expect(await send({}, [piece.repeat(9000)], piece.repeat(9000))).toMatchObject({ ok: true })
  }
  const [first, ...long] = await received()
  expect(first).toMatchObject({
    title: expect.stringMatching(/Belfry: 机器人电量低$/),
    message: 'battery 12 < 20',
    priority: 5,
  })
  expect(long.map(({ message }) => /^(.)\1+…$/u.exec(message)?.[1])).toEqual(['电', '<', '"', '😀'])
  expect(await send()).toMatchObject({
    permanent: true,
    error: expect.stringMatching(
      /^ntfy error 42908: limit reached: daily message quota reached; the count starts again/,
    ),
  })
})

test("ntfy's limit on requests passes", linux, async ({ scratch }) => {
  const limits = {
    'visitor-request-limit-burst': 1,
    'visitor-request-limit-replenish': '1h',
    'visitor-message-daily-limit': 100,
  }
  const { send } = await startNtfy(scratch, limits)
  expect(await send()).toMatchObject({ ok: true })
  expect(await send()).toMatchObject({ permanent: false, error: expect.stringContaining('too many requests') })
})

test('ntfy takes a token or a password, and a wrong one fails for good', linux, async ({ scratch }) => {
  const access = { 'auth-file': join(scratch.dir, 'users.db'), 'auth-default-access': 'deny-all' }
  const { send, cli, address } = await startNtfy(scratch, access)
  await cli(['user', 'add', '--role=admin', 'me'], { NTFY_PASSWORD: 'p@ss word' })
  const [token] = /tk_\w+/.exec(await cli(['token', 'add', 'me']))!
  expect(await send({ token })).toMatchObject({ ok: true })
  expect(await send({ server: `http://me:p%40ss%20word@${address}` })).toMatchObject({ ok: true })
  expect(await send()).toMatchObject({ permanent: true, error: 'HTTP 403: forbidden' })

  const failures = []
  for (let tries = 0; tries < 35; tries++) failures.push(await send({ token: `tk_${'x'.repeat(29)}` }))
  expect(failures[0]).toMatchObject({ permanent: true, error: 'HTTP 401: unauthorized' })
  expect(failures.at(-1)).toMatchObject({ permanent: true, error: expect.stringMatching(/42909.*check the token$/) })
})
