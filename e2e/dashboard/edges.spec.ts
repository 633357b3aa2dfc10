import { startRobot, startWebhook } from '../alerts/rig'
import { expect, test } from '../support/test'
import { expectAccessible, expectNoSidewaysScroll, watchFaults } from './page-checks'

test('from a first check to leaving for the night', async ({ belfry, httpServer, openDashboard }) => {
  const [robot, hook] = await Promise.all([startRobot(httpServer), startWebhook(httpServer)])
  robot.state.battery = 87
  const arm = { id: 'arm', programs: ['armctl'], unless: ['robot'] }
  await belfry.writeConfig({ channels: [hook.channel], plugin: { feedforward: [arm] } })
  const doctor = async () => (await belfry.cli(['doctor'])).stdout
  expect(await doctor()).toMatch(/FAULT +The interlock arm needs the check robot, which does not exist/)

  await belfry.serve()
  const page = await openDashboard()
  const faults = watchFaults(page)
  const show = (hash: string, on = page) => on.evaluate((to) => (location.hash = to), hash)
  const settings = async () => (await belfry.api('settings.get')).settings
  const form = page.getByRole('dialog', { name: 'Add a check' })

  await test.step('the form suggests a rule that means something, and refuses a mistake in place', async () => {
    await show('page=checks')
    await page.getByRole('button', { name: 'Add check' }).first().click()
    await form.getByRole('textbox', { name: 'Name', exact: true }).fill('robot')
    await form.getByLabel('URL').fill(robot.url)
    await form.getByRole('button', { name: 'Trial run' }).click()
    await form.getByRole('button', { name: /rule.*battery/ }).click()
    await expect(form.getByRole('combobox').and(page.locator(':focus'))).toHaveValue('min')
    await form.getByLabel('Interval (s)').fill('-3')
    await form.getByRole('button', { name: 'Save' }).click()
    await expect(form.getByLabel('Interval (s)')).toHaveAccessibleDescription('must be at least 1')
    await form.getByLabel('Interval (s)').fill('1')
    await form.getByRole('button', { name: 'Save' }).click()
    await expect(form).toBeHidden()
    robot.state.battery = 12
  })

  await test.step('settings keep quick edits, name mistakes in their own units, and ask before deleting', async () => {
    await show('page=settings')
    const quiet = page.getByRole('switch', { name: 'Quiet hours' })
    await quiet.click()
    await page.getByLabel('Quiet from').fill('25:00')
    await page.getByLabel('Quiet until').fill('6:15')
    await expect(page.getByRole('alert')).toHaveText('Type a time of day, such as 22:00.')
    await page.getByLabel('Quiet from').fill('23:30')
    await quiet.dblclick()
    await expect(page.getByLabel('Quiet from')).toHaveValue('23:30')
    await expect.poll(settings).toMatchObject({ alerts: { quietHours: { enabled: true, from: '23:30', to: '6:15' } } })

    await page.getByLabel('Gear up at').fill('150')
    const keep = page.getByLabel('Keep history for')
    for (const answer of ['Cancel', 'Delete and apply']) {
      await expect(keep).toHaveValue('30')
      await keep.fill('2')
      await keep.press('Enter')
      await expect(page.getByRole('dialog')).toContainText('will be deleted now')
      expect((await settings()).history.keepDays).toBe(30)
      await page.getByRole('button', { name: answer }).click()
    }
    await expect.poll(settings).toMatchObject({ history: { keepDays: 2 } })
    await expect(page.getByLabel('Gear up at')).toHaveAccessibleDescription('Type 100% or less.')
  })

  await test.step('doctor and the page give the same findings', async () => {
    await expect.poll(hook.bodies).toMatchObject([{ alert: { title: 'robot: battery 12% is below 20%' } }])
    await show('page=night')
    await expect(page.getByRole('region', { name: 'Put right first' })).toContainText('The interlock arm is shut')
    const said = await doctor()
    expect(said).toMatch(/FAULT +A check fails: robot: battery 12% is below 20%\n +Fix: /)
    for (const cause of await page.locator('.finding p:first-child').allInnerTexts()) expect(said).toContain(cause)
    await expectAccessible(page, 'the findings')
  })

  await test.step('a Chinese phone gets Chinese from an English server, and can read it', async () => {
    const phone = await openDashboard({ locale: 'zh-CN', viewport: { width: 390, height: 800 } })
    await show('page=checks', phone)
    const reason = phone.getByRole('table').getByText('battery 为 12%，低于 20%')
    await expect.poll(async () => (await reason.boundingBox())?.width).toBeGreaterThan(200)
    await expectNoSidewaysScroll(phone, 'the checks')

    await show('page=checks&check=robot', phone)
    await phone.getByRole('dialog').getByRole('button', { name: '编辑', exact: true }).click()
    const url = phone.getByPlaceholder('http://robot.local')
    await url.fill('robot')
    await phone.getByRole('button', { name: '保存' }).click()
    await expect(url).toHaveAccessibleDescription(/^\p{Script=Han}/u)

    robot.state.battery = 80
    await expect.poll(hook.heard).toContain('resolved check')
    await Promise.all([show('page=alerts', phone), show('page=alerts')])
    await expect(phone.getByRole('table')).toContainText('robot：battery 为 12%，低于 20%')
    await expect(page.getByRole('table')).toContainText('robot: battery 12% is below 20%')
  })
  expect(faults).toEqual([])
})
