import { gunzipSync } from 'node:zlib'
import { expect, it, onTestFinished, vi } from 'vitest'
import { accountsOf, serverFor } from '../../channels/two-way/feishu/register'
import { openRig, until } from './testing/rig'

async function begin(name, way, config = (_channel): object[] => []) {
  const rig = await openRig(name, config)
  const { kind, server, token, appId, appSecret } = rig.service.channel
  const typed = way === 'qr' ? { kind, server } : token ? { kind, server, token } : { kind, server, appId, appSecret }
  const cancel = new AbortController()
  const pair = (more = {}) => rig.handlers()['phone.pair']({ values: { id: 'new', ...typed, ...more }, keep: [], way })
  const { pairing } = await pair()
  const result = rig.handlers()['phone.paired']({ id: pairing!.id }, { signal: cancel.signal } as any)
  result.catch(() => {})
  if (way === 'code') await until(() => expect(rig.service.isHeard()).toBe(true))
  return { ...rig, ...pairing!, result, cancel, pair }
}

it('learns the chat and the user from a code, saves nothing, and stops listening', async () => {
  const { service, context, code, link, result } = await begin('telegram', 'code')
  expect(link).toBe(`https://t.me/lab_belfry_bot?start=${code}`)
  service.write('hello', { by: 'stranger' })
  service.write(`/start ${code}`)
  service.write(code!, { by: 'stranger' })
  expect(await result).toEqual({ values: { chatId: 4242, userId: 4242 }, who: 'Owner @owner' })
  await until(() => expect(service.messages()[0]?.text).toContain('press Save'))
  await until(() => expect(service.isHeard()).toBe(false))
  expect(context.settings.current.channels).toEqual([])
  expect(context.log.lines.join()).not.toContain(code)
})

it('does not take the code for a message once the channel is saved', async () => {
  const { service, context, code, result } = await begin('telegram', 'code')
  service.write(code!)
  await result
  await until(() => expect(service.isHeard()).toBe(false))
  context.settings.edit([{ path: ['channels'], value: [{ id: 'new', ...service.channel }] }])
  await until(() => expect(service.isHeard()).toBe(true))
  service.write('/status')
  await until(() => expect(service.messages().at(-1)?.text).toContain('An agent is waiting for you'))
  expect(service.messages()).toHaveLength(2)
})

it.each(['telegram', 'feishu'])('%s: pairs beside a channel of the same bot, with full-width digits', async (name) => {
  const { service, code, result, listening } = await begin(name, 'code', (channel) => [channel])
  service.write(code!.replace(/\d/g, (digit) => '０１２３４５６７８９'[digit]))
  expect((await result).values.userId).toBe(service.channel.userId)
  expect(listening()).toMatchObject({ state: 'listening', meddling: [] })
})

it('ends after five wrong codes', async () => {
  const { service, code, result } = await begin('telegram', 'code')
  for (let guess = 1; guess <= 5; guess++) service.write(String((Number(code) + guess) % 1e8).padStart(8, '0'))
  service.write(code!)
  await expect(result).rejects.toThrow('Too many wrong codes')
})

it('ends when another program could have read the code', async () => {
  const { service, result } = await begin('telegram', 'code')
  await (service as any).call('getUpdates')
  await expect(result).rejects.toThrow('another program is polling')
})

it('ends when it is cancelled, and after five minutes', async () => {
  const { service, cancel, pair, handlers } = await begin('telegram', 'code')
  cancel.abort()
  await until(() => expect(service.isHeard()).toBe(false))
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const { pairing } = await pair()
  vi.advanceTimersByTime(5 * 60_000)
  await expect(handlers()['phone.paired'](pairing!, new AbortController() as any)).rejects.toThrow('has expired')
})

it('names a mistake in the rest of the form, and a token that is refused', async () => {
  const { pair } = await begin('telegram', 'code')
  expect(await pair({ token: 'nonsense' })).toEqual({ mistakes: { token: expect.any(String) }, pairing: null })
  await expect(pair({ token: '1:wrong' })).rejects.toThrow('check the token')
})

it('creates a Feishu app by QR code, with the rights that it needs', async () => {
  const { service, link, result } = await begin('feishu', 'qr')
  const rights = String(gunzipSync(Buffer.from(new URL(link!).searchParams.get('addons')!, 'base64url')))
  expect(rights).toMatch(/im:message:readonly.*card\.action\.trigger/)
  ;(service as any).scan()
  const { appId, appSecret, userId } = service.channel
  expect((await result).values).toEqual({ appId, appSecret, userId })
})

it('says so when the app is refused', async () => {
  const { service, result } = await begin('feishu', 'qr')
  ;(service as any).scan(false)
  await expect(result).rejects.toThrow('The app was not created')
})

it('asks the sign-in host of Feishu or Lark, and never leaves a server of one’s own', () => {
  expect(accountsOf(serverFor('https://open.feishu.cn', 'feishu')).host).toBe('accounts.feishu.cn')
  expect(accountsOf(serverFor('https://open.feishu.cn', 'lark')).host).toBe('accounts.larksuite.com')
  expect(accountsOf(serverFor('https://open.corp.invalid', 'lark')).host).toBe('open.corp.invalid')
})
