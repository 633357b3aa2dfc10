import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible, expectNoSidewaysScroll, watchFaults } from '../dashboard/page-checks'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const LINUX = { tag: '@linux' }
const SECRET = 'Zq7xK2vW9mXq4Zk8'
const GIT = 'git -c user.name=test -c user.email=test@example.com'

const todos = (...statuses: string[]) => ({
  tool: 'todo_write',
  args: { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) },
})
const usage = (tokens: number) => ({ prompt_tokens: tokens, prompt_cache_hit_tokens: 0, completion_tokens: 0 })
const sh = (cwd: string, command: string) => execFileSync('sh', ['-c', command], { cwd })

test('a headless run reports its changes, and that it gave up', LINUX, async ({ scratch, belfry, dsh, httpServer }) => {
  sh(scratch.workspace, `git init -q && seq 9 > a.txt && git add -A && ${GIT} commit -qm first && echo mine >> a.txt`)
  const [robot, hook] = [await httpServer(() => ({ battery: 9 })), await httpServer(() => ({}))]
  await belfry.writeChecks([{ id: 'battery', kind: 'http', url: robot.url, expect: { battery: { min: 20 } } }])
  const channel = (id: string, more = {}) => ({
    id,
    kind: 'webhook',
    url: `${hook.url}/${id}`,
    minSeverity: 'info',
    ...more,
  })
  await belfry.writeConfig({
    plugin: { feedforward: [{ id: 'arm', pattern: 'armctl', unless: 'battery' }] },
    alerts: { finishedAfterSeconds: 0, ignore: ['check', 'interlock'], escalateAfterMinutes: 0 },
    channels: [channel('plain'), channel('full', { includeReplies: true })],
  })
  await belfry.serve()
  await expect
    .poll(async () => (await belfry.status()).checks.find(({ id }) => id === 'battery')?.state)
    .toBe('failing')

  const run = await dsh.run([
    todos('in_progress', 'pending'),
    bash(`echo x >> a.txt; seq 3 > 说明.md; git add -A; ${GIT} commit -qm 'Add the notes'`),
    bash(`printf '\\033[31mAssertionError\\033[0m: drift is 0.41 token=${SECRET} \\nDuration 3ms\\n'; exit 1`),
    bash('armctl move 10'),
    todos('completed', 'in_progress'),
    bash('seq 2 > last.txt'),
    // A model takes longer over its closing words than Git does, however busy the machine.
    () => expect.poll(async () => (await belfry.status()).sessions[0]?.changes?.files).toBe(3),
    { text: `The arm stays parked. password=${SECRET}` },
  ])
  expect(run.code).toBe(0)

  await expect.poll(async () => (await belfry.status()).sessions[0]?.status).toBe('ended')
  const [session] = (await belfry.status()).sessions
  expect(session).toMatchObject({
    ending: 'gaveUp',
    endingFacts: { refused: 'armctl move 10', check: 'battery' },
    todos: { done: 1, total: 2, current: 'Step 2' },
    context: { used: 1050, window: 1_000_000, compactions: 0 },
    lastMessage: 'The arm stays parked. password=***',
    yourTurn: true,
  })
  const { changes } = await belfry.api('activity.work', { session: session.id })
  expect(changes.commits).toMatchObject([{ subject: 'Add the notes' }])
  expect(changes.files).toEqual([
    { path: 'a.txt', status: 'modified', added: 1, removed: 0 },
    { path: 'last.txt', status: 'added', added: 2, removed: 0 },
    { path: '说明.md', status: 'added', added: 3, removed: 0 },
  ])
  expect(readdirSync(join(belfry.home, 'git', 'work'))).toEqual([])
  const failed = await belfry.api('history.calls', { outcomes: ['failed'] })
  expect(failed.items).toMatchObject([{ code: 'EXIT_1', error: 'AssertionError: drift is 0.41 token=***' }])

  const { stdout } = await belfry.cli(['status'])
  for (const text of [
    'Gave up after a refusal',
    'Your turn',
    '1/2',
    '3 files +6 −0 · 1 commit',
    'The arm stays parked.',
  ])
    expect(stdout).toContain(text)

  const heard = (id: string) =>
    hook.requests
      .filter(({ url }) => url === `/${id}`)
      .map(({ body }) => body)
      .join()
  await expect
    .poll(() => [heard('plain'), heard('full')])
    .toEqual([expect.stringContaining('gave up'), expect.stringContaining('stays parked')])
  expect(heard('plain')).not.toMatch(/stays parked|has finished/)
})

test(
  'a web session shows its progress, subagent, context and question',
  LINUX,
  async ({ scratch, belfry, dsh, openDashboard }) => {
    const [cwd, namesake] = ['work', 'play'].map((parent) => join(scratch.workspace, parent, 'alpha'))
    for (const folder of [cwd, namesake]) mkdirSync(folder, { recursive: true })
    await belfry.serve()
    const web = await dsh.web({
      main: [
        { ...todos('completed', 'in_progress', 'pending'), usage: usage(700_000) },
        { tool: 'write', args: { file_path: 'plan.md', content: '一\n二\n' }, usage: usage(720_000) },
        {
          tool: 'subagent',
          args: { description: 'help', prompt: '@lane:child', run_in_background: false },
          usage: usage(750_000),
        },
        { text: `${'已经检查了里程计的全部参数。'.repeat(400)}\n\n要继续部署到机器人吗？`, usage: usage(760_000) },
      ],
      child: [bash('exit 3'), bash('until [ -e go ]; do sleep 0.05; done', { description: 'Wait for the build' })],
      other: [bash('echo other')],
    })
    const session = await web.createSession({ cwd })
    await session.send()
    await (await web.createSession({ cwd: namesake })).prompt('@lane:other')
    const view = async () => (await belfry.status()).sessions.find(({ id }) => id === session.id)

    const page = await openDashboard()
    const faults = watchFaults(page)
    await page.goto(page.url().replace(/#.*|$/, '#page=sessions'))
    const row = page.getByRole('row').filter({ hasText: 'work/alpha' })
    await expect(row).toContainText(/1\/3 · Step 2 · \d+ s/)
    await expect(row).toContainText('Subagent: Wait for the build')
    await expect(page.getByRole('row').filter({ hasText: 'play/alpha' })).toContainText('Finished')
    expect(await view()).toMatchObject({ outcomes: { ok: 2, failed: 1 }, context: { used: 750_000 }, yourTurn: false })

    await test.step('a command takes any part of an id that is unique', async () => {
      const ambiguous = await belfry.cli(['pause', '-'])
      expect([ambiguous.code, ambiguous.stderr]).toEqual([1, expect.stringContaining(session.id)])
      for (const action of ['pause', 'resume'])
        expect((await belfry.cli([action, session.id.slice(-10, -1)])).code).toBe(0)
    })

    await scratch.write(join(cwd, 'go'), '')
    await session.turnEnd()
    await expect(row).toContainText(/Your turn.*Asked you something.*要继续部署到机器人吗？/)
    await expect(row).toContainText('76%')
    await session.compact()
    await expect.poll(async () => (await view()).context.compactions).toBe(1)
    expect((await view()).context.used).toBeLessThan(600_000)

    await test.step('a search of the calls names their sessions, and is kept on Back', async () => {
      await belfry.restart()
      expect(await view()).toMatchObject({ ending: 'asked', yourTurn: true, outcomes: { ok: 3, failed: 1 } })
      await page.goto(await belfry.signInUrl())
      await page.goto(page.url().replace(/#.*|$/, '#page=sessions&tab=calls'))
      await page.getByRole('searchbox').fill('plan.md')
      await expect(page.getByRole('row')).toHaveCount(2)
      await page
        .getByRole('row')
        .getByRole('link', { name: (await view()).title })
        .click()
      await expect(page.getByRole('region', { name: 'Changes' })).toContainText(/plan\.md.*\+2 −0/)
      await expect(page.getByRole('region', { name: 'Last message' })).toContainText('要继续部署到机器人吗？')
      await expectAccessible(page, 'a session')
      await page.setViewportSize({ width: 390, height: 800 })
      await expectNoSidewaysScroll(page, 'a session')
      await page.goBack()
      await expect(page.getByRole('searchbox')).toHaveValue('plan.md')
    })

    await expect.poll(async () => (await view()).yourTurn).toBe(false)
    await belfry.restart()
    expect(await view()).toMatchObject({ yourTurn: false, changes: { files: 1, added: 2 } })
    expect(faults.filter((fault) => !fault.includes('WebSocket'))).toEqual([])
  },
)
