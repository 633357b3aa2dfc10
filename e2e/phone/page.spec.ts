import { expectAccessible, watchFaults } from '../dashboard/page-checks'
import { startPhones, valueOf } from '../support/phones'
import { expect, test } from '../support/test'

test('a phone is paired in the form, and a row tells the truth', async ({
  belfry,
  scratch,
  httpServer,
  openDashboard,
}) => {
  const { telegram, feishu } = await startPhones(scratch)
  let status = 200
  const hook = await httpServer((_request, response) => void response.writeHead(status).end())
  await belfry.writeConfig({ channels: [{ id: 'ops', kind: 'webhook', url: hook.url }] })
  await belfry.serve()
  const page = await openDashboard()
  const faults = watchFaults(page)
  const dialog = page.getByRole('dialog')
  const row = (id: string) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: id }) })
  const click = (name: string) => dialog.getByRole('button', { name, exact: true }).click()

  await test.step('Telegram, by a code', async () => {
    await page.evaluate(() => (location.hash = 'page=alerts&tab=channels&add='))
    await dialog.getByLabel('Service').selectOption('Telegram')
    await dialog.getByLabel('Server').fill(telegram.url)
    await dialog.getByLabel('Token').fill(String(telegram.channel.token))
    await click('Pair with a code')
    const code = await dialog.getByText(/^\d{4} \d{4}$/).innerText()
    await expectAccessible(page, 'pairing')
    await expect(belfry.api('phone.pair', { values: telegram.channel, way: 'code' }, 'link')).rejects.toThrow('403')
    await expect.poll(telegram.isHeard).toBe(true)
    telegram.write(code)
    await expect(dialog).toContainText('The code came from Owner @owner')
    await dialog.getByLabel('Include the agent’s replies').check()
    await click('Save')
    await expect(row('telegram')).toContainText('Taking answers')
    await row('telegram').getByRole('button', { name: 'Send test' }).click()
    await expect(row('telegram')).toContainText('Delivering')
    const message = telegram.messages().at(-1)!
    expect(await telegram.press(message.id, valueOf(message, 'Test this button'))).toBe('Your press reached Belfry.')
    telegram.breakListening(true)
    await expect(row('telegram')).toContainText(/Not taking answers.*Bad Gateway/)
  })

  await test.step('Feishu, by a QR code', async () => {
    await page.getByRole('button', { name: 'Add channel' }).click()
    await dialog.getByLabel('Service').selectOption('Feishu / Lark app')
    await dialog.getByLabel('Server').fill(feishu.url)
    await click('Create app by QR code')
    await expect(dialog.locator('.pairing-qr')).toBeVisible()
    feishu.scan()
    await expect(dialog).toContainText('The app has been created')
    await click('Save')
    await expect(row('feishu-app')).toContainText('Taking answers')
    expect((await belfry.api('alerts.delivery')).channels).toMatchObject([
      {},
      { values: { chatId: '4242', userId: 4242, includeReplies: true } },
      { values: { userId: 'ou_owner' }, hidden: ['appSecret'] },
    ])
  })

  await test.step('a second channel of a kind gets a name of its own', async () => {
    await page.getByRole('button', { name: 'Add channel' }).click()
    await dialog.getByLabel('Service').selectOption('Telegram')
    await expect(dialog.getByLabel('Name')).toHaveAttribute('placeholder', 'telegram-2')
    await dialog.getByLabel('Server').fill(telegram.url)
    await dialog.getByLabel('Token').fill(String(telegram.channel.token))
    await dialog.getByLabel('Chat').fill('7')
    await click('Save')
    await expect(row('telegram-2')).toBeVisible()
  })

  await test.step('a channel keeps its record while it is off, and shows a test that failed', async () => {
    const sendTest = () => row('ops').getByRole('button', { name: 'Send test' }).click()
    await sendTest()
    await expect(row('ops')).toContainText('Delivering')
    for (const [action, health] of [
      ['Turn off', 'Off'],
      ['Turn on', 'Delivering'],
    ] as const) {
      await row('ops').getByRole('button', { name: 'More actions' }).click()
      await page.getByRole('menuitem', { name: action }).click()
      await expect(row('ops')).toContainText(health)
    }
    status = 401
    await sendTest()
    await expect(row('ops')).toContainText(/Not delivering.*HTTP 401/)
    status = 200
    await sendTest()
    await expect(row('ops')).toContainText('Delivering')
  })

  await test.step('Back opens no form', async () => {
    await page.goBack()
    await expect(page).not.toHaveURL(/tab=channels/)
    await page.goForward()
    await expect(row('ops')).toBeVisible()
    await expect(dialog).toBeHidden()
  })
  expect(faults).toEqual([])
})
