import { readFileSync } from 'node:fs'
import { chmod } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parse } from 'jsonc-parser'
import { root } from '../../scripts/support/paths'
import { startRobot } from '../support/robot'
import { bash } from '../support/scripts'
import { startSshd } from '../support/sshd'
import { expect, test } from '../support/test'

/** A README's two files, with this host in place of the robot's. Its channel, a public service, is left out. */
function recipeIn(page: string, host: string) {
  const text = readFileSync(join(root, page), 'utf8').replaceAll('pi@robot.local', host)
  const file = (name: string) => parse(RegExp(`\`\`\`jsonc ${name}\n([^]*?)\`\`\``).exec(text)![1]!)
  return {
    checks: file('runtime-checks.json'),
    config: { plugin: { feedforward: file('config.json').plugin.feedforward } },
  }
}

test("the README's recipe guards the arm", { tag: '@linux' }, async ({ belfry, dsh, scratch }) => {
  const robot = await startRobot(scratch)
  const sshd = await startSshd(scratch, [`SetEnv "PATH=${dirname(robot.armctl)}:/usr/bin:/bin"`])
  await chmod(await scratch.write(join(scratch.home, '.ssh/id_ed25519'), readFileSync(sshd.keyPath, 'utf8')), 0o600)
  await scratch.write(join(scratch.home, '.ssh/known_hosts'), await sshd.knownHost())
  await scratch.write(join(scratch.workspace, 'sweep.sh'), 'for i in 1 2; do\n  armctl move 0\ndone\n')
  const host = `${sshd.user}@${sshd.host}:${sshd.port}`
  const { checks, config } = recipeIn('README.md', host)
  expect(recipeIn('README.zh-CN.md', host)).toEqual({ checks, config })
  await belfry.writeChecks(checks)
  await belfry.writeConfig(config)

  await test.step('a command is judged with no app', async () => {
    const judged = async (...args: string[]) =>
      belfry.cli(['rules', 'test', '--cwd', scratch.workspace, '--json', ...args])
    const [script, search, nowhere] = await Promise.all([
      judged('bash sweep.sh'),
      judged('grep -n armctl sweep.sh'),
      judged('--cwd', 'nowhere', 'ls'),
    ])
    expect(JSON.parse(script.stdout)).toMatchObject({ action: 'deny', rule: 'arm' })
    expect(JSON.parse(search.stdout)).toMatchObject({ action: null, rule: null })
    expect(nowhere).toMatchObject({ code: 1, stderr: expect.stringContaining('is not a folder') })
  })

  await belfry.serve()
  const states = async () => Object.fromEntries((await belfry.status()).checks.map(({ id, state }) => [id, state]))
  await expect.poll(states).toMatchObject({ robot: 'ok', battery: 'ok' })
  const orders = () => robot.orders.map(({ order, via }) => `${order} by ${via}`)
  const run = await dsh.run([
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
    { text: 'done' },
  ])

  const [, move, search, script, , written, status] = run.model.toolResults()
  expect(move).toMatch(/Not run.*"arm".*battery/s)
  expect(search).toContain('2:  armctl move 0')
  expect(script).toMatch(/Not run.*"arm".*sweep.sh.*armctl move 0/s)
  expect(written).toMatch(/Not run.*"arm"/s)
  expect(status).toContain('"battery":5')
  expect(orders().filter((order) => order.startsWith('move'))).toHaveLength(3)
  expect(orders().at(-1)).toBe('stop by ssh-armctl')
})
