import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { createGate, waitFor } from '../support/wait'
import { endingOf, escalated, ESCALATION, listRequests, openRequest } from './support'

test('approvals are answered once, from Belfry or from DSH, and outlast the app', async ({ belfry, dsh, scratch }) => {
  const outside = (name: string) => join(scratch.dir, name)
  const touch = (name: string) => escalated(`echo x > ${outside(name)}`)
  const answer = (id: string, kind: string) => belfry.api('requests.answer', { id, answer: { kind } })
  await belfry.writeConfig({ plugin: { feedforward: [{ id: 'deploys', pattern: 'deploy', action: 'ask' }] } })
  await belfry.serve()
  const web = await dsh.web([
    escalated(`API_TOKEN=hunter2hunter2 true\necho x > ${outside('first')}`),
    { tool: 'write', args: { file_path: outside('second'), content: 'a\nb', ...ESCALATION } },
    bash('echo deploy'),
    touch('both'),
    touch('cancelled'),
    touch('died'),
  ])
  const session = await web.createSession()
  await session.send()

  await test.step('an escalation is shown whole, survives kill -9, and is allowed from a terminal', async () => {
    const request = await openRequest(belfry)
    expect(request).toMatchObject({
      session: session.id,
      kind: 'approval',
      text: `API_TOKEN=*** true\necho x > ${outside('first')}`,
      folder: scratch.workspace,
      reason: expect.stringContaining('It writes outside the workspace'),
      grants: 'danger-full-access',
      options: ['allow', 'reject'],
      link: `${web.url}/`,
    })
    const card = await session.approval()
    await belfry.restart('SIGKILL')
    expect((await openRequest(belfry)).id).toBe(request.id)
    await answer(request.id, 'allow')
    await expect(card.reject()).rejects.toThrow('did not take the answer')
    await expect(answer(request.id, 'allow')).rejects.toThrow('nothing was done. Allowed in Belfry')
  })

  await test.step('a file tool’s request is answered in DSH first', async () => {
    const request = await openRequest(belfry)
    expect(existsSync(outside('first'))).toBe(true)
    expect(request.text).toBe(`file_path: ${outside('second')}\ncontent:\n  a\n  b`)
    await (await session.approval()).reject()
    expect(await endingOf(belfry, request)).toMatchObject({ outcome: 'rejected', via: 'dsh' })
    await expect(answer(request.id, 'allow')).rejects.toThrow('Rejected in DSH')
  })

  await test.step('one of Belfry’s own rules asks', async () => {
    const request = await openRequest(belfry)
    expect(request).toMatchObject({ text: 'echo deploy', grants: null, reason: expect.stringContaining('deploys') })
    await session.approval()
    await answer(request.id, 'reject')
  })

  await test.step('of three answers at once, one counts', async () => {
    const [request, card] = await Promise.all([openRequest(belfry), session.approval()])
    const results = await Promise.allSettled([answer(request.id, 'allow'), card.reject(), answer(request.id, 'reject')])
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    await session.approval()
    expect(existsSync(outside('both'))).toBe(results[0]!.status === 'fulfilled')
  })

  await test.step('a request dies with its turn, and with its DSH', async () => {
    const cancelled = await openRequest(belfry)
    await session.cancel()
    expect(await endingOf(belfry, cancelled)).toMatchObject({ outcome: 'cancelled', via: null })
    await expect(answer(cancelled.id, 'allow')).rejects.toThrow('Cancelled before anyone answered')
    await session.turnEnd()
    await session.send()
    const last = await openRequest(belfry)
    await web.stop('SIGKILL')
    expect(await endingOf(belfry, last)).toMatchObject({ outcome: 'gone' })
    await expect(answer(last.id, 'allow')).rejects.toThrow('no longer connected')
  })

  expect(['second', 'cancelled', 'died'].filter((name) => existsSync(outside(name)))).toEqual([])
  expect(web.model.toolResults()[2]).toContain('did not approve')
})

test('questions and plans are answered, and follow-ups reach the model', async ({ belfry, dsh }) => {
  const options = (...labels: string[]) => labels.map((label) => ({ label }))
  const questions = [
    { id: 'port', question: 'Which port?', options: options('ttyUSB0', 'ttyUSB1') },
    { id: 'parts', question: 'Which parts?', options: options('arm', 'base', 'camera'), multi_select: true },
    { id: 'name', question: 'What name?' },
  ]
  const working = createGate()
  await belfry.serve()
  const web = await dsh.web([
    { tool: 'ask_user_question', args: { questions } },
    { tool: 'exit_plan_mode', args: { plan: '# Tune\n\nLower the gain.' } },
    { text: 'planned' },
    () => working.opened,
    bash('true'),
    { text: 'done' },
  ])
  const session = await web.createSession()
  await session.command('/plan')
  await session.send()

  const asked = await openRequest(belfry)
  const card = await session.question()
  await belfry.api('requests.answer', {
    id: asked.id,
    answer: {
      kind: 'answer',
      answers: [
        { id: 'port', selected: ['ttyUSB1'] },
        { id: 'parts', selected: ['arm', 'camera'] },
        { id: 'name', custom: 'rover two' },
      ],
    },
  })
  await expect(card.answer('late')).rejects.toThrow('did not take the answer')

  const plan = await openRequest(belfry)
  expect(JSON.parse(web.model.toolResults()[0]!).answers).toEqual([
    { id: 'port', selected: ['ttyUSB1'] },
    { id: 'parts', selected: ['arm', 'camera'] },
    { id: 'name', selected: [], custom: 'rover two' },
  ])
  expect(plan).toMatchObject({ tool: 'exit_plan_mode', text: expect.stringContaining('Lower the gain.') })
  await belfry.api('requests.answer', {
    id: plan.id,
    answer: { kind: 'answer', answers: [{ id: 'plan-review', selected: ['Approve'] }] },
  })
  await session.turnEnd()
  expect(web.model.toolResults()[1]).toContain('Plan approved')

  const heard = (text: string) => web.model.steps().findIndex(({ messages }) => JSON.stringify(messages).includes(text))
  const tell = (text: string) => belfry.api('agents.tell', { session: session.id, text })
  expect(await tell('Now test it')).toMatchObject({ delivery: 'newTurn' })
  await waitFor('the new turn', () => heard('Now test it') === 3)
  expect(await tell('Mind the cable')).toMatchObject({ delivery: 'nextStep' })
  working.open()
  await session.turnEnd()
  expect(heard('Mind the cable')).toBe(4)
  expect(await listRequests(belfry)).toHaveLength(2)
})
