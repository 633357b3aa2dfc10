import type { ElectronApplication } from '@playwright/test'
import { watchTray } from '../faults/places'
import { openPopup } from '../main-job/scenario'
import type { Desktop } from '../support/desktop'
import { expect } from '../support/test'

/** Has the agent on `build` ask, sees it in the tray and a toast, and allows it with a click in the popup. */
export async function allowFromPopup(app: ElectronApplication, desktop: Desktop, ask: () => Promise<unknown>) {
  const trayText = await watchTray(app)
  await ask()
  await expect.poll(trayText).toContain('[build] Needs you')
  await expect
    .poll(() => desktop.notifications().map(({ title }) => title))
    .toContainEqual(expect.stringMatching(/^\[build\] .*approval/))

  const popup = await openPopup(app, desktop)
  const card = popup.getByRole('article')
  await expect(card.locator('.computer-label')).toHaveText('build')
  // DSH's page is on the other computer's loopback.
  await expect(card.getByRole('link')).toHaveCount(0)
  await card.getByRole('button', { name: 'Allow' }).click()
  await popup.mouse.move(0, 0)

  const opened = app.waitForEvent('window')
  await popup.locator('.popup-session .popup-row').first().click()
  const window = await opened
  await expect(window.getByRole('combobox', { name: 'Computer' })).toHaveValue('build')
  await expect(window.getByRole('region', { name: 'Details' })).toBeVisible()
}
