import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash } from '../support/scripts'
import { test } from '../support/test'
import { expect, expectFinalOutcomes, LINUX, meddler, poll, spooledEvents } from './support'

test('a hook that throws is counted and logged, and stops nothing', LINUX, async ({ belfry, dsh }) => {
  await belfry.writeConfig({ plugin: { feedforward: [{ id: 'no-reboot', pattern: 'reboot', action: 'deny' }] } })
  const script = [bash('echo one'), bash('echo reboot'), bash('echo three'), { text: 'done' }]
  const errors = () => belfry.api('app.errors', {}, 'link')
  async function runBroken() {
    const run = await dsh.run(script, { patch: meddler({ throws: true }) })
    expect(run).toMatchObject({ code: 0, stdout: 'done\n', stderr: '' })
    expect(run.model.toolResults()).toEqual(['one', 'no-reboot', 'three'].map((text) => expect.stringContaining(text)))
  }

  const total = await test.step('with the app closed, the spool carries them', async () => {
    await runBroken()
    const caught = spooledEvents(belfry).filter(({ type }) => type === 'caught')
    expect(caught.filter(({ where }) => where === 'the agent/error hook')).toMatchObject([
      { count: 1, error: expect.stringContaining('TypeError: the message is broken, password=***') },
      { count: 2 },
    ])
    expect(JSON.stringify(caught)).not.toContain('hunter2')
    return caught.reduce((sum, { count }) => sum + count, 0)
  })

  await test.step('the log has each once, and doctor has the count', async () => {
    await belfry.serve()
    expect((await belfry.cli(['doctor'])).stdout).toContain(`The plugin has reported ${total} unexpected errors`)
    const file = join(belfry.home, 'belfry.log')
    const log = () => (existsSync(file) ? readFileSync(file, 'utf8') : '')
    await poll(log).toMatch(/plugin error: Error in the agent\/error hook at .*: 2 more/)
    expect(log().match(/the (message|folder) is broken/g)).toEqual(['the folder is broken', 'the message is broken'])
  })

  await test.step('a sound run adds none, and another broken one is heard with the app open', async () => {
    await dsh.run(script)
    await expectFinalOutcomes(belfry, { ok: 4, blocked: 2 })
    expect(await errors()).toEqual({ app: 0, plugin: total })
    await runBroken()
    await expectFinalOutcomes(belfry, { ok: 6, blocked: 3 })
    expect((await errors()).plugin).toBeGreaterThan(total + 3)
  })
})
