import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/test'
import { expectAccessible, goTo, watchFaults } from './page-checks'

const CHECKS = `[
  // The robot
  {
    "id": "robot",
    "kind": "http",
    "url": "URL",
    "intervalSeconds": 1,
    "headers": { "X-Site": "lab" },
    "fields": { "battery": "battery" },
    "alert": { "raiseAfter": 1 },
    "expect": {
      "_comment": "from the data sheet",
      "battery": { "min": 20 } // percent
    }
  },
  // { "id": "retired", "kind": "tcp" },
  { "id": "script", "kind": "command", "command": ["node", "-e", "// one\\nprocess.exit(0)"], "dependsOn": "robot" }
]`.replaceAll('\n', '\r\n')

const CONFIG = `{
  "channels": [{ "id": "ops", "kind": "webhook", "url": "HOOK" }], // on call
  "prices": { "table": [{ "model": "mine", "cacheHit": 1, "cacheMiss": 2, "output": 3 /* list price */ }] },
  "plugin": { "feedforward": [{ "id": "arm", "pattern": "armctl", "unless": "robot" }] }
}`

test('an edit changes only what the person changed', async ({ belfry, httpServer, openDashboard }) => {
  const [robot, hook] = [await httpServer(() => ({ battery: 12 })), await httpServer(() => ({}))]
  let [checks, config] = [CHECKS.replace('URL', robot.url), CONFIG.replace('HOOK', hook.url)]
  await belfry.writeChecks(checks)
  await belfry.writeConfig(config)
  await belfry.serve()
  const page = await openDashboard()
  const faults = watchFaults(page)
  const read = (name: string) => readFileSync(join(belfry.home, name), 'utf8')
  const dialog = (name: string | RegExp) => page.getByRole('dialog', { name, exact: true })
  const form = dialog(/^Edit /)
  const click = (within: typeof form, name: string) => within.getByRole('button', { name, exact: true }).click()
  async function save() {
    await click(form, 'Save')
    await expect(form).toBeHidden()
  }
  async function openCheck(id: string, action: string) {
    await page.evaluate((key) => (location.hash = `#page=checks&check=${key}`), id)
    await click(page.getByRole('dialog'), action)
  }

  await test.step('Escape asks first, however often, and only if something was entered', async () => {
    await openCheck('robot', 'Edit')
    await expect(form).toBeVisible()
    await page.keyboard.press('Escape')
    await expect(form).toBeHidden()
    await openCheck('robot', 'Edit')
    await form.getByRole('textbox', { name: 'Value', exact: true }).first().fill('30')
    for (let presses = 0; presses < 5; presses++) await page.keyboard.press('Escape')
    await expectAccessible(page, 'the question')
    await click(dialog('Discard your changes?'), 'Keep editing')
  })

  await test.step('the form and the file are merged, and a conflict is asked about', async () => {
    await form.getByRole('radio', { name: 'TCP' }).click()
    await form.getByRole('radio', { name: 'HTTP' }).click()
    await belfry.writeChecks((checks = checks.replace('"lab"', '"yard"').replace('"min": 20', '"min": 25')))
    await click(form, 'Save')
    const conflict = dialog('The file has changed too')
    await expect(conflict.getByRole('cell')).toHaveText(['expect › battery › min', '30', '25'])
    await expectAccessible(page, 'the conflict')
    await click(conflict, 'Save mine')
    await expect(form).toBeHidden()
    expect(read('runtime-checks.json')).toBe((checks = checks.replace('"min": 25', '"min": 30')))
  })

  await test.step('a new name takes references, history and the alert along', async () => {
    await expect.poll(() => hook.requests.length).toBe(1)
    const [alert] = await belfry.api('alerts.open')
    const results = async () =>
      (await belfry.api('history.exportChecks', { format: 'csv', range: { spanMs: 600_000 } })).text.split('\n')
    const [, first] = (await results()).filter((line, index) => !index || line.includes('robot'))
    await openCheck('robot', 'Edit')
    await form.getByRole('textbox', { name: 'Name', exact: true }).first().fill('rover')
    await expect(form).toContainText(/interlocks in config.json:arm.*depend on it:script/)
    await save()
    expect(read('runtime-checks.json')).toBe((checks = checks.replaceAll('"robot"', '"rover"')))
    expect(read('config.json')).toBe((config = config.replace('"robot"', '"rover"')))
    const asked = robot.requests.length
    await expect.poll(() => robot.requests.length).toBeGreaterThan(asked + 2)
    expect(await belfry.api('alerts.open')).toMatchObject([
      { id: alert.id, title: expect.stringMatching(/^rover: battery \d+% is below 30%$/) },
    ])
    expect(hook.requests).toHaveLength(1)
    expect(await results()).toContain(first.replaceAll('robot', 'rover'))
    expect((await results()).join()).not.toContain('robot')
  })

  await test.step('an argument of several lines stays one', async () => {
    await openCheck('script', 'Edit')
    await form.getByRole('textbox', { name: 'Argument' }).nth(2).fill('// one\nprocess.exit(1)')
    await save()
    expect(read('runtime-checks.json')).toBe((checks = checks.replace('exit(0)', 'exit(1)')))
  })

  await test.step('deleting says what refers to the check', async () => {
    await openCheck('rover', 'Delete')
    await expect(dialog('Delete rover?')).toContainText(/interlocks need it.*arm.*depend on it.*script/)
    await click(dialog('Delete rover?'), 'Delete')
    await expect(page.getByRole('dialog')).toHaveCount(0)
    expect(read('runtime-checks.json')).toMatch(
      /^\[\r\n {2}\/\/ The robot\r\n {2}\/\/ \{ "id": "retired".*\r\n.*\] }\r\n]$/,
    )
  })

  await test.step('a channel and a price are merged too', async () => {
    await page.evaluate(() => (location.hash = '#page=alerts&tab=channels'))
    await click(page.getByRole('listitem').filter({ hasText: 'ops' }), 'Edit')
    await form.getByLabel('Name', { exact: true }).fill('night')
    await belfry.writeConfig((config = config.replace('"webhook"', '"webhook", "minSeverity": "warning"')))
    await save()
    expect(read('config.json')).toBe((config = config.replace('"ops"', '"night"')))

    await goTo(page, 'Settings')
    await page.getByRole('row', { name: /^mine/ }).click()
    await form.getByLabel('Output').fill('4')
    const other = '{ "model": "other", "cacheHit": 0, "cacheMiss": 0, "output": 0 }, '
    await belfry.writeConfig(
      (config = config.replace('{ "model"', `${other}$&`).replace('"cacheHit": 1', '"cacheHit": 9')),
    )
    await save()
    expect(read('config.json')).toBe(config.replace('"output": 3', '"output": 4'))
  })

  expect(faults).toEqual([])
})
