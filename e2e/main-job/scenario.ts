import type { ElectronApplication, Page } from '@playwright/test'
import type { Belfry } from '../support/belfry'
import type { Desktop } from '../support/desktop'
import type { Dsh } from '../support/dsh'
import type { Handler, HttpServer } from '../support/http'
import { OUTCOMES_EXPECTED, OUTCOMES_SCRIPT } from '../support/scripts'
import { expect } from '../support/test'

/** A robot on loopback with a check on its battery. */
export async function addRobot(belfry: Belfry, httpServer: (handler: Handler) => Promise<HttpServer>) {
  const robot = { battery: 80 }
  const { url } = await httpServer(() => robot)
  await belfry.writeChecks([{ id: 'robot', kind: 'http', url, intervalSeconds: 1, expect: { battery: { min: 20 } } }])
  await expect.poll(async () => (await belfry.status()).checks).toMatchObject([{ id: 'robot', state: 'ok' }])
  return robot
}

/** Installs the plugin as a user does, and has real DSH make nine calls. */
export async function runOutcomes(belfry: Belfry, dsh: Dsh) {
  expect(await belfry.cli(['plugin', 'install', '--profile', 'headless'])).toMatchObject({ code: 0 })
  expect(await dsh.run(OUTCOMES_SCRIPT, { plugin: false })).toMatchObject({ code: 0, stdout: 'done\n' })
  await expect
    .poll(async () => (await belfry.status()).activity)
    .toMatchObject({ calls: 9, outcomes: OUTCOMES_EXPECTED })
}

export async function expectOutcomesShown(page: Page) {
  for (const count of [/OK\s*2/, /Failed\s*5/, /Blocked\s*1/, /Timed out\s*1/]) {
    await expect(page.getByRole('main')).toContainText(count)
  }
}

export async function openPopup(app: ElectronApplication, desktop: Desktop): Promise<Page> {
  const opened = app.waitForEvent('window')
  await desktop.clickTray()
  return opened
}

export const visibleWindows = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().filter((window) => window.isVisible()).length)

/** Waits until the icon is drawn and has stopped changing. */
async function settledTrayPixels(desktop: Desktop): Promise<string> {
  const seen: string[] = []
  await expect
    .poll(async () => seen.unshift(await desktop.trayPixels()) > 3 && new Set(seen.slice(0, 4)).size, {
      intervals: [200],
    })
    .toBe(1)
  return seen[0]!
}

interface Rig {
  belfry: Belfry
  dsh: Dsh
  desktop: Desktop
  httpServer: (handler: Handler) => Promise<HttpServer>
}

/** From real DSH to the tray, the popup and a notification. */
export async function doMainJob(app: ElectronApplication, { belfry, dsh, desktop, httpServer }: Rig) {
  await expect
    .poll(async () => (await belfry.status()).checks)
    .toMatchObject([{ id: 'hardware', observedAt: expect.any(String) }])
  const robot = await addRobot(belfry, httpServer)
  await runOutcomes(belfry, dsh)

  const popup = await openPopup(app, desktop)
  await expectOutcomesShown(popup)
  await expect(popup.getByRole('heading', { level: 1 })).toHaveText('All is well')
  await desktop.xdotool('key', 'Escape')
  await expect.poll(() => visibleWindows(app)).toBe(0)

  const calm = await settledTrayPixels(desktop)
  expect(desktop.notifications()).toEqual([])
  robot.battery = 12
  await expect.poll(() => desktop.notifications().length).toBe(1)
  expect(JSON.stringify(desktop.notifications())).toContain('battery 12% is below 20%')
  expect(await settledTrayPixels(desktop)).not.toBe(calm)

  const opened = app.waitForEvent('window')
  await desktop.clickNotification()
  await expect((await opened).getByRole('main')).toContainText('battery 12% is below 20%')
  expect(desktop.notifications()).toHaveLength(1)
}
