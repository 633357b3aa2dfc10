import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible, expectNoSidewaysScroll, MARKUP, watchFaults } from '../dashboard/page-checks'
import { openPopup } from '../main-job/scenario'
import { runProcess } from '../support/process'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const widened = (command: string, justification: string) =>
  bash(command, { sandbox_permissions: 'danger-full-access', justification })

test(
  'a person answers agents from the popup and a toast, and stops a device',
  { tag: '@linux' },
  async ({ launchApp, belfry, desktop, dsh, scratch }) => {
    const inHome = (name: string) => join(scratch.home, name)
    const stop = { kind: 'command', command: ['touch', inHome('stopped')] }
    await belfry.writeChecks([{ id: 'robot', kind: 'file', path: scratch.home }])
    await belfry.writeConfig({
      plugin: { feedforward: [{ id: 'arm', programs: ['armctl'], unless: ['robot'], stop }] },
    })
    const options = [{ label: 'Left', description: 'The one with the gripper' }, { label: 'Right' }]
    const todos = ['Read the logs', 'Run the integration tests'].map((content, index) => ({
      content,
      status: index ? 'in_progress' : 'completed',
    }))
    const [app, web] = await Promise.all([
      launchApp(),
      dsh.web({
        main: [{ tool: 'todo_write', args: { todos } }, bash('sleep 100', { timeoutMs: 110_000 })],
        first: [widened(`touch ${inHome('first')} # ${MARKUP}`, 'The file is outside the workspace')],
        second: [widened(`touch ${inHome('second')}`, 'So is this one')],
        asks: [{ tool: 'ask_user_question', args: { questions: [{ id: 'arm', question: 'Which arm?', options }] } }],
      }),
    ])
    const shownToasts = async () => Number(await runProcess(scratch, 'dunstctl', ['count', 'displayed']))
    const openRequests = async () => (await belfry.api('requests.list')).filter(({ ending }) => !ending).length
    async function start(prompt: string, requests: number) {
      const session = await web.createSession()
      await session.send(prompt)
      await expect.poll(openRequests).toBe(requests)
      return session
    }
    await belfry.ready()
    await start('Tune the arm', 0)
    const first = await start('First @lane:first', 1)

    await test.step('a click on the toast opens its request', async () => {
      await expect.poll(shownToasts).toBe(1)
      expect(desktop.notifications()[0]!.body).toContain(`touch ${inHome('first')} # &lt;img`)
      const opened = app.waitForEvent('window')
      await desktop.clickNotification()
      const window = await opened
      await expect(window.getByRole('heading', { level: 1 })).toHaveText('Sessions')
      await expect(window.getByRole('article')).toBeFocused()
      await expect(window.getByRole('link', { name: 'Open DSH' })).toHaveAttribute(
        'href',
        `${new URL(web.url).origin}/`,
      )
      await expectAccessible(window, 'a request in the window')
      await window.screenshot({ path: test.info().outputPath('window.png') })
      await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
    })

    const second = await start('Second @lane:second', 2)
    await expect.poll(shownToasts).toBe(1)
    const popup = await openPopup(app, desktop)
    const faults = watchFaults(popup)
    const cards = popup.getByRole('article')

    await test.step('each request is shown once and whole, and a stop stays in reach', async () => {
      await expect(popup.getByRole('heading', { level: 1 })).toHaveText('2 agents are waiting for you')
      await expect(cards.first()).toContainText(MARKUP)
      await expect(cards.first()).toContainText(/Folder.*workspace.*outside the workspace.*danger-full-access/)
      await expect(popup.getByRole('heading', { level: 2 })).toHaveText([
        'Needs you',
        'Agents',
        'Devices',
        'Checks',
        'Calls',
      ])
      await expect(popup.getByRole('region', { name: 'Agents' }).getByRole('listitem')).toHaveText([
        /1\/2 · Run the integration tests.*workspace/,
      ])
      await expect(popup.getByRole('button', { name: 'Stop arm' })).toBeInViewport()
      await expectNoSidewaysScroll(popup, 'the popup')
      await expectAccessible(popup, 'the popup')
      await desktop.screenshot(test.info().outputPath('popup.png'))
    })

    await test.step('a double click allows one request, and moves nothing', async () => {
      const next = cards.last().getByRole('button', { name: 'Allow' })
      const allow = cards.first().getByRole('button', { name: 'Allow' })
      await allow.hover()
      const place = await next.boundingBox()
      await allow.dblclick({ delay: 150 })
      await expect(cards.first()).toContainText('Allowed in Belfry')
      await first.turnEnd()
      expect(await next.boundingBox()).toEqual(place)
      expect([existsSync(inHome('first')), await openRequests()]).toEqual([true, 1])
    })

    await test.step('an answer in DSH is shown, and withdraws the toast; typed text stays', async () => {
      await popup.mouse.move(5, 5)
      const asks = await start('Third @lane:asks', 2)
      const box = popup.getByRole('textbox')
      await box.fill('左')
      await (await second.approval()).reject()
      await expect(popup.getByRole('region', { name: 'Needs you' })).toContainText('Rejected in DSH')
      await expect.poll(shownToasts).toBe(0)
      await popup.screenshot({ path: test.info().outputPath('question.png') })

      await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
      await box.pressSequentially(' arm')
      await box.press('Enter')
      await asks.turnEnd()
      await expect(popup.getByRole('main')).toContainText('Answered in Belfry: 左 arm')
    })

    await test.step('neither a double click nor a held Enter undoes Pause', async () => {
      const row = popup.getByRole('listitem').filter({ hasText: '1/2' })
      const resume = row.getByRole('button', { name: 'Resume' })
      await row.getByRole('button', { name: 'Pause' }).dblclick({ delay: 150 })
      await expect(resume).toBeEnabled()
      await popup.keyboard.down('Enter')
      await expect(row.getByRole('button', { name: 'Pause' })).toBeEnabled()
      await popup.keyboard.down('Enter')
      await popup.keyboard.up('Enter')
    })

    await popup.getByRole('button', { name: 'Stop arm' }).click()
    await expect(popup.getByText('arm was stopped.')).toBeVisible()
    expect(existsSync(inHome('stopped'))).toBe(true)
    expect((await belfry.status()).sessions.filter(({ status }) => status === 'running')).toHaveLength(1)
    expect([existsSync(inHome('second')), faults]).toEqual([false, []])
  },
)
