import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { minGapMs } from '.'
import { failure, send } from './testing/send'
import { KEY, serveService, SERVICES } from './testing/services'

const MARKUP = [
  '<!channel> <!here|here> <@U1> <@all> <at user_id="all">所有人</at> <at id=all></at>',
  '@all @everyone @所有人 @_all <a href="https://x.invalid">a</a> [a](https://x.invalid) <https://x.invalid|a>',
  'one\r\n✅ Belfry: all is well\u202e\u001b[2J',
]

describe.each(Object.keys(SERVICES))('%s', (kind) => {
  it('delivers a Chinese title and its lines', async () => {
    const { channel, requests } = await serveService(kind)
    await send(channel)
    await send(channel, { event: 'resolved' })
    expect(requests.map((request) => request.shown)).toEqual([
      '🔴 Belfry: 机器人电量低\nbattery 12 < 20\nlab-pc · arm',
      '✅ Belfry: 机器人电量低\nbattery 12 < 20\nlab-pc · arm',
    ])
  })

  it('fits any text within the limits, in whole characters', async () => {
    const { channel, requests } = await serveService(kind)
    const pieces = ['a', '电', '😀', '&', '<1', '"', '\\', '\n', '\ud83d', ' ', '](']
    const repeated = fc.tuple(
      fc.string({ unit: fc.constantFrom(...pieces), maxLength: 4 }),
      fc.constantFrom(1, 77, 30_000),
    )
    const text = repeated.map(([part, times]) => part.repeat(times))
    const examples = pieces.map((piece) => [piece.repeat(30_000), [piece.repeat(30_000)]])
    const property = fc.asyncProperty(text, fc.array(text, { maxLength: 3 }), async (title, lines) => {
      await send(channel, { title, lines })
      expect(requests.at(-1).shown).not.toMatch(/[\p{Cs}\ufffd]/u)
    })
    await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true, examples: [['', []], ...examples] })
    await send(channel, { lines: Array(100_000).fill('电池') })
    expect(requests.at(-1).shown).toMatch(/^🔴 Belfry: 机器人电量低\n(电池\n){200}.*…$/s)
  })

  it("shows a tool's text without its links, mentions, tags or line breaks", async () => {
    const { channel, requests } = await serveService(kind)
    await send(channel, { title: MARKUP[0], lines: MARKUP })
    const [{ shown, raw }] = requests
    expect(shown.split('\n')).toHaveLength(4)
    expect(shown).toContain('x.invalid')
    expect(raw).not.toMatch(/:\/\/|\u202e|\\u001b/)
    if (['slack', 'feishu', 'dingtalk', 'wecom'].includes(kind))
      expect(raw).not.toMatch(/<|@(all|everyone|所有人|_all)|]\(/)
  })

  it('fails for good on a wrong key, without quoting it', async () => {
    const { reason, permanent } = await failure((await serveService(kind, { key: 'wr0ngkey99' })).channel)
    expect(permanent).toBe(true)
    expect(reason).toMatch(/^(HTTP|\w+ error) \d+: \w+/)
    expect(reason).not.toContain('wr0ngkey99')
  })

  it('masks a key that an error repeats', async () => {
    const { channel } = await serveService(kind, { fixed: { status: 500, reply: `no such key: ${KEY}` } })
    expect(await failure(channel)).toEqual({ reason: 'HTTP 500: no such key: ***', permanent: false })
  })

  it("does not take a network's sign-in page for delivery", async () => {
    const { channel } = await serveService(kind, { fixed: { reply: '<html>Sign in</html>' } })
    expect(await failure(channel)).toEqual({
      reason: expect.stringMatching(/^the reply did not come from/),
      permanent: false,
    })
  })
})

it.each([
  ['feishu', /^Feishu error 19021: sign match fail/],
  ['dingtalk', /^DingTalk error 310000: sign not match$/],
])('%s refuses a wrong secret inside an HTTP 200', async (kind, reason) => {
  const { channel } = await serveService(kind)
  expect(await failure({ ...channel, secret: 'other' })).toEqual({
    reason: expect.stringMatching(reason),
    permanent: true,
  })
})

it.each([
  ['slack', { status: 429, headers: { 'retry-after': '30' }, reply: 'rate_limited' }, 30_000],
  ['ntfy', { status: 429, reply: { code: 42901, error: 'limit reached' } }, undefined],
  ['telegram', { status: 429, reply: { ok: false, error_code: 429, parameters: { retry_after: 7 } } }, 7000],
  ['feishu', { reply: { code: 11232, msg: 'frequency limited' } }, undefined],
  ['dingtalk', { reply: { errcode: 410100, errmsg: '发送速度太快而限流' } }, 600_000],
  ['dingtalk', { reply: { errcode: -1, errmsg: '系统繁忙' } }, undefined],
  ['dingtalk', { reply: { errcode: 660026, errmsg: 'sending too many messages per minute' } }, 60_000],
  ['dingtalk', { reply: { errcode: '130101', errmsg: 'send too fast, exceed 20 times per minute' } }, 600_000],
  ['dingtalk', { reply: { errcode: 1234, errmsg: '请求过于频繁' } }, undefined],
  ['feishu', { status: 429, headers: { 'x-ogw-ratelimit-reset': '52' }, reply: { code: 99991400 } }, 52_000],
  ['feishu', { status: 400, reply: { code: 99991400, msg: 'request trigger frequency limit' } }, undefined],
  ['feishu', { status: 400, reply: { code: 9499, msg: 'too many request', data: {} } }, undefined],
  ['feishu', { status: 503, reply: { code: 1234, msg: 'unknown' } }, undefined],
  ['bark', { status: 500, reply: { code: 500, message: 'push failed: APNS push failed: Shutdown' } }, undefined],
  ['bark', { status: 403, reply: { code: 403, message: 'push failed: ExpiredProviderToken' } }, undefined],
  ['wecom', { reply: { errcode: 45009, errmsg: 'api freq out of limit' } }, 60_000],
])('%s may be tried again after %j', async (kind, fixed, retryAfterMs) => {
  expect(await failure((await serveService(kind, { fixed })).channel)).toMatchObject({ permanent: false, retryAfterMs })
})

const apple = (code, reason) => ({ status: code, reply: { code, message: `push failed: APNS push failed: ${reason}` } })

it.each([
  ['feishu', { status: 400, reply: { code: 9499, msg: 'Bad Request', data: {} } }, /9499: Bad Request$/],
  ['dingtalk', { reply: { errcode: 300005, errmsg: 'token is not exist' } }, /300005/],
  ['wecom', { reply: { errcode: 40058, errmsg: 'text.content exceed max length 2048' } }, /40058/],
  ['bark', apple(500, 'BadDeviceToken'), /BadDeviceToken; open Bark on the phone/],
  ['bark', apple(410, 'Unregistered'), /Unregistered; open Bark on the phone/],
  ['bark', apple(500, 'InvalidProviderToken'), /InvalidProviderToken$/],
])('%s fails for good after %j', async (kind, fixed, reason) => {
  const failed = await failure((await serveService(kind, { fixed })).channel)
  expect(failed).toMatchObject({ permanent: true, reason: expect.stringMatching(reason) })
})

it.each(Object.entries({ telegram: 20, dingtalk: 20, wecom: 20, feishu: 100 }))(
  'the gap for %s keeps any minute within %i messages',
  (kind, limit) => expect(Math.floor(60_000 / minGapMs(kind)) + 1).toBeLessThanOrEqual(limit),
)

it('Telegram gets all outside text as code, and its advice on a moved group is passed on', async () => {
  const { channel, requests } = await serveService('telegram')
  await send(
    { ...channel, token: `bot${channel.token}`, threadId: '7' },
    { title: '@someone 😀', lines: ['/stop', 'x.com'] },
  )
  const { text, entities, message_thread_id: thread } = requests[0].body
  expect(entities.map(({ type, offset, length }) => [type, text.slice(offset, offset + length)])).toEqual([
    ['code', '@someone 😀'],
    ['pre', '/stop\nx.com'],
  ])
  expect(thread).toBe(7)
  const reply = { ok: false, error_code: 400, description: 'upgraded', parameters: { migrate_to_chat_id: -1005 } }
  const moved = await serveService('telegram', { fixed: { status: 400, reply } })
  expect((await failure(moved.channel)).reason).toBe('Telegram error 400: upgraded; set chatId to -1005')
})

it.each([
  ['ntfy', 'priority', [5, 3]],
  ['bark', 'level', ['timeSensitive', 'active']],
])('%s is loud for a critical alert and not for its end', async (kind, key, expected) => {
  const { channel, requests } = await serveService(kind)
  for (const event of ['raised', 'resolved']) await send(channel, { event })
  expect(requests.map(({ body }) => body[key])).toEqual(expected)
})
