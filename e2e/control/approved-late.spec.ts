import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { escalated, ESCALATION, openRequest } from '../requests/support'
import { startRobot } from '../support/robot'
import { expect, test } from '../support/test'

test(
  'a call is judged again once its wider sandbox is approved',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const robot = await startRobot(scratch)
    const interlock = robot.interlock({ stop: undefined })
    const save = (...feedforward: object[]) => belfry.writeConfig({ plugin: { feedforward } })
    await belfry.writeChecks([robot.check()])
    await save(interlock)
    await belfry.serve()
    const web = await dsh.web()
    const session = await web.createSession()

    async function setBattery(percent: number) {
      robot.battery = percent
      await expect.poll(async () => (await belfry.status()).checks[0].state).toBe(percent < 20 ? 'failing' : 'ok')
    }
    async function allowAfter(meanwhile: () => Promise<unknown>, step = escalated('armctl start'), where = 'Belfry') {
      web.model.add([step, { text: 'done' }])
      await session.send()
      await openRequest(belfry)
      const inDsh = await session.approval()
      await meanwhile()
      await (where === 'DSH' ? inDsh.allow() : belfry.cli(['allow']))
      await session.turnEnd()
      return web.model.toolResults().at(-1)
    }

    for (const where of ['Belfry', 'DSH']) {
      await setBattery(80)
      const refusal = await allowAfter(() => setBattery(5), undefined, where)
      expect(refusal).toMatch(/Not run.*interlock "arm".*battery=5.*status_check/)
    }
    await expect
      .poll(async () => (await belfry.status()).activity.outcomes)
      .toMatchObject({ blocked: 2, cancelled: 0, failed: 0 })

    await setBattery(80)
    await save({ ...interlock, action: 'ask' })
    expect(await allowAfter(() => setBattery(5))).toContain('rule "arm" began to apply')

    await setBattery(80)
    await save()
    expect(await allowAfter(() => save(interlock))).toContain('rule "arm" began to apply')
    expect(robot.orders).toEqual([])

    const file = join(scratch.home, 'notes.txt')
    const write = { tool: 'write', args: { file_path: file, content: 'x', ...ESCALATION } }
    const noNotes = { id: 'notes', pattern: 'notes\\.txt', action: 'deny' }
    expect(await allowAfter(() => save(interlock, noNotes), write)).toMatch(/Not run.*"notes"/)
    expect(existsSync(file)).toBe(false)

    await allowAfter(() => setBattery(5).then(() => setBattery(80)))
    expect(robot.moving).toBe(true)
  },
)
