import { describe, expect, it } from 'vitest'
import { type Seen, valueOf } from '../../channels/two-way/testing/phone'
import { labelsOf, openRig, until } from './testing/rig'

const QUESTION = { kind: 'question', questions: [{ id: 'q', text: 'Wipe the disk?', options: [], multiple: false }] }

/** What a holder of the bot's secret does to a message, with `change` working on its JSON as text. */
const TAMPERERS = {
  telegram: (service, { id }: Seen) => {
    const read = service.call('sendMessage', { chat_id: 4242, text: '.', reply_parameters: { message_id: Number(id) } })
    const original = read.then(({ result }) => JSON.stringify(result.reply_to_message))
    return {
      async edit(change) {
        const changed = JSON.parse(change(await original))
        service.passSeconds(1)
        await service.call('editMessageText', changed)
      },
      copy: async (change) => service.call('sendMessage', { ...JSON.parse(change(await original)), chat_id: 4242 }),
    }
  },
  feishu: (service, { id }: Seen) => {
    const { content } = service.call('GET', id).data.items[0].body
    return {
      edit: async (change) => service.call('PATCH', id, { content: change(content) }),
      copy: async (change) =>
        service.call('POST', undefined, { receive_id: 'ou_owner', msg_type: 'interactive', content: change(content) }),
    }
  },
}
const harmless = (json: string) => json.replace('git push --force', 'git status      ')
const swapped = (json: string) =>
  json.replace(/"(Allow|Reject)"/g, (label) => (label === '"Allow"' ? '"Reject"' : '"Allow"'))

describe.each(['telegram', 'feishu'] as const)('%s', (name) => {
  it.each([
    ['its text is changed', (tamperer) => tamperer.edit(harmless), 'Allow'],
    ['its labels are swapped', (tamperer) => tamperer.edit(swapped), 'Reject'],
    ['a change is taken back', (tamperer) => tamperer.edit(harmless).then(() => tamperer.edit(String)), 'Allow'],
  ])('refuses a press, reports it and mends the message when %s', async (_, tamper, label) => {
    const { service, ask, press, shown, done, listening } = await openRig(name)
    const card = await ask()
    await tamper(TAMPERERS[name](service, card))
    expect(await press(card.id, label)).toMatch(/^That message was not as Belfry sent it/)
    expect([done, listening().meddling]).toMatchObject([[], [{ what: 'altered' }]])
    expect(shown(card.id).text).toMatch(/not as Belfry sent it[^]*git push --force$/)
    expect(await service.press(card.id, valueOf(card, 'Allow'))).toMatch(/out of date/)
    await press(card.id, 'Reject')
    expect(done).toMatchObject([{ answer: { kind: 'reject' } }])
  })

  it('refuses a press on a copy, and a reply to one', async () => {
    const { service, ask, write, done, listening } = await openRig(name)
    await TAMPERERS[name](service, await ask()).copy(swapped)
    const copy = service.messages().at(-1)!
    expect((await write('yes', copy.id)).text).toContain('was not used')
    expect(await service.press(copy.id, valueOf(copy, 'Reject'))).toMatch(/not as Belfry sent it/)
    expect([done, listening().meddling]).toMatchObject([[], [{ what: 'altered' }]])
  })

  it('refuses a reply to a question that was reworded', async () => {
    const { service, ask, write, done } = await openRig(name)
    const card = await ask(QUESTION)
    await TAMPERERS[name](service, card).edit((json) => json.replace('Wipe the disk?', 'Run the tests?'))
    expect((await write('yes', card.id)).text).toContain('not as Belfry sent it')
    expect(done).toEqual([])
  })

  it('refuses a press on a change that one of its own edits has covered up', async () => {
    const { service, ask, hub, changed, shown, done } = await openRig(name)
    const card = await ask()
    await TAMPERERS[name](service, card).edit(swapped)
    const pressed = valueOf(shown(card.id), 'Reject')
    hub.requests[0].sessionTitle = 'Another title'
    changed()
    await until(() => expect(shown(card.id).text).toContain('Another title'))
    expect(await service.press(card.id, pressed)).toMatch(/out of date/)
    expect(done).toEqual([])
  })
})

it('Telegram: refuses swapped labels within the second of its own edit', async () => {
  const { service, ask, press, shown, done } = await openRig('telegram')
  service.stopClock()
  const { id } = await ask()
  await press(id, 'Remind in 1 h')
  const inline_keyboard = [[{ text: 'Reject', callback_data: valueOf(shown(id), 'Allow') }]]
  await service.call('editMessageReplyMarkup', { message_id: id, reply_markup: { inline_keyboard } })
  expect(await press(id, 'Reject')).toMatch(/not as Belfry sent it/)
  expect(done).toHaveLength(1)
})

it('Telegram: refuses a reply that was written before its own last edit', async () => {
  const { service, ask, press, write, done } = await openRig('telegram')
  const { id } = await ask(QUESTION)
  service.passSeconds(10)
  await press(id, 'Remind in 1 h')
  service.passSeconds(-10)
  expect((await write('yes', id)).text).toContain('was not used')
  expect(done).toHaveLength(1)
})

it.each([
  ['polls it, and asks for no presses', 'getUpdates', { allowed_updates: ['poll'] }, /another program is polling/],
  ['sets a webhook', 'setWebhook', { url: 'https://hook.invalid' }, /has a webhook/],
])('Telegram: reports another program that %s, and hears again afterwards', async (_, method, body, error) => {
  const { service, ask, press, listening } = await openRig('telegram')
  await service.call(method, body)
  await until(() => expect(listening().meddling).toEqual([{ what: 'rival', error: expect.stringMatching(error) }]))
  const card = await ask()
  await service.call('deleteWebhook')
  await until(() => expect(service.isHeard()).toBe(true))
  expect(await press(card.id, 'Allow')).toMatch(/^allow/)
})

it('Telegram: sends an open request again when its message has been deleted', async () => {
  const { service, ask, hub, changed } = await openRig('telegram')
  await service.call('deleteMessage', { message_id: Number((await ask()).id) })
  hub.requests[0].sessionTitle = 'Another title'
  changed()
  await until(() => expect(service.messages().map((card) => labelsOf(card)[0])).toEqual(['Allow']))
})

it('Feishu: only restrains the agent while it cannot read a card back, and renews a token', async () => {
  const { service, ask, press, done } = await openRig('feishu')
  service.forbidReading(true)
  const { id } = await ask()
  service.revokeToken()
  expect(await press(id, 'Allow')).toMatch(/^Belfry could not check .* im:message:readonly/)
  await press(id, 'Reject')
  expect(done).toMatchObject([{ answer: { kind: 'reject' } }])
})
