import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startRobot } from '../support/robot'
import { expect, test } from '../support/test'
import { expectAccessible, expectNoSidewaysScroll, goTo, watchFaults } from './page-checks'

const CONFIG = `{
  "plugin": {
    "feedforward": [
      // The gripper
      {
        "id": "gripper",
        "pattern": "ttyUSB", // its serial port
        "unless": ["robot", "air"],
        "except": ["^grip (open|status)$", "^grip force 0+$"],
        "description": "by hand",
        "stop": { "kind": "http", "url": "URL/release", "headers": { "Authorization": "Bearer made-up-secret-7f3a" } }
      }
    ]
  }
}`

test('an interlock is set up on the Checks page', async ({ belfry, httpServer, openDashboard, scratch }) => {
  const [robot, gripper] = [await startRobot(scratch), await httpServer(() => ({}))]
  const config = CONFIG.replace('URL', gripper.url)
  await belfry.writeChecks([robot.check()])
  await belfry.writeConfig(config)
  await scratch.write(join(scratch.workspace, 'sweep.sh'), 'armctl move 3\n')
  await belfry.serve()
  const page = await openDashboard()
  const faults = watchFaults(page)
  const saved = () => readFileSync(join(belfry.home, 'config.json'), 'utf8')
  const form = page.getByRole('dialog', { name: /interlock/ })
  const field = (name: string) => form.getByRole('textbox', { name, exact: true })
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click()
  const row = (name: string) => page.getByRole('listitem', { name })
  await goTo(page, 'Checks')
  await expect(row('gripper')).toContainText(/Shut.*There is no check named air/)

  await test.step('mistakes are refused in place', async () => {
    await page.getByRole('button', { name: 'Add interlock' }).press('Enter')
    await expect(field('Name')).toBeFocused()
    await page.keyboard.type('gripper\n')
    await expect(form.getByRole('alert')).toHaveText([/Another rule/, /at least one program/, /at least one check/])
    await field('Name').fill('arm')
    await field('Programs').fill('armctl')
    await form.getByRole('checkbox', { name: 'robot' }).press('Space')
    await field('Always allowed').fill('armctl stop; ls')
    await click('Save')
    await expect(form.getByRole('alert')).toHaveText([/not one plain command/])
    await field('Always allowed').fill('armctl stop\narmctl status *')
    await form.getByRole('radio', { name: 'HTTP' }).click()
    await field('URL').fill('robot/stop')
    await click('Test the stop')
    await expect(form.getByRole('alert')).toHaveText([/starts with http/])
    expect(saved()).toBe(config)
  })

  await test.step('the stop is tested for real', async () => {
    Object.assign(robot, { moving: true, refusesStop: true })
    await field('URL').fill(`${robot.url}/stop`)
    await click('Test the stop')
    await expect(form.getByRole('alert')).toHaveText([/The action failed.*500/])
    robot.refusesStop = false
    await click('Test the stop')
    await expect(form).toContainText('reported success')
    expect(robot.moving).toBe(false)
  })

  await test.step('the unsaved form judges a command as the command line then does', async () => {
    const verdict = form.getByRole('status', { name: 'Try a command' })
    await field('Folder of its scripts').fill(scratch.workspace)
    for (const [command, said] of [
      ['grep -n armctl sweep.sh', /^RunsNo rule/],
      ['ssh robot /opt/armctl status -v', /always allowed by arm/],
      ['bash sweep.sh', /Refused by arm, unless robot is ok.*sweep.sh runs: armctl move 3/],
    ] as const) {
      await field('Try a command').fill(command)
      await expect(verdict).toHaveText(said)
    }
    const shown = await verdict.textContent()
    await expectAccessible(page, 'the form')
    await click('Save')
    await expect(row('arm')).toContainText('Open')
    const { stdout } = await belfry.cli([
      'rules',
      'test',
      '--tool',
      'bash',
      '--cwd',
      scratch.workspace,
      'bash sweep.sh',
    ])
    expect(stdout.replaceAll(/\n */g, '')).toBe(shown)
  })

  await test.step('its row follows the check, and stops the device', async () => {
    Object.assign(robot, { battery: 5, moving: true, refusesStop: true })
    await expect(row('arm')).toContainText(/Shut.*robot: .*5/)
    await click('Stop arm')
    await expect(row('arm')).toContainText(/Stopping.*may still be moving/)
    await page.setViewportSize({ width: 390, height: 800 })
    await expectNoSidewaysScroll(page, 'the list')
    robot.refusesStop = false
    await expect(row('arm')).toContainText('Shut')
    expect(robot.moving).toBe(false)
  })

  await test.step('an edit keeps what was written by hand, and no secret is shown', async () => {
    await click('Delete interlock arm')
    await click('Delete')
    await expect(row('arm')).toBeHidden()
    await click('Edit interlock gripper')
    await expect(field('Always allowed')).toHaveValue('grip open\ngrip status')
    await click('Test the stop')
    await expect.poll(() => gripper.requests[0]?.headers.authorization).toBe('Bearer made-up-secret-7f3a')
    await form.getByRole('checkbox', { name: 'air' }).click()
    await belfry.writeConfig(config.replace('by hand', 'meanwhile'))
    await click('Save')
    await expect(row('gripper')).not.toContainText('air')
    expect(saved()).toBe(config.replace('by hand', 'meanwhile').replace(', "air"', ''))
    const views = [await belfry.api('interlocks.list', {}), await belfry.api('settings.get', {})]
    expect(JSON.stringify(views)).not.toContain('made-up-secret')
    await expect(belfry.api('interlocks.list', {}, 'link')).rejects.toThrow()
  })
  expect(faults).toEqual([])
})
