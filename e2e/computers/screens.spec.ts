import { cliPath } from '../../scripts/support/paths'
import { expectAccessible, expectNoSidewaysScroll, goTo, watchFaults } from '../dashboard/page-checks'
import { createBelfry } from '../support/belfry'
import type { Scratch } from '../support/scratch'
import { expect, test } from '../support/test'

/** Two demos have the same ids for all their sessions, requests, checks and devices. */
async function startDemo(scratch: Scratch) {
  const running = createBelfry(scratch).start(['demo'])
  const [, home] = await running.waitForOutput(/BELFRY_HOME=(.+)\n/)
  return { ...createBelfry({ ...scratch, belfryHome: home!.trim() }), running }
}

const relayTo = (home: string) => ['env', `BELFRY_HOME=${home}`, process.execPath, cliPath, 'relay']

test('one view of two computers whose ids are all alike', { tag: '@linux' }, async ({ scratch, page }) => {
  const [near, far] = await Promise.all([startDemo(scratch), startDemo(scratch)])
  const faults = watchFaults(page)
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const chosen = page.getByRole('combobox', { name: 'Computer' })
  const onBuild = { has: page.locator('.computer-label', { hasText: 'build' }) }
  const openRequests = async (of: typeof near) => (await of.api('requests.list')).filter(({ ending }: any) => !ending)
  await page.goto(`${await near.signInUrl()}&page=settings`)

  await test.step('the dialog says what is missing, and saves what has answered', async () => {
    await page.getByRole('button', { name: 'Add a computer' }).click()
    await expect(page.locator('.computer-switch, .computer-label')).toHaveCount(0)
    await dialog.getByLabel('Name').fill('build')
    await dialog.getByRole('radio', { name: 'Local command' }).click()
    await dialog.getByLabel('Program and arguments').fill(relayTo(scratch.belfryHome).join('\n'))
    await dialog.getByRole('button', { name: 'Save' }).click()
    await expect(dialog).toContainText(`is not running in ${scratch.belfryHome}`)
    await expect(dialog.locator('.code-block')).toContainText('service install')
    await expect(dialog.getByRole('button', { name: 'Save anyway' })).toBeVisible()
    await expectAccessible(page, 'the dialog')
    await dialog.getByLabel('Program and arguments').fill(relayTo(far.home).join('\n'))
    await dialog.getByRole('button', { name: 'Save', exact: true }).click()
    await expect(main).toContainText('1 of 1 connected')
  })

  await test.step('the switch edits the settings of one computer, and outlasts a reload and Back', async () => {
    await chosen.selectOption('build')
    await expect(main).toContainText(far.home)
    await main.getByRole('radio', { name: 'Dark' }).click()
    const themes = () => Promise.all([near, far].map(async (one) => (await one.api('settings.get')).settings.theme))
    await expect.poll(themes).toEqual(['system', 'dark'])
    await page.reload()
    await expect(main).toContainText('changes are made there')
    await page.goBack()
    await expect(main).toContainText(near.home)
  })

  await test.step('an action goes to the computer of its row', async () => {
    await goTo(page, 'Checks')
    await expect(chosen).toHaveValue('')
    const approval = main.getByRole('article').filter(onBuild).filter({ hasText: 'git push' })
    await approval.getByRole('button', { name: 'Allow' }).click()
    await expect.poll(async () => [(await openRequests(near)).length, (await openRequests(far)).length]).toEqual([2, 1])

    await main.getByRole('row', { name: 'rover-link' }).filter(onBuild).click()
    await dialog.getByRole('button', { name: 'Disable' }).click()
    const stateOn = async (one: typeof near) =>
      (await one.api('checks.list')).find(({ id }: any) => id === 'rover-link').state
    await expect.poll(() => stateOn(far)).toBe('disabled')
    expect(await stateOn(near)).not.toBe('disabled')
    await page.keyboard.press('Escape')

    const stoppedAt = async () => (await far.api('devices.list'))[0].lastStop?.at ?? 0
    const before = Date.now()
    await main
      .getByRole('region', { name: 'Devices on other computers' })
      .getByRole('button', { name: 'Stop rover' })
      .click()
    await expect.poll(stoppedAt).toBeGreaterThan(before)

    await goTo(page, 'Sessions')
    await main.getByRole('row').filter(onBuild).first().locator('.session-name').click()
    await expect(chosen).toHaveValue('build')
    await expect(main.getByRole('region', { name: 'Details' })).toBeVisible()
  })

  await test.step('with another version, a page says which side to update, and a session still takes a message', async () => {
    const asOlder = `"$@" | sed -u 's/"version":"[^"]*"/"version":"0.0.1"/'`
    const values = { id: 'build', command: ['sh', '-c', asOlder, 'sh', ...relayTo(far.home)] }
    await near.api('computers.save', { values, replaces: 'build' })
    await expect(main).toContainText('Update Belfry on build')
    await expect(main.getByRole('textbox', { name: 'Tell the agent' })).toBeVisible()
    await goTo(page, 'Timeline')
    await expect(main.locator('.empty')).toContainText('build has Belfry 0.0.1')
  })

  await test.step("a lost computer's rows are unknown, and offer nothing", async () => {
    await goTo(page, 'Sessions')
    far.running.child.kill()
    await expect(page.locator('.computer-switch')).toContainText(/build · Lost since \d/)
    await expect(main.getByRole('row').filter(onBuild).first()).toContainText(/Unknown since \d/)
    await expectAccessible(page, 'the sessions')

    await page.setViewportSize({ width: 390, height: 700 })
    await expectNoSidewaysScroll(page, 'the sessions')
    await page.evaluate(() => (location.hash = 'view=popup'))
    await expect(page.getByRole('region', { name: 'Computers' })).toContainText(/buildLost since \d/)
    const rows = main.locator('article, li').filter(onBuild)
    await expect(rows.getByRole('button', { name: 'Stop rover' })).toBeDisabled()
    await expect(
      rows.locator('.button:enabled, textarea:enabled, .mark[data-tone=ok], .mark[data-tone=working]'),
    ).toHaveCount(0)
    await expectNoSidewaysScroll(page, 'the popup')
  })

  expect(faults).toEqual([])
})
