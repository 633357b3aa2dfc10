import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { openPopup, visibleWindows } from '../main-job/scenario'
import { layOutEarlierPlugins } from '../setup/earlier-plugins'
import { addElectron, openWindow } from '../support/electron'
import { processTree } from '../support/process'
import { readPower } from '../../src-main/setup/night/power'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const linux = { tag: '@linux' }
const renderersOf = (pid: number) =>
  processTree(pid).filter(
    (id) => existsSync(`/proc/${id}`) && readFileSync(`/proc/${id}/cmdline`, 'utf8').includes('--type=renderer'),
  )

test(
  'a first run finds DSH, sends a test toast, and installs, imports and starts at login on request',
  linux,
  async ({ launchApp, belfry, desktop, scratch, dsh: _dsh }) => {
    await layOutEarlierPlugins(scratch)
    await scratch.write(join(scratch.dshHome, 'profiles', 'desktop', 'package.json'), {})
    const page = await (await launchApp({ args: [] })).firstWindow()
    await expect.poll(() => desktop.notifications().map(({ title }) => title)).toEqual(['Belfry is watching'])
    await expect(page.getByText('DSH 0.1.0-rc.8 is on this computer')).toBeVisible()
    await page.screenshot({ path: test.info().outputPath('first-run.png') })
    expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([])

    await page.getByRole('checkbox', { name: 'web profile' }).uncheck()
    await page.getByRole('radiogroup', { name: 'What the plugin does' }).getByText('Watch only').click()
    await page.getByRole('button', { name: 'Install the plugin' }).click()
    await expect(page.getByRole('listitem').filter({ hasText: 'headless profile' })).toContainText('Plugin installed')
    expect((await belfry.api('settings.get')).settings.plugin.watchOnly).toBe(true)

    await page.getByRole('button', { name: 'Show the steps' }).click()
    await expect(page.getByText('dsh plugin --profile desktop add')).toContainText(join(belfry.home, 'plugin'))

    await page.getByRole('button', { name: 'Review the import' }).click()
    await page.getByLabel('The folder that you start DSH in').fill(scratch.workspace)
    await expect(page.getByRole('dialog')).toContainText('probe.js')
    await page.screenshot({ path: test.info().outputPath('import.png') })
    await page.getByRole('button', { name: 'Import', exact: true }).click()
    await expect.poll(async () => (await belfry.status()).checks.find(({ id }) => id === 'probe')?.state).toBe('ok')

    const entry = join(scratch.home, '.config', 'autostart', 'belfry.desktop')
    await page.getByRole('checkbox', { name: 'Start Belfry at login' }).click()
    await expect
      .poll(() => existsSync(entry) && readFileSync(entry, 'utf8'))
      .toContain(`"--home=${belfry.home}" "--hidden"`)
    await page.getByRole('checkbox', { name: 'Start Belfry at login' }).click()
    await expect.poll(() => existsSync(entry)).toBe(false)
  },
)

test(
  'the popup stays on screen and hides on blur, and a closed window leaves no renderer',
  linux,
  async ({ launchApp, belfry, desktop }) => {
    const app = await launchApp()
    const window = await openWindow(app, belfry)
    await expect(window.getByRole('navigation')).toBeVisible()
    expect(await window.evaluate(() => [typeof process, typeof require, location.hash.includes('code')])).toEqual([
      'undefined',
      'undefined',
      false,
    ])
    await belfry.api('app.showWindow', { page: 'checks' })
    await expect(window.getByRole('heading', { level: 1 })).toHaveText('Checks')
    expect(renderersOf(app.process().pid!)).not.toEqual([])
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())
    await expect.poll(() => renderersOf(app.process().pid!)).toEqual([])

    const popup = await openPopup(app, desktop)
    for (const shown of ['CPU', 'Memory', 'Disk', 'Uptime', 'DSH'])
      await expect(popup.locator('body')).toContainText(shown)
    const bounds = await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())
    expect(bounds.x + bounds.width).toBe(desktop.screen.width - 8)
    expect(bounds.y + bounds.height).toBeLessThan(desktop.screen.height)

    await popup.getByRole('button', { name: 'Open dashboard' }).click()
    await expect
      .poll(() =>
        app.evaluate(({ BrowserWindow }) =>
          BrowserWindow.getAllWindows()
            .map((w) => `${w.isResizable()} ${w.isVisible()}`)
            .sort(),
        ),
      )
      .toEqual(['false false', 'true true'])
  },
)

test(
  'the tray’s menu stops an agent, and the computer stays awake only while it runs',
  linux,
  async ({ launchApp, belfry, dsh }) => {
    // By default it would depend on the power of the computer that runs this.
    if ((await readPower()) === 'battery') await belfry.writeConfig({ desktop: { keepAwake: true } })
    const app = await launchApp()
    // A native menu cannot be read from the screen, so this keeps the one that the tray is given.
    await app.evaluate(({ Tray }) => {
      const set = Tray.prototype.setContextMenu
      Tray.prototype.setContextMenu = function (menu) {
        ;(globalThis as any).trayMenu = menu
        set.call(this, menu)
      }
    })
    const isAwake = () => app.evaluate(({ powerSaveBlocker }) => [0, 1].some((id) => powerSaveBlocker.isStarted(id)))
    expect(await isAwake()).toBe(false)

    const run = await dsh.start([bash('sleep 100', { timeoutMs: 110_000 })])
    await expect.poll(isAwake).toBe(true)
    await expect
      .poll(() =>
        app.evaluate(() => {
          const agent = (globalThis as any).trayMenu?.items.find((item) => item.label.startsWith('Running'))
          agent?.submenu.items.find((item) => item.label === 'Stop').click()
          return Boolean(agent)
        }),
      )
      .toBe(true)
    expect((await run.exited).code).toBe(1)
    await expect.poll(isAwake).toBe(false)

    const opened = app.waitForEvent('window')
    await app.evaluate(() =>
      (globalThis as any).trayMenu.items.find((item) => item.label === 'Ready for the night?').click(),
    )
    await expect((await opened).getByRole('region', { name: 'Worth a look' })).toContainText('There is no channel')
  },
)

for (const [name, args] of Object.entries({ 'a second launch': [], '"open" with no terminal': ['open'] })) {
  test(`${name} shows the running app’s window`, linux, async ({ launchApp, belfry }) => {
    const app = await launchApp()
    expect(await belfry.cli(args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('its window is now shown'),
    })
    await expect.poll(() => visibleWindows(app)).toBe(1)
  })
}

test(
  'when Electron cannot be had or cannot start, belfry says why and serves',
  linux,
  async ({ belfry, scratch, httpServer }) => {
    const mirror = await httpServer((_request, response) => void response.writeHead(404).end())
    const absent = { DISPLAY: ':987', ELECTRON_OVERRIDE_DIST_PATH: scratch.dir, ELECTRON_MIRROR: `${mirror.url}/` }
    const { dist } = await addElectron(scratch)
    for (const [env, why] of [
      [absent, /Electron could not be had[^]*ELECTRON_MIRROR[^]*HTTPS_PROXY/],
      [{ ...absent, ELECTRON_OVERRIDE_DIST_PATH: dist }, /The tray app did not start:[^]*(display|X server)/i],
    ] as const) {
      const running = belfry.start([], { env })
      await running.waitForOutput(/Dashboard: http/)
      expect(running.output()).toMatch(why)
      await running.stop()
    }
  },
)
