import { startPhones } from '../support/phones'
import { expect, test } from '../support/test'

test('grammy works against the stand-in for Telegram', async ({ scratch }) => {
  const { Bot, InlineKeyboard } = await import('grammy')
  const { telegram } = await startPhones(scratch)
  const bot = new Bot(String(telegram.channel.token), { client: { apiRoot: telegram.url } })
  const replies: unknown[] = []
  bot.callbackQuery('yes', async (context) => {
    await context.editMessageText('Done')
    await context.answerCallbackQuery(`from ${context.from.id}`)
  })
  bot.on('message:text', ({ message }) => void replies.push([message.text, message.reply_to_message?.text]))
  const polling = bot.start().catch((error) => error)
  scratch.defer(() => bot.stop().catch(() => {}))
  await expect.poll(telegram.isHeard).toBe(true)

  const sent = await bot.api.sendMessage(4242, 'Go?', { reply_markup: new InlineKeyboard().text('Yes', 'yes') })
  const id = String(sent.message_id)
  expect(telegram.messages()).toEqual([{ id, text: 'Go?', buttons: [{ label: 'Yes', value: 'yes' }] }])
  expect(await telegram.press(id, 'yes')).toBe('from 4242')
  telegram.write('Thanks', { replyTo: id })
  await expect.poll(() => replies).toEqual([['Thanks', 'Done']])
  await expect.poll(telegram.isHeard).toBe(true)
  await bot.api.getUpdates()
  expect(await polling).toMatchObject({ name: 'GrammyError', error_code: 409 })
})

test('the official SDK works against the stand-in for Feishu', async ({ scratch }) => {
  const lark = await import('@larksuiteoapi/node-sdk')
  const { feishu } = await startPhones(scratch)
  // It asks for its QR code by HTTPS alone. Nothing of it may go anywhere else.
  lark.defaultHttpInstance.interceptors.request.use((request) => {
    const url = new URL(request.url!)
    expect(url.host).toBe(new URL(feishu.url).host)
    return Object.assign(request, { url: url.href.replace('https:', 'http:'), proxy: false })
  })
  const domain = new URL(feishu.url).host
  const created = await lark.registerApp({ domain, larkDomain: domain, onQRCodeReady: () => feishu.scan() })
  expect(created.user_info).toEqual({ open_id: feishu.channel.userId })

  const app = { appId: created.client_id, appSecret: created.client_secret, domain: feishu.url, loggerLevel: 1 }
  const texts: unknown[] = []
  const socket = new lark.WSClient(app)
  const eventDispatcher = new lark.EventDispatcher({ loggerLevel: 1 }).register({
    'card.action.trigger': ({ operator, action }: any) => ({
      toast: { type: 'info', content: `${action.value.key} from ${operator.open_id}` },
    }),
    'im.message.receive_v1': ({ message }) => void texts.push([message.content, message.parent_id]),
  })
  await socket.start({ eventDispatcher })
  scratch.defer(() => socket.close({ force: true }))

  const { message } = new lark.Client(app).im
  const card = (content: string) =>
    JSON.stringify({ config: { update_multi: true }, header: { title: { tag: 'plain_text', content } }, elements: [] })
  const data = { receive_id: 'ou_owner', msg_type: 'interactive', content: card('Go?') }
  const id = (await message.create({ params: { receive_id_type: 'open_id' }, data })).data!.message_id!
  await message.patch({ path: { message_id: id }, data: { content: card('Done') } })
  const read = await message.get({ path: { message_id: id }, params: { card_msg_content_type: 'user_card_content' } })
  expect(read.data?.items).toMatchObject([{ updated: true, body: { content: card('Done') } }])
  expect(await feishu.press(id, 'yes')).toBe('yes from ou_owner')
  feishu.write('谢谢', { replyTo: id })
  await expect.poll(() => texts).toEqual([['{"text":"谢谢"}', id]])
})
