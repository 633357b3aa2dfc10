import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { escalated, ESCALATION, openRequest } from '../requests/support'
import { startRobot, type Robot } from '../support/robot'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'

async function setUp({ belfry, dsh }, robot: Robot, ...rules: object[]) {
  const save = (...feedforward: object[]) => belfry.writeConfig({ plugin: { feedforward } })
  await belfry.writeChecks([robot.check()])
  await save(...rules)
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
  return { allowAfter, save, setBattery, session, web }
}

test(
  'a call is judged again once its wider sandbox is approved',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const robot = await startRobot(scratch)
    const interlock = robot.interlock({ stop: undefined })
    const { allowAfter, save, setBattery } = await setUp({ belfry, dsh }, robot, interlock)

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

test(
  'a call drives nothing while it waits, and its script is read again',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch }) => {
    const robot = await startRobot(scratch)
    const interlock = robot.interlock({ pattern: undefined, programs: ['armctl'] })
    const noReboot = { id: 'no-reboot', programs: ['reboot'], action: 'deny' }
    const { allowAfter, save, setBattery, session, web } = await setUp({ belfry, dsh }, robot, interlock, noReboot)
    const device = async () => (await belfry.status()).devices![0]!.state
    const script = (text: string) => scratch.write(join(scratch.workspace, 'job.sh'), text)

    expect(await allowAfter(() => setBattery(5))).toMatch(/Not run.*battery=5/)
    expect([robot.orders, await device()]).toEqual([[], 'idle'])

    await script('echo harmless')
    expect(await allowAfter(() => script('armctl start'), escalated('bash job.sh'))).toMatch(/Not run.*battery=5/)
    await script('echo harmless')
    const graceful = () => save({ ...interlock, graceSeconds: 2 }, noReboot)
    expect(await allowAfter(graceful, escalated('bash job.sh'))).toContain('harmless')

    await save(interlock, { id: 'jobs', pattern: 'job\\.sh', action: 'ask' })
    expect(await allowAfter(() => script('armctl start'), bash('bash job.sh'))).toMatch(/Not run.*battery=5/)
    await save(interlock)
    await setBattery(80)
    await script('echo harmless')
    expect(await allowAfter(() => script('armctl start'), escalated('bash job.sh'))).toContain('began to apply')

    web.model.add([escalated('armctl start'), { text: 'done' }])
    await session.send()
    await (await session.approval()).reject()
    await session.turnEnd()
    expect([robot.orders, await device()]).toEqual([[], 'idle'])

    expect(await allowAfter(() => belfry.cli(['halt', 'arm']))).toMatch(/did not run|Not run/)
    expect(robot.orders.map(({ order }) => order)).not.toContain('move')

    web.model.add([escalated('armctl move 40'), { text: 'done' }])
    await session.send()
    await (await session.approval()).allow()
    await expect.poll(() => robot.moving).toBe(true)
    robot.battery = 5
    await session.turnEnd()
    expect(robot.moving).toBe(false)
  },
)
