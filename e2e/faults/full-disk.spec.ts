import { startRobot, startWebhook } from '../alerts/rig'
import { CODE_MODE, expect, expectFinalOutcomes, expectOutcomes, reads, sessionsOf } from '../link/support'
import { bash } from '../support/scripts'
import { test } from '../support/test'
import { createGate } from '../support/wait'
import { useSmallDisk } from './small-disk'

test.describe.configure({ timeout: 300_000 })

test('the disk fills under the app and DSH, and is freed', { tag: '@linux' }, async ({ scratch, dsh, httpServer }) => {
  const { belfry, ...disk } = await useSmallDisk(scratch)
  const [robot, hook] = await Promise.all([startRobot(httpServer), startWebhook(httpServer)])
  await scratch.write('workspace/a.txt', 'text')
  await belfry.writeChecks([{ ...robot.check, timeoutMs: 30_000, alert: { raiseAfter: 1, clearAfter: 1 } }])
  await belfry.writeConfig({ channels: [hook.channel], alerts: { ignore: ['finished', 'stuck'] } })
  const problems = async () => (await belfry.api('app.summary')).problems.join('\n')
  const stored = async () => (await belfry.api('history.calls', { limit: 500 })).items.length

  await test.step('a very first start has no room to say where it is, so it names the cause and ends', async () => {
    await disk.fill()
    await expect(disk.serve()).rejects.toThrow(/ended before[^]*no space left/)
    await disk.free()
  })

  let server = await disk.serve()

  const gates = [createGate(), createGate(), createGate()]
  const [afterFill, afterRestart, afterSecondFill] = gates.map((gate) => () => gate.opened)
  // The command ends by itself when its DSH has gone.
  const endless = bash('while echo; do sleep 0.2; done')
  const script = [reads(10), afterFill, reads(60), afterRestart, reads(30), afterSecondFill, reads(70)]
  const [running, doomed] = await Promise.all([dsh.start(script, CODE_MODE), dsh.start([afterSecondFill, endless])])
  await expect.poll(stored).toBe(10)
  await expect.poll(() => sessionsOf(belfry)).toHaveLength(2)

  await test.step('calls are still counted, and the app says that they are not saved', async () => {
    await disk.fill()
    gates[0].open()
    await expectOutcomes(belfry, { ok: 70 })
    await expect.poll(problems).toContain('history.db is full')
  })

  await test.step('the app starts on the full disk, and alerts', async () => {
    await server.stop('SIGKILL')
    await disk.fill()
    server = await disk.serve()
    gates[1].open()
    await expectOutcomes(belfry, { ok: 100 })
    await expect.poll(problems).toContain('history.db is full')
    robot.state.battery = 12
    await expect.poll(hook.heard).toEqual(['raised check'])
    expect((await belfry.cli(['ack'])).stdout).toBe('Acknowledged 1 alert.\n')
  })

  await test.step('with room again, what waited is stored once', async () => {
    await disk.free()
    await expect.poll(stored).toBe(100)
    robot.state.battery = 90
    await expect.poll(hook.heard).toEqual(['raised check', 'resolved check'])
    await expect.poll(problems).not.toContain('history.db')
    await expect.poll(async () => (await belfry.api('history.alerts')).items).toMatchObject([{ kind: 'check' }])
  })

  await test.step('one DSH ends and one is killed while it is full, and nothing is lost', async () => {
    await disk.fill()
    gates[2].open()
    expect(await running.exited).toMatchObject({ code: 0, stdout: 'done\n' })
    await expect.poll(async () => JSON.stringify(await sessionsOf(belfry))).toContain('while echo')
    await doomed.stop('SIGKILL')
    await expectOutcomes(belfry, { ok: 170, cancelled: 1 })
    await expect.poll(() => hook.heard().slice(2)).toEqual(['raised died'])
    await expect.poll(problems).toContain('history.db is full')
    await disk.free()
    await expect.poll(stored).toBe(171)
    await expectFinalOutcomes(belfry, { ok: 170, cancelled: 1 })
  })

  await test.step('after a clean stop, which leaves no log to reuse, the history is read from a full disk', async () => {
    await server.stop()
    await disk.fill()
    await disk.serve()
    expect(await stored()).toBe(171)
    await expectFinalOutcomes(belfry, { ok: 170, cancelled: 1 })
    expect(await belfry.api('activity.totals')).toMatchObject({ droppedEvents: 0 })
    expect((await sessionsOf(belfry)).map(({ status }) => status).sort()).toEqual(['ended', 'lost'])
    await expect.poll(problems).toContain('history.db is full')
    expect(hook.heard()).toEqual(['raised check', 'resolved check', 'raised died'])
  })
})
