import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible, expectNoSidewaysScroll, MARKUP, watchFaults } from '../dashboard/page-checks'
import { LINUX, poll } from '../link/support'
import { escalated, openRequest } from '../requests/support'
import { createClock } from '../support/clock'
import { runProcess } from '../support/process'
import { startRobot } from '../support/robot'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const GIT = 'git -c user.name=test -c user.email=test@example.com'
const CLOSING = `The arm has moved. ${MARKUP} [press](https://example.com)`
const todos = (...statuses: string[]) => ({
  tool: 'todo_write',
  args: { todos: statuses.map((status, index) => ({ content: `Step ${index + 1}`, status })) },
})

test(
  'a run is reported in the terminal, on the page and to the channels',
  LINUX,
  async ({ scratch, belfry, dsh, httpServer, openDashboard }) => {
    const [robot, hook, clock] = await Promise.all([startRobot(scratch), httpServer(() => ({})), createClock(scratch)])
    robot.battery = 5
    const channel = (id: string, more = {}) => ({ id, kind: 'webhook', url: `${hook.url}/${id}`, ...more })
    const due = new Date(Date.now() + 30 * 60_000)
    await belfry.writeConfig({
      channels: [channel('plain'), channel('full', { includeReplies: true })],
      alerts: { reportAt: due.toTimeString().slice(0, 5) },
      plugin: { feedforward: [robot.interlock()], waitForAnswerMinutes: 5 },
    })
    await belfry.writeChecks([robot.check()])
    await runProcess(scratch, 'sh', ['-c', `git init -q && ${GIT} commit -q --allow-empty -m first`], {
      cwd: scratch.workspace,
    })
    Object.assign(scratch.env, clock.env)
    await belfry.serve()
    await poll(() => hook.requests.length).toBe(2)

    const run = await dsh.start([
      todos('in_progress', 'pending'),
      bash('armctl move 0'),
      { tool: 'status_check', args: { waitMinutes: 5 } },
      bash('armctl move 0'),
      escalated(`seq 3 > notes.md && git add notes.md && ${GIT} commit -qm 'Add *the* notes'`),
      todos('completed', 'completed'),
      () => poll(async () => (await belfry.status()).sessions[0]?.changes?.commits).toBe(1),
      { text: CLOSING },
    ])
    const read = async (...args: string[]) => JSON.parse((await belfry.cli(['report', '--json', ...args])).stdout)
    await poll(async () => (await belfry.status()).sessions[0]?.status).toBe('waitingForCheck')
    const during = await read()
    expect(during.sessions).toMatchObject([{ state: 'waitingForCheck', ending: null }])
    expect(during.verdict.tone).toBe('critical')
    robot.battery = 80
    await openRequest(belfry)
    await belfry.cli(['allow'])
    expect((await run.exited).code).toBe(0)
    await poll(async () => (await belfry.status()).sessions[0]?.status).toBe('ended')
    await poll(async () => (await belfry.api('alerts.open')).filter(({ kind }) => kind === 'check')).toEqual([])

    const { sessions, incidents, gaps } = await read('--since', '90m')
    expect(sessions).toMatchObject([
      {
        ending: 'finished',
        lastMessage: CLOSING,
        todos: { done: 2, total: 2 },
        files: [{ path: 'notes.md', added: 3, removed: 0 }],
        commits: [{ subject: 'Add *the* notes' }],
      },
    ])
    const [{ waitedMs, waitedFor, cost }] = sessions
    expect(Math.min(waitedFor.personMs, waitedFor.deviceMs, cost.amount)).toBeGreaterThan(0)
    expect(waitedMs).toBe(waitedFor.personMs + waitedFor.deviceMs)
    expect(incidents[0].actions.map(({ kind }) => kind)).toEqual(['told', 'told', 'refusal', 'wait'])
    expect(gaps).toHaveLength(1)
    const { stdout } = await belfry.cli(['report'])
    for (const text of [
      '1 of 1 session finished',
      'Delivered to “plain”',
      'Allowed from a terminal',
      'Not watched for',
    ])
      expect(stdout).toContain(text)
    expect(await belfry.cli(['report', '--since', 'soon'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('“soon”'),
    })

    await test.step('the page shows it, and copies it with the model’s text as text', async () => {
      const page = await openDashboard({ permissions: ['clipboard-read', 'clipboard-write'] })
      const faults = watchFaults(page)
      await page.getByRole('link', { name: 'Report', exact: true }).click()
      await expect(page.getByRole('region', { name: 'Sessions' })).toContainText(CLOSING)
      await expect(page.getByRole('region', { name: 'Incidents' })).toContainText('refused a call · armctl move 0')
      await page.getByRole('button', { name: 'Copy as Markdown' }).click()
      await poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('\\<b\\>bold\\</b\\> \\[press\\]')
      await page.setViewportSize({ width: 390, height: 800 })
      await expectNoSidewaysScroll(page, 'report')
      await expectAccessible(page, 'report')
      expect(faults).toEqual([])
      await page.close()
    })

    await test.step('after a sleep across its time, each channel gets the short form', async () => {
      clock.jump(3_600_000)
      const heard = (id: string) =>
        hook.requests.filter(({ url, body }) => url === `/${id}` && JSON.parse(body).report).map(({ body }) => body)
      await poll(() => [heard('plain'), heard('full')]).toEqual([
        [expect.stringContaining('1 of 1 session finished')],
        [expect.stringContaining('The arm has moved')],
      ])
      expect(heard('plain')[0]).not.toMatch(/arm has moved|Step \d|notes/)
    })

    await test.step('with the app closed it is read from the file, which stays as it was', async () => {
      await belfry.cli(['quit'])
      const stored = () => readFileSync(join(belfry.home, 'history.db'))
      const before = stored()
      const alone = await read('--since', '1d')
      expect(alone.sessions).toEqual(sessions)
      expect(alone.cautions).toEqual([expect.stringContaining('not running')])
      expect(stored().equals(before)).toBe(true)
    })
  },
)
