import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { bash, OUTCOMES_EXPECTED, OUTCOMES_SCRIPT } from '../support/scripts'
import { test } from '../support/test'
import {
  CODE_MODE,
  expect,
  expectFinalOutcomes,
  expectOutcomes,
  LINUX,
  poll,
  runCode,
  sessionOf,
  sessionsOf,
  spooledEvents,
} from './support'

test.describe.configure({ timeout: 300_000 })

const subagent = (lane: string) => ({
  tool: 'subagent',
  args: { description: lane, prompt: `@lane:${lane}`, run_in_background: false },
})

test('runs that end while the app is closed arrive once, with no secret', LINUX, async ({ scratch, dsh, belfry }) => {
  const SECRET = 'Zq7xK2vW9mXq4Zk8'
  await scratch.write('workspace/a.txt', `only the model may see ${SECRET}`)
  await belfry.writeConfig('{"plugin": {"watchOnly": tr')
  const secrets = [
    bash(`API_KEY=${SECRET} echo "Authorization: Bearer ${SECRET}"`),
    bash(`echo cannot reach https://me:${SECRET}@db >&2; exit 1`),
    { tool: 'read', args: { file_path: 'a.txt' } },
  ]
  const more = [
    bash('echo x > /outside-the-workspace.txt'),
    bash('sleep 0.1', { run_in_background: true }),
    { tool: 'job_output', args: { job_id: 'bash-1', wait: true } },
  ]
  const family = {
    main: [
      { http: 500 },
      { calls: [subagent('busy'), subagent('idle')] },
      { http: 401, message: `bad token=${SECRET}` },
    ],
    busy: [bash('echo one'), bash('exit 2'), { text: 'done' }],
    idle: [{ text: 'nothing to do' }],
  }
  const program = [
    runCode("await tools.read({ file_path: 'a.txt' }); await tools.read({ file_path: 'missing.txt' })"),
    runCode('return 1'),
    bash('echo not callable directly'),
  ]
  const plain = await dsh.run([...secrets, ...more, ...OUTCOMES_SCRIPT], { prompt: `password=${SECRET}` })
  const others = await Promise.all([dsh.run(family), dsh.run(program, CODE_MODE)])
  expect([plain, ...others].map(({ code }) => code)).toEqual([0, 1, 0])
  expect(plain.model.toolResults()[2]).toContain(SECRET)

  const events = spooledEvents(belfry)
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted)
  expect(JSON.stringify(events)).not.toContain(SECRET)
  expect(
    ofType('call')
      .filter(({ tool }) => /subagent|run_code/.test(tool))
      .map(({ summary }) => summary)
      .sort(),
  ).toEqual(['Run a program', 'idle'])
  expect(ofType('call').filter(({ inferred }) => inferred)).toMatchObject([{ outcome: 'blocked' }])
  expect(ofType('call').find(({ summary }) => summary === 'sleep 0.1')).not.toHaveProperty('latencyMs')
  expect(ofType('retry')).toMatchObject([{ attempt: 1, error: { code: 'SERVER' } }])
  expect(ofType('agent-error')).toMatchObject([{ error: { code: 'AUTH' } }])
  expect(ofType('problems')[0].messages).toEqual([expect.stringContaining('config.json:1')])

  await belfry.writeConfig({})
  await belfry.serve()
  const { ok, failed, blocked } = OUTCOMES_EXPECTED
  const outcomes = { ...OUTCOMES_EXPECTED, ok: ok + 4 + 2 + 2, failed: failed + 1 + 1 + 2, blocked: blocked + 1 }
  await expectFinalOutcomes(belfry, outcomes)
  const replies = [plain, ...others].flatMap(({ model }) => model.steps()).length - 2
  expect((await belfry.status()).activity.tokens).toEqual({
    input: 200 * replies,
    cacheRead: 800 * replies,
    cacheWrite: 0,
    output: 50 * replies,
  })
  const sessions = await sessionsOf(belfry)
  expect(sessions.map(({ status }) => status)).toEqual(Array(5).fill('ended'))
  expect(sessions.filter((session) => session.subagent)).toHaveLength(2)

  const files = readdirSync(belfry.home, { withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.filter(({ name }) => readFileSync(join(belfry.home, name), 'latin1').includes(SECRET))).toEqual([])
})

test('a web session: approvals, a question, cancel, reload, pause, stop', LINUX, async ({ scratch, dsh, belfry }) => {
  await belfry.writeConfig({ plugin: { watchOnly: true } })
  const [web] = await Promise.all([dsh.web(), belfry.serve()])
  const session = await web.createSession()
  const view = () => sessionOf(belfry, session.id)
  const shows = (expected: Record<string, unknown>) => poll(view).toMatchObject(expected)
  const command = (action: string) => belfry.api('agents.command', { action, session: session.id })
  const until = (file: string) => bash(`until [ -e ${file} ]; do sleep 0.05; done`)

  await test.step('waits for a person', async () => {
    const escalated = bash('echo wide', { sandbox_permissions: 'danger-full-access', justification: 'A test' })
    const question = { tool: 'ask_user_question', args: { questions: [{ id: 'arm', question: 'Which arm?' }] } }
    web.model.add([escalated, escalated, question, { text: 'done' }])
    await session.send()
    const first = await session.approval()
    await shows({ status: 'waiting', waiting: { kind: 'approval', summary: 'echo wide' } })
    await first.reject()
    await (await session.approval()).allow()
    await shows({ waiting: { kind: 'question', summary: 'Which arm?' } })
    await (await session.question()).answer('left')
    await shows({
      status: 'idle',
      cwd: scratch.workspace,
      sandboxMode: 'workspace-write',
      outcomes: { ok: 2, blocked: 1 },
    })
  })

  await test.step('a cancel takes the queued calls with it', async () => {
    web.model.add([{ calls: [bash('sleep 100'), bash('echo second'), bash('echo third')] }])
    await session.send()
    await shows({ inFlight: [{ summary: 'sleep 100' }] })
    await session.cancel()
    await shows({ status: 'idle', inFlight: [], outcomes: { cancelled: 3 } })
  })

  await test.step('a call and a pause last through a reload of the plugin and a restart of the app', async () => {
    web.model.add([until('go'), bash('sleep 100')])
    await session.send()
    await shows({ inFlight: [{ tool: 'bash' }] })
    await command('pause')
    // Written in place, it can be read while still empty, and DSH's watcher drops a second change within 50 ms.
    const patch = await scratch.write('patch.yml', [{ id: 'belfry', config: { probeSecnds: 9 } }])
    renameSync(patch, join(scratch.dshHome, 'profiles/web/cordis.patch.yml'))
    await expect.poll(async () => (await belfry.status()).problems.join()).toContain('probeSecnds')
    await belfry.restart('SIGKILL')
    await shows({ status: 'pausing', inFlight: [{ tool: 'bash' }] })

    const requests = web.model.steps().length
    await scratch.write('workspace/go', '')
    await shows({ status: 'paused', inFlight: [], outcomes: { ok: 3 } })
    expect(web.model.steps()).toHaveLength(requests)
    // The restarted app knows the session from its history before the plugin has connected again.
    await expect(() => command('resume')).toPass()
    await shows({ status: 'running', inFlight: [{ summary: 'sleep 100' }] })
  })

  await test.step('a stop ends the call, and keeps a prompt that was being held', async () => {
    await command('stop')
    await shows({ status: 'idle', outcomes: { cancelled: 4 } })
    await command('pause')
    await session.send('the held prompt')
    await poll(async () => (await view()).turnStartedAt).not.toBeNull()
    await command('stop')
    expect(JSON.stringify(web.model.steps())).not.toContain('the held prompt')
    await session.send('the next prompt')
    await poll(() => JSON.stringify(web.model.steps().at(-1))).toMatch(/the held prompt.*the next prompt/)
    await shows({ status: 'idle' })
  })

  async function endWhileThinking(end: () => Promise<unknown>) {
    const requests = web.model.steps().length
    web.model.add([{ text: 'too late', delayMs: 60_000 }])
    await session.send()
    await poll(() => web.model.steps().length).toBe(requests + 1)
    await shows({ status: 'running' })
    await end()
    await shows({ status: 'idle' })
  }

  // DSH would refuse the compaction below if this left the turn open in its log.
  await test.step('a stop ends a model request', () => endWhileThinking(() => command('stop')))

  await test.step('compaction and a fork cost only their own tokens', async () => {
    await session.compact()
    const { sessionId } = await web.rpc('session.fork', { sessionId: session.id })
    await web.rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text: 'Go on' }] })
    await poll(() => sessionOf(belfry, sessionId)).toMatchObject({
      parent: session.id,
      subagent: false,
      tokens: { output: 50 },
    })
    // One request was stopped before its answer.
    const paid = web.model.requests.filter(({ kind }) => kind !== 'title').length - 1
    await expect.poll(async () => (await belfry.status()).activity.tokens.output).toBe(50 * paid)
  })

  await test.step('so does a cancel in DSH, which logs no end for it', () => endWhileThinking(() => session.cancel()))

  await expectOutcomes(belfry, { ok: 3, blocked: 1, cancelled: 4 })
})
