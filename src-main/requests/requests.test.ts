import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { startRequests } from '.'
import { announcement, createRig, eventually, newPlugin } from '../hub/link/testing/rig'
import { replyTo } from './reply'
import { RequestTable } from './table'

const ID = '0000aaaa'
const approval: any = {
  id: ID,
  session: 's',
  kind: 'approval',
  tool: 'bash',
  text: 'make',
  folder: '/',
  questions: [],
  since: 1,
}
const allow = { id: ID, answer: { kind: 'allow' }, via: 'terminal' } as const
const hello = { session: 's', text: 'Hello', via: 'terminal' } as const

async function open() {
  const rig = await createRig()
  const { link, connect } = await rig.serve()
  const requests = startRequests(rig.context, { activity: rig.activity, link })
  onTestFinished(requests.close)

  /** Connects, sends the frames, and waits until the hub has read them. */
  async function plugin(frames: object[], { spool = true, answers = true, session = 's' } = {}) {
    const identity = newPlugin()
    if (spool) rig.writeSpool(identity, [])
    const client = await connect({ ...identity, answers } as any)
    const events = [announcement(session, { sandboxMode: 'read-only' })]
    for (const frame of [...frames, { type: 'events', first: 1, events }]) client.send(frame)
    await client.next('ack')
    return client
  }
  return { requests, plugin }
}

test('only a plugin with a spool file raises a request, and only its connection gets the answer or ends it', async () => {
  const { requests, plugin } = await open()
  await plugin([{ type: 'request', request: approval }], { spool: false, session: 'made-up' })
  const owner = await plugin([{ type: 'request', request: { ...approval, text: 'real', webPort: 3080 } }])
  const forged = [
    { type: 'request', request: approval },
    { type: 'request-end', request: ID, outcome: 'allowed' },
  ]
  const other = await plugin(forged, { session: 'other' })
  expect(requests.list()).toMatchObject([{ text: 'real', ending: null, link: 'http://127.0.0.1:3080/' }])

  const answering = requests.answer(allow)
  await owner.next('answer')
  owner.socket.terminate()
  await expect(answering).rejects.toThrow('went away before it confirmed')
  expect(other.frames.map(({ type }) => type)).not.toContain('answer')
  expect(requests.list()).toMatchObject([{ ending: { outcome: 'gone' } }])
})

test('a link can name no other host, and a bad request costs only itself', async () => {
  const { requests, plugin } = await open()
  await plugin([
    { type: 'request', request: { ...approval, id: '0000bbbb', webPort: '80@example.test' } },
    { type: 'request', request: { ...approval, link: 'https://example.test' } },
  ])
  expect(requests.list()).toMatchObject([{ id: ID, link: null }])
})

test('Allow goes when the session’s sandbox is lifted', async () => {
  const { requests, plugin } = await open()
  const client = await plugin([{ type: 'request', request: approval }])
  expect(requests.open()[0]?.options).toEqual(['allow', 'reject'])
  client.send({ type: 'events', first: 2, events: [announcement('s', { sandboxMode: 'danger-full-access' })] })
  await eventually(() => expect(requests.open()[0]?.options).toEqual(['reject']))
  await expect(requests.answer(allow)).rejects.toThrow('could pass for you')
})

test('a follow-up to an older plugin says to update it, and follow-ups are bounded', async () => {
  const { requests, plugin } = await open()
  const client = await plugin([], { answers: false })
  await expect(requests.tell({ ...hello, text: ' \n' })).rejects.toThrow('Write a message')
  for (let count = 0; count < 30; count++) await expect(requests.tell(hello)).rejects.toThrow('belfry plugin install')
  await expect(requests.tell(hello)).rejects.toThrow('at most 30')
  expect(client.frames.filter(({ type }) => type === 'tell' || type === 'send-requests')).toEqual([])
})

const options = ['Yes', 'No'].map((label) => ({ label, description: '' }))
const plan = {
  ...approval,
  kind: 'question',
  questions: [{ id: 'q', text: '?', options, multiple: false, approves: 0 }],
}

test.each([
  [[{ id: 'q', selected: ['Maybe'] }], 'not one of the options'],
  [[{ id: 'q', selected: ['No'], custom: 'but' }], 'one option or your own words'],
  [[{ id: 'q', custom: '  ' }], 'Choose an option'],
  [[{ id: 'other', custom: 'x' }], 'no question “other”'],
  [[{ id: 'q', selected: ['Yes'] }], 'too long'],
])('an answer that does not suit its question is refused: %j', (answers, words) => {
  expect(() => replyTo(plan, { kind: 'answer', answers }, 'tooLong', 'en')).toThrow(words)
})

test('whatever connections send, an id keeps its text and its plugin, and an answered request stays answered', () => {
  const askers: any[] = ['a', 'a', 'b'].map((instance) => ({ instance }))
  const step = fc.record({
    asker: fc.constantFrom(...askers),
    type: fc.constantFrom('raised', 'ended', 'left'),
    text: fc.string(),
  })
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const table = new RequestTable()
      for (const { asker, type, text } of steps) {
        const before = { ...table.get(ID) }
        table.apply({ asker, type, id: ID, request: { ...approval, text }, end: { outcome: 'rejected' } } as any, 1)
        const after = table.get(ID)
        if (!before.request) continue
        expect([after?.request, after?.asker.instance]).toEqual([before.request, before.asker?.instance])
        if (before.end?.outcome === 'rejected' || (type !== 'raised' && asker !== before.asker))
          expect(after).toEqual(before)
      }
    }),
    { seed: 16 },
  )
})
