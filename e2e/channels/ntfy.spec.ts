import { channelSchema } from '../../src-shared/config/channels'
import { createCourier } from '../../src-main/channels/courier'
import { accessControl, startNtfy } from '../support/ntfy'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'

const linux = { tag: '@linux' }

async function withCourier(scratch: Scratch, settings: object) {
  const { url: server, address, cli, received } = await startNtfy(scratch, settings)
  const courier = createCourier({ environment: async () => ({}) })
  scratch.defer(courier.close)
  return {
    address,
    cli,
    send: (channel = {}, lines = ['battery 12 < 20'], title = '机器人电量低') =>
      courier.send(
        channelSchema.parse({ id: 'phone', kind: 'ntfy', server, topic: 'robots', ...channel }),
        { event: 'raised', severity: 'critical', title, lines, alert: {} },
        'en',
      ),
    received: () => received('robots'),
  }
}

test('ntfy takes any text as a message, until the daily quota is used up', linux, async ({ scratch }) => {
  const { send, received } = await withCourier(scratch, { 'visitor-message-daily-limit': 5 })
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
  const { send } = await withCourier(scratch, limits)
  expect(await send()).toMatchObject({ ok: true })
  expect(await send()).toMatchObject({ permanent: false, error: expect.stringContaining('too many requests') })
})

test('ntfy takes a token or a password, and a wrong one fails for good', linux, async ({ scratch }) => {
  const { send, cli, address } = await withCourier(scratch, accessControl(scratch))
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
