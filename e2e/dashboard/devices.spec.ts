import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/test'
import { expectAccessible, expectNoSidewaysScroll, goTo, MARKUP, watchFaults } from './page-checks'

test(
  'shows a failing device in the popup and the timeline, and saves settings',
  { tag: '@linux' },
  async ({ belfry, desktop, httpServer, launchApp }) => {
    let battery = 80
    const robot = await httpServer(() => ({ battery }))
    await belfry.writeConfig('{\n  // Mine\n  "theme": "light"\n}\n')
    const app = await launchApp()
    const config = () => readFileSync(join(belfry.home, 'config.json'), 'utf8')
    const settings = async () => (await belfry.api('settings.get')).settings
    const opened = app.waitForEvent('window')
    await desktop.clickTray()
    const popup = await opened
    const popupFaults = watchFaults(popup)

    await test.step('with no set-up, the popup shows this computer and how to connect DSH', async () => {
      await expect(popup.getByRole('contentinfo')).toContainText(/CPU.*%.*Memory.*%.*Disk.*%.*Uptime\d/)
      await expect(popup.getByText('Connect DSH')).toBeVisible()
    })

    await test.step('among 200 checks the failing one comes first, and its alert can be acknowledged', async () => {
      const quiet = Array.from({ length: 199 }, (_, index) => ({
        id: `disk-${index}`,
        kind: 'file',
        path: belfry.home,
        intervalSeconds: 3600,
      }))
      const check = { id: MARKUP, kind: 'http', url: robot.url, intervalSeconds: 1, expect: { battery: { min: 20 } } }
      await belfry.writeChecks([...quiet, check])
      await expect.poll(() => robot.requests.length).toBeGreaterThan(0)
      battery = 12
      await expect(popup.getByRole('heading', { level: 1 })).toContainText(`${MARKUP}: battery 12% is below 20%`)
      await expect(popup.getByRole('region', { name: 'Alerts' })).toContainText(MARKUP)
      await expect(popup.getByRole('region', { name: 'Checks' })).toContainText('199 of 200 OK')
      await expect(popup.getByRole('region', { name: 'Checks' })).not.toContainText(MARKUP)
      await popup.getByRole('button', { name: 'Acknowledge', exact: true }).click()
      await expect(popup.getByRole('region', { name: 'Alerts' })).toContainText('Acknowledged')
      await expect(popup.locator('img[src=x]')).toHaveCount(0)
      await expectNoSidewaysScroll(popup, 'the popup')
      await expectAccessible(popup, 'the popup')
    })

    const window = app.waitForEvent('window')
    await popup.getByRole('button', { name: 'Open dashboard' }).click()
    const page = await window
    const faults = watchFaults(page)

    await test.step('the timeline puts the cursor on what happened', async () => {
      await expect(page.getByRole('heading', { name: 'Connect DSH' })).toBeVisible()
      await belfry.api('app.showWindow', { page: 'timeline' })
      await page.getByRole('radio', { name: '15 min' }).click()
      const cursor = page.getByRole('slider')
      await expect(page.getByRole('row', { name: 'began failing' })).toContainText('battery 12% is below 20%')
      await expect(page.getByRole('row', { name: `Alert: ${MARKUP}` })).toContainText('battery 12% is below 20%')
      await page.getByRole('row', { name: `Alert: ${MARKUP}` }).click()
      await expect(cursor).toHaveAttribute('aria-valuetext', /Alert: .* is below 20/)
      await cursor.press('Home')
      await expect(cursor).toContainText('Belfry was not running')
      await expect(page.locator('main img')).toHaveCount(0)

      const { x, y, width, height } = (await cursor.boundingBox())!
      await page.mouse.move(x + width * 0.2, y + height / 2)
      await page.mouse.down()
      await page.mouse.move(x + width * 0.4, y + height / 2)
      await page.mouse.up()
      await expect(page.getByRole('radio', { name: '3 min' })).toBeChecked()
      await expect(page.getByRole('region', { name: 'What happened' })).toContainText('No data in this range')
      await page.getByRole('button', { name: 'Now' }).click()
      await expect(page.getByRole('row', { name: `Alert: ${MARKUP}` })).toBeVisible()
    })

    await test.step('a setting is saved with the comments kept, and a mistake is refused in place', async () => {
      await goTo(page, 'Settings')
      const keep = page.getByLabel('Keep history for')
      await keep.fill('9999')
      await keep.press('Enter')
      await expect(keep).toHaveAccessibleDescription('Type 366 days or less.')
      await keep.fill('９０')
      await keep.press('Tab')
      await page.getByRole('switch', { name: 'Quiet hours' }).click()
      await page.getByLabel('Quiet until').fill('8:30')
      await page.getByLabel('Gear up at').fill('55')
      await page.keyboard.press('Enter')
      await expect.poll(settings).toMatchObject({
        history: { keepDays: 90 },
        alerts: { quietHours: { from: '22:00', to: '8:30' } },
        plugin: { control: { escalateAt: 0.55 } },
      })
      expect(config()).toContain('// Mine')
    })

    await test.step('a price is added and removed', async () => {
      await page.getByRole('button', { name: 'Add a price' }).click()
      const dialog = page.getByRole('dialog')
      const typed = { Model: 'local-7b', From: '2026-03-01', 'Cache hit': '0', 'Cache miss': '0.5', Output: '2' }
      for (const [label, text] of Object.entries(typed)) await dialog.getByLabel(label).fill(text)
      await page.keyboard.press('Enter')
      await expect(dialog).toBeHidden()
      expect((await settings()).prices.table).toEqual([
        { model: 'local-7b', from: '2026-03-01', currency: 'CNY', cacheHit: 0, cacheMiss: 0.5, output: 2 },
      ])
      await page.getByRole('row', { name: 'local-7b' }).click()
      await dialog.getByRole('button', { name: 'Remove' }).click()
      await expect.poll(async () => (await settings()).prices.table).toEqual([])
    })

    await test.step('theme and language apply at once', async () => {
      await page.getByRole('radio', { name: 'Dark' }).click()
      await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
      await page.getByRole('radio', { name: '简体中文' }).first().click()
      await expect(page.getByRole('heading', { level: 1 })).toHaveText('设置')
    })

    expect([...popupFaults, ...faults]).toEqual([])
  },
)
