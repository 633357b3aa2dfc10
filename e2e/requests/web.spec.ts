import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { meddler } from '../link/support'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { createGate, waitFor } from '../support/wait'
import { endingOf, escalated, ESCALATION, openRequest } from './support'

test('approvals are answered once, from Belfry or from DSH, and outlast the app', async ({ belfry, dsh, scratch }) => {
  const outside = (name: string) => join(scratch.dir, name)
  const touch = (name: string) => escalated(`echo x > ${outside(name)}`)
  const answer = (id: string, kind: string) => belfry.api('requests.answer', { id, answer: { kind } })
  await belfry.writeConfig({ plugin: { feedforward: [{ id: 'deploys', pattern: 'deploy', action: 'ask' }] } })
  await belfry.serve()
  const web = await dsh.web(
    [
      escalated(`API_TOKEN=hunter2hunter2 true\necho x > ${outside('first')}`),
      { tool: 'write', args: { file_path: outside('second'), content: 'a\nb', ...ESCALATION } },
      bash('echo deploy'),
      touch('both'),
      touch('cancelled'),
      touch('died'),
    ],
    { patch: meddler({ asksAbout: 'read' }) },
  )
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
    expect((await belfry.cli(['status'])).stdout).toMatch(/^.*\n\nNeeds you\n.*\n +\| API_TOKEN=\*\*\* true\n/)
    const { requests } = JSON.parse((await belfry.cli(['status', '--json'])).stdout)
    expect(requests).toMatchObject([{ id: request.id, computer: null, kind: 'approval', options: ['allow', 'reject'] }])
    await expect.poll(() => belfry.api('alerts.open')).toMatchObject([{ kind: 'waiting', request: request.id }])
    const allowed = await belfry.cli(['allow'])
    expect(allowed).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Allowed from a terminal\n.*echo x/s) })
    await expect(card.reject()).rejects.toThrow('did not take the answer')
    const replayed = await belfry.cli(['allow', request.id])
    expect(replayed).toMatchObject({ code: 1, stderr: expect.stringContaining('done. Allowed from a terminal') })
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

  await test.step('a request dies with its turn', async () => {
    const cancelled = await openRequest(belfry)
    await session.cancel()
    expect(await endingOf(belfry, cancelled)).toMatchObject({ outcome: 'cancelled', via: null })
    await expect(answer(cancelled.id, 'allow')).rejects.toThrow('Cancelled before anyone answered')
    await session.turnEnd()
  })

  await test.step('another plugin asks about two calls with one id, and the second cannot pass for the first', async () => {
    const calls = ['one', 'two'].map((file_path) => ({ tool: 'read', id: 'same', args: { file_path } }))
    web.model.add([{ calls }], 'twins')
    const twins = await web.createSession()
    await twins.send('@lane:twins')
    for (const shown of [
      { text: 'file_path: one', cannotAllow: null },
      { text: 'read', options: ['reject'] },
    ]) {
      const request = await openRequest(belfry)
      expect(request).toMatchObject(shown)
      await answer(request.id, request.options[0]!)
    }
  })

  await test.step('a request dies with its DSH', async () => {
    await session.send()
    const last = await openRequest(belfry)
    await web.stop('SIGKILL')
    expect(await endingOf(belfry, last)).toMatchObject({ outcome: 'gone' })
    await expect(answer(last.id, 'allow')).rejects.toThrow('no longer connected')
  })

  expect(['second', 'cancelled', 'died'].filter((name) => existsSync(outside(name)))).toEqual([])
  expect(web.model.toolResults().join()).toContain('did not approve')
  const { moments } = await belfry.api('history.timeline', { range: { spanMs: 600_000 } })
  expect(moments.filter(({ type }: any) => type === 'answer')).toMatchObject([
    { outcome: 'allowed', via: 'terminal', summary: expect.stringContaining('API_TOKEN=***') },
    { outcome: 'rejected', via: 'dsh' },
    { outcome: 'rejected', via: 'dashboard' },
    { kind: 'approval' },
    { outcome: 'cancelled' },
    { tool: 'read', outcome: 'allowed' },
    { tool: 'read', outcome: 'rejected' },
  ])
  await expect(belfry.api('agents.tell', { session: session.id, text: 'Hello' })).rejects.toThrow(
    /Not sent|not connected/,
  )
})

test('questions and plans are answered, and follow-ups reach the model', async ({ belfry, dsh, openDashboard }) => {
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
  expect((await belfry.cli(['answer', 'ttyUSB1'])).stderr).toContain('takes 3 answers')
  expect((await belfry.cli(['answer', asked.id, '2', 'arm,3', 'rover two'])).code).toBe(0)
  await expect(card.answer('late')).rejects.toThrow('did not take the answer')

  const plan = await openRequest(belfry)
  expect(JSON.parse(web.model.toolResults()[0]!).answers).toEqual([
    { id: 'port', selected: ['ttyUSB1'] },
    { id: 'parts', selected: ['arm', 'camera'] },
    { id: 'name', selected: [], custom: 'rover two' },
  ])
  expect(plan).toMatchObject({ tool: 'exit_plan_mode', text: expect.stringContaining('Lower the gain.') })
  await belfry.cli(['answer', 'approve'])
  await session.turnEnd()
  expect(web.model.toolResults()[1]).toContain('Plan approved')

  const heard = (text: string) => web.model.steps().findIndex(({ messages }) => JSON.stringify(messages).includes(text))
  const page = await openDashboard()
  await page.evaluate((id) => (location.hash = `page=sessions&session=${id}`), session.id)
  await page.getByRole('textbox', { name: 'Tell the agent' }).fill('Now test it')
  await page.keyboard.press('Enter')
  await expect(page.getByText('The agent has started a new turn')).toBeVisible()
  await waitFor('the new turn', () => heard('Now test it') === 3)
  expect((await belfry.cli(['tell', 'Mind the cable'])).stdout).toContain('at its next step')
  await belfry.api('agents.command', { action: 'pause', session: session.id })
  await expect(page.getByRole('button', { name: 'Resume' })).toBeVisible()
  expect((await belfry.cli(['tell', session.id, 'And the lid'])).stdout).toContain('when you resume it')
  working.open()
  await belfry.api('agents.command', { action: 'resume', session: session.id })
  await session.turnEnd()
  expect([heard('Mind the cable'), heard('And the lid')]).toEqual([4, 4])

  await page.evaluate(() => (location.hash = 'page=timeline'))
  for (const text of ['Answered from a terminal: ttyUSB1; arm, camera; rover two', 'Follow-up sent in Belfry']) {
    await expect(page.getByText(text).first()).toBeVisible()
  }
})
