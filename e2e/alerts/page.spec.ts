import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expectAccessible, watchFaults } from '../dashboard/page-checks'
import { openWindow } from '../support/electron'
import { expect, test } from '../support/test'
import { startRobot, startWebhook } from './rig'

test(
  'an absence is summed up, an alert toasts once, and the page handles it and sets up a channel',
  { tag: '@linux' },
  async ({ belfry, desktop, launchApp, httpServer }) => {
    const [robot, hook] = await Promise.all([startRobot(httpServer), startWebhook(httpServer)])
    const toasts = () => desktop.notifications().map(({ title }) => title)
    const [failing, resolved] = ['robot: battery 12% is below 20%', 'Resolved: robot: battery 12% is below 20%']
    await belfry.writeChecks({ checks: [{ ...robot.check, alert: { raiseAfter: 1, clearAfter: 1 } }] })
    await belfry.writeConfig({ channels: [hook.channel], alerts: { awayAfterMinutes: 0 } })
    robot.state.battery = 12
    const app = await launchApp()
    await expect.poll(hook.heard).toEqual(['raised check'])
    robot.state.battery = 80
    await expect.poll(hook.heard).toEqual(['raised check', 'resolved check'])

    await desktop.xdotool('mousemove', 100, 100)
    await belfry.writeConfig('{\n  // Mine\n  "language": "en"\n}\n')
    await expect
      .poll(toasts)
      .toEqual([failing, resolved, expect.stringMatching(/^While you were away: Nothing .*needs you\. 1 incident/)])
    robot.state.battery = 12
    await expect.poll(() => toasts().slice(3)).toEqual([failing])

    const page = await openWindow(app, belfry, 'alerts')
    const faults = watchFaults(page)
    const summary = page.getByRole('region', { name: 'While you were away' })
    await expect(summary).toContainText('1 thing needs you. 2 incidents')
    await summary.getByRole('button', { name: 'Dismiss' }).click()
    await expect(summary).toBeHidden()

    const item = page.getByRole('region', { name: 'Open' }).getByRole('listitem').filter({ hasText: failing })
    await expect(item).toContainText('12')
    await expectAccessible(page, 'alerts')

    await page.getByRole('link', { name: 'Add channel' }).click()
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('Service').selectOption('webhook')
    await dialog.getByLabel('Webhook URL').fill('example.com/hook')
    await dialog.getByRole('button', { name: 'Save' }).click()
    await expect(dialog.getByRole('alert')).toHaveText('must be a URL that starts with https:// or http://')
    await dialog.getByLabel('Webhook URL').fill(`${hook.url}/s3cret-path`)
    await dialog.getByLabel('Headers').fill('X-Key: s3cret-key')
    await dialog.getByRole('button', { name: 'Send test' }).click()
    await expect(dialog).toContainText('The test message was delivered.')
    await expectAccessible(page, 'channel form')
    await dialog.getByRole('button', { name: 'Save' }).click()

    await page.getByRole('button', { name: 'Edit' }).click()
    await expect(dialog.getByLabel('Webhook URL')).toHaveValue('')
    expect(JSON.stringify(await belfry.api('alerts.delivery'))).not.toContain('s3cret')
    await dialog.getByLabel('Name').fill('ops')
    await dialog.getByLabel('Name').press('Enter')
    await expect(page.getByRole('heading', { name: 'ops', exact: true })).toBeVisible()
    await page.getByRole('button', { name: 'Send test' }).click()
    await expect(page.getByText('Delivering', { exact: true })).toBeVisible()
    expect(hook.requests.at(-1)).toMatchObject({ url: '/s3cret-path', headers: { 'x-key': 's3cret-key' } })
    expect(await readFile(join(belfry.home, 'config.json'), 'utf8')).toContain('// Mine')
    await page.getByLabel('A long turn finishes').uncheck()
    await page.getByLabel('Many calls are lost').uncheck()
    await expect
      .poll(async () => (await belfry.api('settings.get')).settings.alerts.ignore)
      .toEqual(['finished', 'loss'])
    await expectAccessible(page, 'channels')

    await page.getByRole('radiogroup', { name: 'View' }).getByText('Alerts').click()
    for (const [choice, badge] of [
      ['For 1 h', 'Snoozed until'],
      ['Mute until it recovers', 'Muted'],
    ]) {
      await item.getByRole('button', { name: 'Snooze' }).click()
      await page.getByRole('menuitem', { name: choice }).click()
      await expect(item).toContainText(badge!)
      await item.getByRole('button', { name: 'Turn back on' }).click()
    }
    await item.getByRole('button', { name: 'Acknowledge' }).click()
    await expect(item).toContainText('Acknowledged')

    // A row stays in its place while the pointer is on it.
    await page.mouse.move(0, 0)
    robot.state.battery = 80
    await expect(page.getByText('Nothing needs you')).toBeVisible()
    const past = page.getByRole('region', { name: 'Past alerts' }).getByText(failing)
    await expect(past).toHaveCount(2)
    await past.first().click()
    await expect(dialog).toContainText('Acknowledged')
    expect(hook.bodies().filter((body) => !body.test)).toHaveLength(2)
    expect(toasts().filter((title) => title === failing)).toHaveLength(2)
    expect(faults).toEqual([])
  },
)
