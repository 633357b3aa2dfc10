import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openWindow } from '../support/electron'
import { bash, OUTCOMES_EXPECTED, OUTCOMES_SCRIPT } from '../support/scripts'
import { expect, test } from '../support/test'
import { createGate } from '../support/wait'
import { expectAccessible, expectNoSidewaysScroll, goTo, MARKUP, outcomeCounts, watchFaults } from './page-checks'

const LONG_TITLE = 'RecalibrateTheWheelEncoders'.repeat(7)

test(
  'follows a real agent through the Sandbox and Sessions pages',
  { tag: '@linux' },
  async ({ belfry, dsh, launchApp, scratch }) => {
    const nextStep = createGate()
    const [app, web] = await Promise.all([
      launchApp(),
      dsh.web([
        ...OUTCOMES_SCRIPT,
        bash(`echo '${MARKUP}'`),
        { text: 'done' },
        () => nextStep.opened,
        bash('true'),
        bash('sleep 600'),
      ]),
    ])
    const page = await openWindow(app, belfry, 'sandbox')
    const faults = watchFaults(page)
    const button = (name: string) => page.getByRole('button', { name, exact: true })
    const dialog = page.getByRole('dialog')
    const session = await web.createSession()

    await test.step('the board counts each outcome', async () => {
      await session.prompt()
      await expect.poll(() => outcomeCounts(page)).toEqual(OUTCOMES_EXPECTED)
      await expect(page.getByRole('region', { name: 'Loss' })).toContainText('22.2%')
      await expect(page.getByRole('region', { name: 'Live preview' })).toContainText('workspace-write')
      await expect(page.getByRole('region', { name: 'Latency' }).locator('.recharts-area').first()).toBeAttached()
    })

    await test.step('a paused board holds still, and then catches up with markup as text', async () => {
      await button('Pause updates').click()
      await session.prompt()
      await expect.poll(async () => (await belfry.api('activity.totals')).calls).toBe(10)
      expect(await outcomeCounts(page)).toEqual(OUTCOMES_EXPECTED)
      await button('Resume updates').click()
      await expect(page.getByRole('region', { name: 'Live preview' })).toContainText(MARKUP)
      await expect(page.locator('main img')).toHaveCount(0)
    })

    await test.step('cards are chosen and ordered by keyboard, and the choice is kept', async () => {
      await button('Customize').press('Enter')
      await expect(dialog.getByRole('checkbox')).toHaveCount(14)
      await expectAccessible(page, 'the Customize dialog')
      await dialog.getByRole('checkbox', { name: 'Errors' }).press('Space')
      await dialog.getByRole('checkbox', { name: 'Error codes' }).press('Space')
      await button('Move Latency down').press('Enter')
      await page.keyboard.press('Enter')
      await page.keyboard.press('Enter')
      await button('Save').press('Enter')
      await expect(button('Customize')).toBeFocused()
      const order = ['loss', 'inflight', 'latency', 'tokens', 'cpu', 'tools', 'events', 'errorcodes']
      await expect
        .poll(() => page.locator('[data-card]').evaluateAll((cards) => cards.map((card) => card.dataset.card)))
        .toEqual(order)
      expect(JSON.parse(readFileSync(join(belfry.home, 'config.json'), 'utf8')).board.enabled).toEqual(order)
      await page.getByRole('radio', { name: '1 h' }).click()
      await expect(page.getByRole('radio', { name: '1 h' })).toBeChecked()
    })

    await test.step('a reset clears the board and keeps the history', async () => {
      await button('Reset counters').click()
      await dialog.getByRole('button', { name: 'Reset counters' }).click()
      await expect.poll(async () => (await outcomeCounts(page)).failed).toBe(0)
      await goTo(page, 'Sessions')
      await page.getByRole('table', { name: 'Sessions' }).getByRole('row').nth(1).press('Enter')
      await expect.poll(() => outcomeCounts(page)).toEqual({ ...OUTCOMES_EXPECTED, ok: 3 })
    })

    await test.step('calls are filtered, searched and exported', async () => {
      const rows = page.getByRole('table', { name: 'Calls' }).locator('tbody tr')
      await expect(rows).toHaveCount(10)
      await rows.first().press('ArrowDown')
      await expect(rows.nth(1)).toBeFocused()
      await page.keyboard.press('Shift+Tab')
      await expect(button('Export')).toBeFocused()
      await page.getByRole('combobox', { name: 'Outcome' }).selectOption('Failed')
      await expect(rows).toHaveCount(5)
      await page.getByRole('searchbox').fill('nosuchcommand')
      await expect(rows).toHaveCount(1)
      await rows.click()
      await expect(dialog).toContainText('command not found')
      await page.keyboard.press('Escape')

      async function download(format: string) {
        const file = join(scratch.dir, `calls.${format}`)
        await app.evaluate(({ BrowserWindow }, path) => {
          BrowserWindow.getAllWindows()[0].webContents.session.once('will-download', (_event, item) =>
            item.setSavePath(path),
          )
        }, file)
        await button('Export').press('Enter')
        await page.getByRole('menuitem', { name: format }).press('Enter')
        await expect.poll(() => existsSync(file)).toBe(true)
        await expect(button('Export')).toBeFocused()
        return readFileSync(file, 'utf8')
      }
      expect(JSON.parse(await download('JSON'))).toMatchObject([{ summary: 'nosuchcommand', outcome: 'failed' }])
      expect((await download('CSV')).split('\r\n')).toEqual([
        expect.stringMatching(/^\uFEFFat,session,tool,summary,outcome,/),
        expect.stringContaining(`,${session.id},bash,nosuchcommand,failed,`),
        '',
      ])
    })

    await test.step('the agent is paused, resumed and stopped', async () => {
      const details = page.getByRole('region', { name: 'Progress' })
      await session.send()
      await button('Pause').click()
      await expect(page.getByText('will pause before its next step')).toBeVisible()
      nextStep.open()
      await expect(details).toContainText('Paused')
      await button('Resume').click()
      await expect(details).toContainText('sleep 600')
      await button('Stop').click()
      await dialog.getByRole('button', { name: 'Stop' }).click()
      expect((await session.turnEnd()).kind).toBe('aborted')
      await expect(details).toContainText('Stopped')
    })

    await test.step('a long title is cut short on every page, and pushes nothing aside', async () => {
      await web.rpc('session.rename', { sessionId: session.id, title: LONG_TITLE })
      await expect(page.getByRole('heading', { level: 1 })).toContainText(LONG_TITLE.slice(0, 60))
      await page.setViewportSize({ width: 640, height: 600 })
      await expectNoSidewaysScroll(page, 'a session')
      for (const name of ['Sessions', 'Sandbox', 'Timeline', 'Control loop']) {
        await goTo(page, name)
        await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
        await expect(page.locator('main')).toContainText(LONG_TITLE.slice(0, 60))
        await expectNoSidewaysScroll(page, name)
      }
    })

    expect(faults).toEqual([])
  },
)
