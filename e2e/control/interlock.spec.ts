import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

const INTERVAL_MS = 1000
const TIMEOUT_MS = 1000

test(
  'an interlock follows its check, and fails closed',
  { tag: '@linux' },
  async ({ belfry, dsh, httpServer, scratch }) => {
    let battery = 80
    const robot = await httpServer(() => ({ battery }))
    await belfry.writeChecks([
      {
        id: 'robot',
        kind: 'http',
        url: robot.url,
        intervalSeconds: INTERVAL_MS / 1000,
        timeoutMs: TIMEOUT_MS,
        expect: { battery: { min: 20 } },
      },
    ])
    await scratch.write(join(scratch.workspace, 'runtime-checks.json'), [{ id: 'robot', kind: 'file', path: '.' }])
    const interlock = { id: 'motion', pattern: 'touch move-', unless: 'robot', except: 'move-stop$' }
    await belfry.writeConfig({ plugin: { feedforward: [interlock] } })
    const server = await belfry.serve()

    const states = async () =>
      (await belfry.status()).checks.filter(({ id }) => id === 'robot').map(({ state }) => state)
    const moved = (name: string) => existsSync(join(scratch.workspace, `move-${name}`))
    const web = await dsh.web()
    const session = await web.createSession()
    async function attempt(command: string) {
      web.model.add([bash(command), { text: 'done' }])
      await session.prompt()
      return web.model.toolResults().at(-1)
    }
    const movesAgain = (name: string) =>
      expect.poll(() => attempt(`touch move-${name}`).then(() => moved(name))).toBe(true)

    await movesAgain('ok')

    await test.step("a failing check refuses with its reading, whatever the workspace's check of that id says", async () => {
      await belfry.cli(['trust', scratch.workspace])
      battery = 5
      await expect.poll(async () => (await states()).sort()).toEqual(['failing', 'ok'])
      await expect.poll(() => attempt('touch move-probe')).toMatch(/interlock "motion".*failing.*battery=5/)
      await attempt('touch move-low')
      await attempt('touch move-chained; touch move-stop')
      expect([moved('low'), moved('chained'), moved('stop')]).toEqual([false, false, false])
      await attempt('touch move-stop')
      expect(moved('stop')).toBe(true)
      expect(await attempt('touch move-stop && echo "touch move-stop has run"')).toContain('has run')
    })

    await test.step('an app frozen on ok counts only until the reading is old', async () => {
      battery = 80
      await movesAgain('recovered')
      process.kill(server.pid, 'SIGSTOP')
      try {
        await sleep(2 * INTERVAL_MS + TIMEOUT_MS)
        expect(await attempt('touch move-frozen')).toMatch(/s old|not running/)
      } finally {
        process.kill(server.pid, 'SIGCONT')
      }
      expect(moved('frozen')).toBe(false)
    })

    await test.step('a new DSH with a broken config and no app keeps the last good rules', async () => {
      await server.stop()
      await belfry.writeConfig('{ "plugin": { "feedforward": [')
      const run = await dsh.run([bash('touch move-broken')])
      expect(run.model.toolResults()).toEqual([expect.stringContaining('the Belfry app is not running')])
      expect(run.stderr).toMatch(/stay in force.*motion/)
      expect([run.code, moved('broken')]).toEqual([0, false])
    })
  },
)

test('an interlock holds from the first call after its save', { tag: '@linux' }, async ({ belfry, dsh }) => {
  const names = ['one', 'two', 'three']
  const save = (id: string) => async () => {
    await belfry.writeConfig({ plugin: { feedforward: [{ id, programs: [id], unless: 'robot' }] } })
  }
  const run = await dsh.run(names.flatMap((name) => [save(name), bash(`${name} move`)]))
  expect(run.model.toolResults()).toEqual(names.map((name) => expect.stringContaining(`interlock "${name}"`)))
})
