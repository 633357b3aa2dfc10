import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expectAccessible, watchFaults } from '../dashboard/page-checks'
import { openWindow } from '../support/electron'
import { freePort } from '../support/http'
import { expect, test } from '../support/test'

const linux = { tag: '@linux' }

async function inspect(page: Page, name: string) {
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) })
  await expectAccessible(page, name)
}

function partsOf(page: Page) {
  const dialog = page.getByRole('dialog').last()
  return {
    dialog,
    row: (id: string) => page.getByRole('row').filter({ has: page.getByText(id, { exact: true }) }),
    press: (name: string | RegExp) => dialog.getByRole('button', { name, exact: true }).click(),
    fill: (name: string, text: string) => dialog.getByLabel(name, { exact: true }).first().fill(text),
  }
}

test(
  'checks are added, tried, watched and edited on the page',
  linux,
  async ({ belfry, httpServer, launchApp, sshd }) => {
    const robot = { battery: 80, mode: '<b>docked</b>' }
    const server = await httpServer(() => robot)
    const app = await launchApp()
    const page = await openWindow(app, belfry, 'checks')
    const { dialog, row, press, fill } = partsOf(page)
    const faults = watchFaults(page)
    const file = join(belfry.home, 'runtime-checks.json')
    const add = () => page.getByRole('button', { name: 'Add check' }).first().click()

    await expect(row('hardware')).toContainText(/Built in.*memory [\d.]+%/)
    await expect(page.getByText('Watch a robot or a server too')).toBeVisible()
    await inspect(page, 'first-run')

    await test.step('add one, with a mistake and a trial run', async () => {
      await add()
      await fill('Name', 'rover')
      await fill('Interval (s)', 'soon')
      await fill('URL', server.url)
      await press('Trial run')
      await expect(dialog.getByRole('alert')).toContainText('must be a number')
      await fill('Interval (s)', '1')
      await press('Trial run')
      await expect(dialog.getByRole('region', { name: 'Trial run' })).toContainText(/OK.*battery80mode<b>docked<\/b>/)
      await press('Add a rule for battery')
      await dialog.getByLabel('Condition').selectOption({ label: 'at least' })
      await fill('Value', '20')
      // A click beside the form must not lose it.
      await page.mouse.click(5, 5)
      await inspect(page, 'form')
      expect(existsSync(file)).toBe(false)
      await press('Save')
      await expect(row('rover')).toContainText('battery 80 (≥ 20)')
      await expect(row('hardware')).toBeVisible()
    })

    await test.step('see it fail, by keyboard', async () => {
      robot.battery = 12
      await expect(row('rover')).toContainText('battery 12% is below 20%')
      await expect(row('rover').getByRole('img', { name: /[1-9]\d* OK, [1-9]\d* failing/ })).toBeVisible()
      await row('rover').press('Enter')
      await expect(dialog.getByRole('list', { name: 'Values and thresholds' })).toContainText('battery12≥ 20')
      await expect(dialog).toContainText(/Latency[\d.]+ m?s.*Loss0%.*Uptime [\d.]+%/)
      await dialog.getByText('1 min', { exact: true }).click()
      await expect(dialog.getByRole('figure', { name: 'battery' }).locator('.recharts-reference-line')).toBeAttached()
      await inspect(page, 'panel')
    })

    await test.step('export, edit, disable and delete it', async () => {
      const saved = test.info().outputPath('export.csv')
      await app.evaluate(
        ({ BrowserWindow }, path) =>
          void BrowserWindow.getAllWindows()[0]!.webContents.session.once('will-download', (_, item) =>
            item.setSavePath(path),
          ),
        saved,
      )
      await press('Export')
      await page.getByRole('menuitem', { name: 'CSV' }).click()
      await expect.poll(() => readFile(saved, 'utf8').catch(() => '')).toContain('battery 12% is below 20%')

      await press('Edit')
      await fill('Value', '10')
      await fill('Interval (s)', '3600')
      await press('Save')
      await expect(dialog.getByRole('list', { name: 'Values and thresholds' })).toContainText('battery12≥ 10')
      robot.battery = 55
      await press('Run now')
      await expect(dialog).toContainText('battery55≥ 10')
      await press('Disable')
      await expect(dialog).toContainText('Disabled for')
      await press('Delete')
      await press('Delete')
      await expect(row('rover')).toBeHidden()
      expect(await readFile(file, 'utf8')).not.toContain('rover')
    })

    await test.step('accept a host key', async () => {
      await add()
      await dialog.getByText('SSH', { exact: true }).click()
      await fill('Name', 'arm')
      await fill('Host', `${sshd.user}@${sshd.host}:${sshd.port}`)
      await fill('Private key file', sshd.keyPath)
      await press('Trial run')
      await expect(dialog).toContainText(/Is this the key of .*SHA256:/)
      await inspect(page, 'form-ssh')
      await press('Save')
      await page.getByRole('button', { name: 'Review' }).click()
      await inspect(page, 'host-key')
      expect(sshd.log()).not.toContain('Accepted')
      await press('Accept host key')
      await expect(dialog).toContainText('OK for')
      await page.keyboard.press('Escape')
      await expect(row('arm')).toContainText(/cpu [\d.]+%/)

      await row('arm').getByRole('button', { name: 'Actions for arm' }).click()
      await page.getByRole('menuitem', { name: 'Edit' }).click()
      await fill('Host', `${sshd.user}@localhost:${sshd.port}`)
      await press('Trial run')
      await press('Accept host key')
      await expect(dialog.getByRole('region', { name: 'Trial run' })).toContainText(/OK.*uptimeSeconds/)
      await press('Cancel')
    })

    await test.step('200 checks and a mistake, in Chinese', async () => {
      const closed = await freePort()
      const fleet = Array.from({ length: 198 }, (_, n) => ({
        id: `小车-${n}`,
        kind: 'http',
        url: `${server.url}/${n}`,
        intervalSeconds: 5,
      }))
      const down = {
        id: `三楼仓库的充电桩-${'east-wing-'.repeat(7)}`,
        kind: 'tcp',
        host: '127.0.0.1',
        port: closed,
        intervalSeconds: 1,
      }
      await belfry.writeChecks([
        ...fleet,
        down,
        { id: 'typo', kind: 'htp' },
        { id: 'laptop', kind: 'hardware', metrics: ['cpu', 'gpu'] },
      ])
      await expect(page.getByText('did you mean "http"')).toContainText(/runtime-checks\.json:\d+/)
      await belfry.writeConfig({ language: 'zh-CN', theme: 'dark' })
      await expect(row('小车-0')).toContainText('battery 55')
      expect(await page.getByRole('row').count()).toBeLessThan(60)
      await expect(row(down.id).getByRole('img', { name: '异常', exact: true })).toBeVisible()
      await inspect(page, 'busy-dark-zh')
      await page.getByRole('searchbox').fill('小车-197')
      await expect(page.getByRole('row')).toHaveCount(2)
    })
    expect(faults).toEqual([])
  },
)

test('a workspace runs only what was shown and trusted', linux, async ({ belfry, dsh, launchApp, scratch }) => {
  const ran = join(scratch.workspace, 'ran')
  const writeChecks = (...args: string[]) =>
    scratch.write('workspace/runtime-checks.json', [
      { id: 'lidar', kind: 'command', command: ['sh', 'probe.sh', ...args] },
    ])
  await scratch.write('workspace/probe.sh', 'echo "run $1" >>ran; echo fine')
  await scratch.write('workspace/runtime-checks.json', [{ kind: 'comand' }])
  const page = await openWindow(await launchApp(), belfry, 'checks')
  const { dialog, row, press } = partsOf(page)
  const review = () => page.getByRole('button', { name: 'Review' }).first().click()
  await dsh.run([{ text: 'done' }])

  await expect(page.getByRole('alert')).toContainText(/1 mistake.*did you mean "command".*runtime-checks\.json:3/)
  await writeChecks()
  await expect(page.getByText('workspace has 1 check awaiting your trust')).toBeVisible()
  await inspect(page, 'awaiting')
  await review()
  await expect(dialog).toContainText(/trusting a script trusts all that it does.*\["sh", "probe.sh"\].*probe.sh/)
  await page.keyboard.press('Enter')
  await writeChecks('swapped')
  await expect(dialog.getByRole('button', { name: /^Trust and run/ })).toBeDisabled()
  await expect(dialog).not.toContainText('swapped')
  expect(existsSync(ran)).toBe(false)
  await press('Show the new version')
  await press('Trust and run 1 check')
  await expect(row('lidar')).toContainText('fine')

  await writeChecks('changed')
  await scratch.write('workspace/probe.sh', 'echo other >>ran')
  await expect(page.getByText('awaiting your trust')).toBeVisible()
  await review()
  await expect(async () => {
    const update = dialog.getByRole('button', { name: 'Show the new version' })
    if (await update.isVisible()) await update.click()
    expect(await dialog.textContent()).toMatch(/Before:command.*"swapped".*Now:command.*"changed".*probe.sh changed/)
  }).toPass()
  await inspect(page, 'changed')
  await press('Cancel')
  await page.getByRole('button', { name: 'Remove' }).click()
  await press('Remove')
  await expect(row('lidar')).toBeHidden()
  expect(await readFile(ran, 'utf8')).toBe('run swapped\n')
})
