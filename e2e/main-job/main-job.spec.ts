import { expect, test } from '../support/test'
import { addRobot, doMainJob, expectOutcomesShown, runOutcomes } from './scenario'

test(
  'from real DSH to the tray, the popup and a notification',
  { tag: '@linux' },
  async ({ launchApp, belfry, dsh, desktop, httpServer }) => {
    await doMainJob(await launchApp(), { belfry, dsh, desktop, httpServer })
  },
)

test(
  'the same dashboard in a browser, against belfry serve',
  { tag: '@linux' },
  async ({ belfry, dsh, httpServer, openDashboard }) => {
    await belfry.serve()
    const page = await openDashboard()
    for (const shown of ['CPU', 'Memory', 'Disk', 'Uptime', 'Install the plugin']) {
      await expect(page.getByRole('main')).toContainText(shown)
    }

    const robot = await addRobot(belfry, httpServer)
    await runOutcomes(belfry, dsh)
    await expectOutcomesShown(page)

    robot.battery = 12
    await page.getByRole('link', { name: 'Alerts' }).click()
    await expect(page.getByRole('main')).toContainText('battery 12% is below 20%')
  },
)
