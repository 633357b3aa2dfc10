import { existsSync, statSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { startRobot, startWebhook } from '../alerts/rig'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const arm = { id: 'arm', pattern: 'touch move-', unless: 'robot', except: 'move-stop$' }
const withRules = (...feedforward: object[]) => ({ plugin: { feedforward } })
const withoutAComma = (value: object) => JSON.stringify(value, null, 1).replace(/,(\n[^,]*)$/, '$1')

const MISTAKES: Record<string, (rule: typeof arm) => unknown> = {
  plugins: (rule) => ({ plugins: { feedforward: [rule] } }),
  level: (rule) => ({ feedforward: [rule] }),
  action: (rule) => withRules({ ...rule, action: 'stop' }),
  shell: (rule) => withRules({ ...rule, tools: ['shell'] }),
  tool: (rule) => withRules({ ...rule, tools: ['run_command'] }),
  key: ({ unless, ...rule }) => withRules({ ...rule, unles: unless }),
  regex: (rule) => withRules({ ...rule, pattern: `(${rule.pattern}` }),
  twice: (rule) => JSON.stringify(withRules(rule)).replace(/}$/, ',"plugin":{}}'),
  type: (rule) => withRules({ ...rule, tools: 5 }),
  comma: (rule) => withoutAComma(withRules(rule)),
}

for (const app of ['running', 'closed']) {
  test(`no mistake moves the arm, with the app ${app}`, { tag: '@linux' }, async ({ belfry, dsh, scratch }) => {
    await belfry.writeChecks([{ id: 'robot', kind: 'file', path: 'absent' }])
    if (app === 'running') await belfry.serve()
    const moved = (name: string) => existsSync(join(scratch.workspace, `move-${name}`))
    const web = await dsh.web()
    const session = await web.createSession()
    async function attempt(command: string) {
      web.model.add([bash(command), { text: 'done' }])
      await session.prompt()
      return web.model.toolResults().at(-1)
    }

    // Each rule is new, so no earlier version of it can be what refuses.
    for (const [name, mistake] of Object.entries(MISTAKES)) {
      await test.step(name, async () => {
        await belfry.writeConfig(mistake({ ...arm, id: `only-${name}`, pattern: `move_${name}` }))
        await expect.poll(() => attempt(`echo move_${name}`)).toContain(`interlock "only-${name}"`)
        expect(await attempt(`echo move_${name} move-stop`)).not.toContain('interlock')
        expect(web.output()).toMatch(new RegExp(`Belfry: .*only-${name}`))
      })
    }

    await test.step('the file is renamed, and only a file without mistakes ends its rule', async () => {
      const file = await belfry.writeConfig(withRules(arm))
      await expect.poll(() => attempt('echo touch move-')).toContain('interlock "arm"')
      await rename(file, `${file}.bak`)
      await expect.poll(web.output).toContain('is missing')
      await attempt('touch move-renamed')
      const restarted = await dsh.run([bash('touch move-restarted')])
      expect(restarted.model.toolResults()).toEqual([expect.stringContaining('interlock "arm"')])
      expect([moved('renamed'), moved('restarted')]).toEqual([false, false])
      await belfry.writeConfig({})
      await expect.poll(() => attempt('touch move-free').then(() => moved('free'))).toBe(true)
    })
  })
}

test('an interlock that only the app has seen holds in the next DSH', async ({ belfry, dsh }) => {
  const server = await belfry.serve()
  await belfry.writeConfig(withRules(arm))
  await expect.poll(() => existsSync(join(belfry.home, 'last-good', 'config.json'))).toBe(true)
  await server.stop()
  await belfry.writeConfig('{ "plugin": ')
  const run = await dsh.run([bash('touch move-later')])
  expect(run.model.toolResults()).toEqual([expect.stringContaining('interlock "arm"')])
})

test('a restart on broken files keeps every channel and check, and tells the channels', async ({
  belfry,
  httpServer,
}) => {
  const [robot, hook] = await Promise.all([startRobot(httpServer), startWebhook(httpServer)])
  const config = { channels: [hook.channel] }
  await belfry.writeChecks([robot.check])
  await belfry.writeConfig(config)
  const server = await belfry.serve()
  expect((await belfry.cli(['channel', 'test'])).code).toBe(0)
  await server.stop()
  if (process.platform !== 'win32') {
    const modes = ['', 'config.json', 'runtime-checks.json'].map(
      (name) => statSync(join(belfry.home, 'last-good', name)).mode & 0o777,
    )
    expect(modes).toEqual([0o700, 0o600, 0o600])
  }

  await belfry.writeConfig(withoutAComma(config))
  await rm(join(belfry.home, 'runtime-checks.json'))
  await belfry.serve()
  const { checks, problems, healthy } = await belfry.status()
  expect([checks.map(({ id }) => id), healthy]).toEqual([[robot.check.id], false])
  expect(problems).toEqual([
    expect.stringMatching(new RegExp(`config.json:\\d+: a comma is missing.*stay in force: ${hook.channel.id}`)),
    expect.stringContaining('runtime-checks.json: is missing'),
  ])
  const checked = await belfry.cli(['check', '--json'])
  expect(checked.code).toBe(2)
  expect(JSON.parse(checked.stdout)).toMatchObject({ checks: [{ id: robot.check.id }], problems: [problems[1]] })
  const { findings } = JSON.parse((await belfry.cli(['doctor', '--json'])).stdout)
  expect(findings.map(({ cause }: any) => cause).filter((cause: string) => cause.includes('.json:'))).toEqual(problems)
  await expect.poll(hook.heard).toContain('raised file')

  await belfry.writeConfig({ channels: [hook.channel, { id: 'phone', kind: 'ntfy', topc: 'x' }] })
  await expect.poll(async () => (await belfry.status()).problems.join()).toContain('topc')
  for (const [args, code] of [
    [[], 1],
    [['phone'], 1],
    [[hook.channel.id], 0],
  ] as const) {
    const run = await belfry.cli(['channel', 'test', ...args])
    expect([run.code, /phone .*topc.*"topic"/.test(run.stdout)]).toEqual([code, code === 1])
  }
})
