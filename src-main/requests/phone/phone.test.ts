import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { valueOf } from '../../channels/two-way/testing/phone'
import { labelsOf, openRig, until } from './testing/rig'

const options = (...labels: string[]) => labels.map((label) => ({ label, description: '' }))
const QUESTIONS = [
  { id: 'port', text: 'Which port?', options: options('ttyUSB0', 'ttyUSB1'), multiple: false },
  { id: 'parts', text: 'Which parts?', options: options('arm', 'base', 'camera'), multiple: true },
  { id: 'name', text: 'What name?', options: [], multiple: false },
]
const WAITING = { id: 'a1', kind: 'waiting', session: 's1' }

describe.each(['telegram', 'feishu'] as const)('%s', (name) => {
  it('shows a request whole, and allows it once, for the paired user alone', async () => {
    const { service, ask, press, shown, done, tell, context } = await openRig(name)
    const card = await ask({ text: 'cd /lab\nFolder: /tmp <b>&</b>' })
    expect(card.text).toMatch(/Folder: \/lab\/rover\n.*danger-full-access\n.*the remote has diverged\n/)
    expect(card.text).toMatch(/bash would run:\n│ cd \/lab\n│ Folder: \/tmp <b>&<\/b>$/)
    expect(labelsOf(card)).toEqual(['Allow', 'Reject', 'Stop agent', 'Pause', 'Remind in 1 h'])
    expect(new Set(card.buttons.map(({ value }) => value)).size).toBe(5)
    const allow = valueOf(card, 'Allow')
    expect(readFileSync(join(context.paths.home, 'phone.json'), 'utf8')).not.toContain(allow)

    expect(await service.press(card.id, allow, 'stranger')).toMatch(/^Only the person who paired/)
    service.write('go', { replyTo: card.id, by: 'stranger' })
    expect(await service.press(card.id, 'allow')).toMatch(/out of date/)
    expect(done).toEqual([])
    expect(await press(card.id, 'Allow')).toBe('allow via channel:phone')
    expect(shown(card.id)).toMatchObject({ text: expect.stringContaining('allow via channel:phone'), buttons: [] })
    expect(await service.press(card.id, allow)).toMatch(/out of date, and nothing was done. allow via/)
    expect(done).toEqual([{ method: 'requests.answer', id: 'r1', answer: { kind: 'allow' }, via: 'channel:phone' }])
    await tell([{ ...WAITING, isOpen: false }], { event: 'resolved' })
    expect(service.messages()).toHaveLength(1)
    expect(context.log.lines.join()).not.toContain(allow)
  })

  it('takes only the first of two presses made at once', async () => {
    const { service, ask, done } = await openRig(name)
    const card = await ask()
    const labels = ['Pause', 'Pause']
    const said = await Promise.all(labels.map((label) => service.press(card.id, valueOf(card, label))))
    expect(said).toEqual(['Pauses at its next step', expect.stringContaining('out of date')])
    expect(done).toHaveLength(1)
  })

  it('says who answered elsewhere, and does nothing for a late press', async () => {
    const { service, ask, end, shown, done } = await openRig(name)
    const card = await ask()
    end('r1', 'Rejected in DSH')
    await until(() =>
      expect(shown(card.id)).toMatchObject({ text: expect.stringContaining('Rejected in DSH'), buttons: [] }),
    )
    expect(await service.press(card.id, valueOf(card, 'Allow'))).toMatch(/nothing was done. Rejected in DSH/)
    expect(done).toEqual([])
  })

  it('offers no Allow for what does not fit, or may not be allowed', async () => {
    const { ask } = await openRig(name)
    for (const more of [{ text: 'x'.repeat(17_000) }, { text: 'x\n'.repeat(501) }, { cannotAllow: 'It is masked.' }]) {
      const card = await ask(more)
      expect(labelsOf(card)[0]).toBe('Reject')
      expect(card.text).toMatch(/too long to show whole here|It is masked/)
    }
    const plan = { ...QUESTIONS[0], text: '计划'.repeat(5000) }
    expect(labelsOf(await ask({ kind: 'question', questions: [plan] }))[0]).toBe('Stop agent')
  })

  it('walks through several questions: an option, several, and the person’s own words', async () => {
    const { ask, press, write, shown, done } = await openRig(name)
    const { id } = await ask({ kind: 'question', questions: QUESTIONS })
    for (const label of ['1. ttyUSB0', 'Back', '2. ttyUSB1', '☐ 1. arm', '☐ 2. base', '☐ 3. camera', '☑ 2. base']) {
      await press(id, label)
    }
    await press(id, 'Done')
    expect(shown(id).text).toContain('Question 3 of 3:\n│ What name?')
    expect(done).toEqual([])
    expect((await write('漫游者', id)).text).toContain('answer via channel:phone')
    expect((await write('again', id)).text).toContain('was not used')
    const answers = [
      { id: 'port', selected: ['ttyUSB1'] },
      { id: 'parts', selected: ['arm', 'camera'] },
      { id: 'name', selected: [], custom: '漫游者' },
    ]
    expect(done).toMatchObject([{ answer: { kind: 'answer', answers } }])
  })

  it('commands agents, devices and alerts, and says what really happened', async () => {
    const { service, tell, press, write, hub, done, shown } = await openRig(name)
    hub.devices = [{ id: 'arm', hasStop: true, state: 'inUse' }]
    Object.assign(hub.sessions[0], { status: 'paused', lastMessage: 'A private reply' })
    const { id } = await tell([{ id: 'a2', kind: 'stuck', session: 's1' }])
    expect(await press(id, 'Resume')).toBe('Resumed')
    expect(await press(id, 'Stop agent')).toBe('Stopped · arm could not be stopped')
    expect(shown(id).text).toContain('➜ Stopped · arm could not be stopped')
    expect(await press(id, 'Stop arm')).toBe('arm has stopped')
    expect(await press(id, 'Remind in 1 h')).toBe('Snoozed for an hour.')
    expect(await press(id, 'Acknowledge')).toBe('Acknowledged.')
    expect((await write('Try the other port', id)).text).toContain('Sent to the agent.')
    service.deliverAgain()
    expect((await write('stop everything')).text).toContain('Nothing was done')
    const status = await write('/status')
    expect(status.text).toMatch(/An agent is waiting for you[^]*rover · Tune the arm: paused\n· arm: in use/)
    expect(status.text).not.toContain('A private reply')
    hub.alerts = []
    expect(await press(id, 'Acknowledge')).toMatch(/That alert is over/)
    expect(done).toEqual([
      { method: 'agents.command', action: 'resume', session: 's1' },
      { method: 'agents.command', action: 'stop', session: 's1' },
      { method: 'devices.halt', id: 'arm' },
      { method: 'alerts.snooze', id: 'a2', minutes: 60 },
      { method: 'alerts.acknowledge', id: 'a2' },
      { method: 'agents.tell', session: 's1', text: 'Try the other port', via: 'channel:phone' },
    ])
  })

  it('gives working buttons again after a restart, and acts on nothing from before it', async () => {
    const { service, ask, tell, restart, shown, press, done, listening } = await openRig(name)
    const alert = await tell([{ id: 'a2' }])
    const card = await ask()
    let old
    await restart(() => {
      service.write('rm -rf', { replyTo: card.id })
      old = service.press(card.id, valueOf(card, 'Allow'))
    })
    expect(await old).toMatch(/out of date/)
    await until(() => expect(service.messages().at(-1)!.text).toContain('was not used'))
    await until(() => expect(shown(card.id).buttons).not.toEqual(card.buttons))
    expect(await press(alert.id, 'Pause')).toMatch(/out of date/)
    expect([done, listening().meddling]).toEqual([[], []])
    await press(alert.id, 'Pause')
    await press(card.id, 'Allow')
    expect(done.map(({ method }) => method)).toEqual(['agents.command', 'requests.answer'])
  })

  it('follows a digest with a message for each request in it, and for no later one', async () => {
    const { service, raise, tell, press, done } = await openRig(name)
    raise({ text: 'first' })
    raise({ text: 'second' })
    raise({ text: 'later', since: Date.now() + 60_000 })
    await tell([{ id: 'a0' }, WAITING], { title: '2 open alerts' })
    await until(() => expect(service.messages()).toHaveLength(3))
    await press(service.messages()[2]!.id, 'Reject')
    expect(done).toMatchObject([{ id: 'r2', answer: { kind: 'reject' } }])
    expect(service.messages().map(({ text }) => text.split(/\s/).at(-1))).toEqual(['something.', 'first', 'second'])
  })

  it('goes on sending while listening fails, and recovers by itself and after a sleep', async () => {
    const { service, ask, press, listening, context } = await openRig(name)
    service.breakListening(true)
    await until(() => expect(listening()).toMatchObject({ state: 'failing', permanent: false, meddling: [] }))
    const card = await ask()
    service.breakListening(false)
    await until(() => expect(listening()).toMatchObject({ state: 'listening', error: null }))
    await until(() => expect(service.isHeard()).toBe(true))
    context.clock.wake({ from: 0, to: 1 })
    await until(() => expect(service.connections()).toBe(3))
    expect(await press(card.id, 'Allow')).toMatch(/^allow/)
  })
})

it('serves two channels of one bot over one connection, and quotes replies only where asked', async () => {
  const two = (channel) => [
    { ...channel, includeReplies: true },
    { ...channel, id: 'other', chatId: 666, userId: 666 },
  ]
  const { service, tell, write, hub, done, listening } = await openRig('telegram', two)
  hub.sessions[0].lastMessage = 'A private reply'
  const card = await tell([{ id: 'a2' }], {}, 1)
  expect(await service.press(card.id, valueOf(card, 'Pause'))).toMatch(/^Only the person/)
  await service.press(card.id, valueOf(card, 'Pause'), 'stranger')
  expect((await write('/status@lab_belfry_bot')).text).toContain('│ A private reply')
  expect([done.length, listening().meddling]).toEqual([1, []])
})

it('resumes all that a budget has paused, and tells projects of one name apart', async () => {
  const { tell, press, write, hub, done } = await openRig('telegram')
  hub.sessions.push({ ...hub.sessions[0], id: 's2', cwd: '/yard/rover' })
  const card = await tell([{ id: 'a2', kind: 'budget', paused: ['s1', 's2'] }])
  await press(card.id, 'Resume all 2')
  expect(done).toEqual([{ method: 'alerts.resume', id: 'a2' }])
  expect((await write('/status')).text).toMatch(/lab\/rover[^]*yard\/rover/)
})

it('sends no digest for an answered request and the next, and no word of an end that is shown', async () => {
  const { service, ask, end, raise, tell, hub } = await openRig('telegram')
  await ask({ text: 'first' })
  end('r1', 'Rejected in DSH')
  raise({ text: 'second', since: Date.now() + 60_000 })
  const next = await tell([
    { ...WAITING, id: 'a2' },
    { ...WAITING, isOpen: false },
  ])
  expect([next.text.endsWith('second'), labelsOf(next)[0], service.messages().length]).toEqual([true, 'Allow', 2])

  raise({ text: 'third' })
  await tell([{ id: 'a0' }, { ...WAITING, id: 'a3', request: 'r3' }], { title: '2 open alerts' })
  await until(() => expect(service.messages()).toHaveLength(4))
  for (const { id } of hub.requests.slice(1)) end(id, 'Rejected in DSH')
  await tell(
    ['a2', 'a3'].map((id) => ({ ...WAITING, id, isOpen: false })),
    { event: 'resolved' },
  )
  expect(service.messages()).toHaveLength(4)
})

it('tells the requests of one project apart in /status', async () => {
  const { ask, write } = await openRig('telegram')
  for (const text of ['git push', 'make\nflash']) await ask({ text })
  const status = await write('/status')
  expect(status.text).toMatch(/\n1\. rover: git push\n2\. rover: make flash\n/)
  expect(labelsOf(status).slice(0, 2)).toEqual(['Answer 1: rover', 'Answer 2: rover'])
})

it('answers Feishu in time for a slow stop, and tells the outcome in a message', async () => {
  const { service, tell, hub, results } = await openRig('feishu')
  let finish
  results['devices.halt'] = () => new Promise((resolve) => (finish = resolve)) as any
  hub.devices = [{ id: 'arm', hasStop: true, state: 'inUse' }]
  const card = await tell([{ id: 'a2' }])
  expect(await service.press(card.id, valueOf(card, 'Stop arm'))).toBe('')
  finish([{ text: 'arm has stopped' }])
  await until(() => expect(service.messages()[1]?.text).toContain('arm has stopped'))
})

it('shows a wrong token as a lasting failure, without quoting it', async () => {
  const { context, service, listening } = await openRig('telegram')
  context.settings.edit([{ path: ['channels', 0, 'token'], value: '1:wr0ngt0ken' }])
  const failure = { state: 'failing', permanent: true, error: 'Telegram error 401: Unauthorized; check the token' }
  await until(() => expect(listening()).toMatchObject(failure))
  await until(() => expect(service.isHeard()).toBe(false))
})

it('takes a reply that overtakes the service’s word that its message was sent', async () => {
  const { service, ask, done } = await openRig('telegram')
  service.onSend(async () => {
    service.onSend(undefined)
    service.write('rover', { replyTo: service.messages().at(-1)!.id })
    await delay(200)
  })
  await ask({ kind: 'question', questions: QUESTIONS.slice(2) })
  await until(() => expect(done).toMatchObject([{ answer: { answers: [{ custom: 'rover' }] } }]))
})
