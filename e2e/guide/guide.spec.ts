import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { root } from '../../scripts/support/paths'
import { writeProgram } from '../computers/rig'
import { goTo } from '../dashboard/page-checks'
import { escalated } from '../requests/support'
import { createDsh } from '../support/dsh'
import { type Phone, startPhones, valueOf } from '../support/phones'
import { runProcess, startProcess } from '../support/process'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { waitFor } from '../support/wait'
import { blocksOf, readPage } from './blocks'
import { startHosts } from './rig'

const GUIDE = 'docs/guide.md'
/** With no display, these go on serving a dashboard. */
const STAYS = ['npm start', 'belfry demo']
/** `npm link` would build the checkout again, under the other tests. `--ignore-scripts` does not stop that in every npm. */
const NO_NPM_SCRIPTS = { npm_config_script_shell: 'true' }

test('the Chinese guide and both READMEs hold only what the guide runs', () => {
  const guide = blocksOf(GUIDE)
  expect(blocksOf('docs/guide.zh-CN.md')).toEqual(guide)
  const readme = blocksOf('README.md')
  expect(blocksOf('README.zh-CN.md')).toEqual(readme)
  const commands = [...guide.flatMap(({ label, lines }) => (label === 'sh' ? lines : [])), 'npm test']
  for (const block of readme) {
    if (block.label === 'sh') expect(commands).toEqual(expect.arrayContaining(block.lines))
    else expect(guide).toContainEqual(block)
  }
})

test('the guide leads to a first night', { tag: '@linux' }, async ({ belfry, dsh, scratch, openDashboard }) => {
  test.setTimeout(240_000)
  const [{ robot, server, onLoopback }, { telegram }] = await Promise.all([startHosts(scratch), startPhones(scratch)])
  const unrun = blocksOf(GUIDE)

  /** Something that the guide tells the reader to press, type or expect. */
  function said(words: string): string {
    expect(readPage(GUIDE).replace(/\s+/g, ' ')).toContain(words)
    return words
  }
  function nextBlock(label: string): string[] {
    expect(unrun[0]?.label, `the guide's next block, ${unrun[0]?.lines[0]}`).toBe(label)
    return unrun.shift()!.lines.map(onLoopback)
  }
  const saveNext = (file: string) => scratch.write(join(belfry.home, file), nextBlock(`jsonc ${file}`).join('\n'))
  /** Runs each line of the next block in a shell, and gives what each printed. */
  async function runNext(as = scratch, cwd = as.workspace): Promise<string[]> {
    const printed: string[] = []
    for (const line of nextBlock('sh')) {
      const args = ['-c', `exec ${line}`]
      if (!STAYS.includes(line)) printed.push(await runProcess(as, 'sh', args, { cwd, env: NO_NPM_SCRIPTS }))
      else printed.push((await startProcess(as, 'sh', args, { cwd }).waitForOutput(/Dashboard: \S+\s/)).input)
    }
    return printed
  }

  await test.step('install', async () => {
    const prefix = join(scratch.dir, 'global')
    scratch.env.npm_config_prefix = prefix
    scratch.env.PATH = join(prefix, 'bin') + delimiter + scratch.env.PATH
    scratch.defer(() => belfry.cli(['quit']))
    await runNext(scratch, root)
    expect(existsSync(join(prefix, 'bin/belfry'))).toBe(true)
  })

  // It has a folder of its own, so the next step need not wait for it.
  const lookAtDemo = () =>
    runNext().then(([printed]) => {
      expect(printed).toContain('simulated')
      return belfry.cli(['quit'], { env: { BELFRY_HOME: /BELFRY_HOME=(.+)/.exec(printed)![1] } })
    })

  const [page] = await test.step('look at the demo, and connect DSH', () =>
    Promise.all([openDashboard(), lookAtDemo(), runNext()]))
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const press = (name: string, within = main) => within.getByRole('button', { name: said(name), exact: true }).click()

  const { model, session } = await test.step('watch an agent', async () => {
    const web = await dsh.web([bash('echo hello'), { text: 'Hello' }], { plugin: false })
    const started = await web.createSession()
    await started.prompt()
    await goTo(page, said('Sessions'))
    await expect(main.locator('.session-name')).toContainText('Scripted title')
    return { model: web.model, session: started }
  })

  const interlock = main.getByRole('listitem', { name: 'arm' })
  const orders = () => robot.orders.map(({ order, via }) => `${order} by ${via}`)

  await test.step('add a robot', async () => {
    const checks = await saveNext('runtime-checks.json')
    await goTo(page, said('Checks'))
    await press('Review')
    await press('Accept host key', dialog)
    const states = async () => Object.fromEntries((await belfry.status()).checks.map(({ id, state }) => [id, state]))
    await expect.poll(states).toEqual({ hardware: 'ok', robot: 'ok', battery: 'ok' })
    await page.keyboard.press('Escape')
    await saveNext('config.json')
    await expect(interlock).toContainText(said('Open'))

    const [verdict, halted] = await runNext()
    expect(verdict).toContain(said('Refused by arm, unless robot and battery are ok'))
    expect(halted).toContain(said('arm was stopped.'))
    expect(new Set(orders())).toEqual(new Set(['stop by ssh-armctl']))

    const sound = await readFile(checks, 'utf8')
    model.add([
      bash('armctl start'),
      async () => {
        await expect(interlock).toContainText('In use')
        await scratch.write(checks, sound.replace(said('"min": 20'), said('"min": 101')))
        await expect(interlock).toContainText(said('Shut'))
      },
      bash('armctl move 3'),
      { text: 'The battery is low' },
      { text: 'Carrying on' },
    ])
    await session.prompt()
    expect(orders().slice(-2)).toContain('stop by ssh-armctl')
    expect(robot.moving).toBe(false)
    expect(model.toolResults().at(-1)).toMatch(/Not run.*"arm".*battery/s)
    await scratch.write(checks, sound)
    await session.turnEnd()
    expect(JSON.stringify(model.steps().at(-1)!.messages)).toContain('is open again')
  })

  await test.step('a low battery stops the arm, and no script gets round the interlock', async () => {
    await scratch.write(join(scratch.workspace, 'sweep.sh'), 'for i in 1 2; do\n  armctl move 0\ndone\n')
    robot.orders = []
    const before = model.toolResults().length
    model.add([
      bash('bash sweep.sh && armctl start'),
      async () => {
        robot.battery = 5
        await expect.poll(() => robot.moving).toBe(false)
      },
      bash('armctl move 3'),
      bash('grep -n armctl sweep.sh'),
      bash('bash sweep.sh'),
      { calls: [{ tool: 'write', args: { file_path: 'new.sh', content: 'armctl move 3' } }, bash('sh new.sh')] },
      bash('armctl status'),
      { text: 'The battery is low' },
      { text: 'Carrying on' },
    ])
    await session.prompt()
    const [, move, search, script, , written, status] = model.toolResults().slice(before)
    expect(move).toMatch(/Not run.*"arm".*battery/s)
    expect(search).toContain('2:  armctl move 0')
    expect(script).toMatch(/Not run.*"arm".*sweep.sh.*armctl move 0/s)
    expect(written).toMatch(/Not run.*"arm"/s)
    expect(status).toContain('"battery":5')
    expect(orders().filter((order) => order.startsWith('move'))).toHaveLength(3)
    expect(orders().at(-1)).toBe('stop by ssh-armctl')
    robot.battery = 80
  })

  async function pairPhone(bot: Phone, computer?: string) {
    await goTo(page, said('Alerts'))
    await main.getByRole('radio', { name: said('Channels') }).click()
    if (computer) await page.getByRole('combobox', { name: 'Computer' }).selectOption(computer)
    await main
      .getByRole('button', { name: said('Add channel') })
      .first()
      .click()
    await dialog.getByLabel('Service').selectOption(said('Telegram'))
    await dialog.getByLabel('Server').fill(bot.url)
    await dialog.getByLabel('Token').fill(String(bot.channel.token))
    await press('Pair with a code', dialog)
    const code = await dialog.getByText(/^\d{4} \d{4}$/).innerText()
    await expect.poll(bot.isHeard).toBe(true)
    bot.write(code)
    await expect(dialog).toContainText('The code came from')
    await press('Save', dialog)
    await expect(main).toContainText('Taking answers')
  }

  await test.step('answer from a phone', async () => {
    const tap = async (label: string) => {
      const has = ({ buttons }) => buttons.some((button) => button.label === label)
      const message = await waitFor(`a message with ${label}`, () => telegram.messages().findLast(has))
      return telegram.press(message.id, valueOf(message, label))
    }
    await pairPhone(telegram)
    await runNext()
    expect(await tap(said('Test this button'))).toBe(said('Your press reached Belfry.'))

    await session.turnEnd()
    const outside = join(scratch.dir, 'allowed')
    model.add([escalated(`touch ${outside}`), { text: 'Finished' }])
    await session.send()
    await tap(said('Allow'))
    await session.turnEnd()
    expect(existsSync(outside)).toBe(true)
    telegram.write(said('/status'))
    expect(await tap('Stop arm')).toContain('arm was stopped')
  })

  await test.step('add a server', async () => {
    // Stand-ins, as a test must not touch the real service manager.
    const far = server.scratch
    const restarted = join(far.dir, 'restarted')
    await createDsh(far)
    await writeProgram(far, 'bin/systemctl', `#!/bin/sh\n[ "$2" != restart ] || touch '${restarted}'\n`)
    await writeProgram(far, 'bin/loginctl', '#!/bin/sh\n')
    far.env.PATH = join(far.dir, 'bin') + delimiter + far.env.PATH
    const service = waitFor('the service', () => existsSync(restarted), 120_000).then(() => server.belfry.serve())
    await Promise.all([runNext(far), service])

    await goTo(page, said('Settings'))
    await press('Add a computer')
    await dialog.getByLabel('Name').fill(said('build'))
    await dialog.getByLabel('Host', { exact: true }).fill(onLoopback(said('me@build.local')))
    await press('Save', dialog)
    await expect(main).toContainText('1 of 1 connected')
    await goTo(page, 'Checks')
    await expect(main.getByRole('row').locator('.computer-label', { hasText: 'build' })).toBeVisible()
    await pairPhone((await startPhones(scratch)).telegram, 'build')
    expect((await server.belfry.api('alerts.delivery')).channels).toHaveLength(1)
  })

  await test.step('leave, and read the report', async () => {
    const [doctor] = await runNext()
    expect(doctor).toContain('The interlock arm has a stop action, and its checks are ok')
    expect(doctor).toContain('The channel telegram is delivering')
    await page.getByRole('combobox', { name: 'Computer' }).selectOption('')
    await goTo(page, said('Before leaving'))
    await expect(main).toContainText('Nothing is broken')
    const [report] = await runNext()
    // The stop is an incident of its own, unless an alert was open: its own, or still that of the trial with 101.
    const stopForLowBattery = [
      /arm was stopped · Check battery is not ok: battery 5% is below 20%/,
      /\d battery 5% is below 20% · .*(\n {4}.*)*arm was stopped/,
      /\d battery 80 is below 101 · .*(\n {4}.*)*arm was stopped ×2/,
    ]
    expect(
      stopForLowBattery.some((form) => form.test(report!)),
      report,
    ).toBe(true)
    expect(report).toContain('Delivered to “telegram”')
    expect(unrun, 'blocks that this test does not run').toEqual([])
  })

  await test.step('a command is judged with no app', async () => {
    await belfry.cli(['quit'])
    const judged = (...args: string[]) => belfry.cli(['rules', 'test', '--cwd', scratch.workspace, '--json', ...args])
    const [script, search, nowhere] = await Promise.all([
      judged('bash sweep.sh'),
      judged('grep -n armctl sweep.sh'),
      judged('--cwd', 'nowhere', 'ls'),
    ])
    expect(JSON.parse(script.stdout)).toMatchObject({ action: 'deny', rule: 'arm' })
    expect(JSON.parse(search.stdout)).toMatchObject({ action: null, rule: null })
    expect(nowhere).toMatchObject({ code: 1, stderr: expect.stringContaining('is not a folder') })
  })
})
