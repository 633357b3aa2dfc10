import { expect, LINUX, poll, sessionOf, sessionsOf } from '../link/support'
import type { Model } from '../support/model'
import { startRobot } from '../support/robot'
import { bash } from '../support/scripts'
import { test } from '../support/test'

const wait = (waitMinutes: unknown) => ({ tool: 'status_check', args: { waitMinutes } })
const lastRequest = (model: Model) => JSON.stringify(model.steps().at(-1)!.messages)

test(
  'a headless agent waits for its robot through a restart of the app',
  LINUX,
  async ({ scratch, dsh, belfry, httpServer }) => {
    const [robot, phone] = [await startRobot(scratch), await httpServer(() => ({}))]
    robot.battery = 5
    const channels = [{ id: 'phone', kind: 'webhook', url: phone.url }]
    await belfry.writeConfig({ channels, plugin: { feedforward: [robot.interlock({ resume: true })] } })
    await belfry.writeChecks([robot.check(), { id: 'unrelated', kind: 'file', path: 'no-such-file' }])
    await belfry.serve()
    await poll(async () => (await belfry.api('app.status')).checks.map(({ state }) => state)).toEqual([
      'failing',
      'failing',
    ])

    const { model, exited } = await dsh.start([bash('armctl move 0'), wait('60'), bash('armctl move 0')])
    const isWaiting = () =>
      poll(() => sessionsOf(belfry)).toMatchObject([{ status: 'waitingForCheck', waitingFor: { checks: ['robot'] } }])
    await isWaiting()
    expect((await belfry.cli(['status'])).stdout).toContain('Waiting for robot')
    await poll(() => phone.requests.map(({ body }) => JSON.parse(body).alert.title).join()).toMatch(/robot.*(fail|low)/)
    await belfry.restart('SIGKILL')
    await isWaiting()
    expect(model.steps()).toHaveLength(2)
    robot.battery = 80

    expect((await exited).code).toBe(0)
    expect(robot.orders.map(({ order }) => order)).toEqual(['move', 'stop'])
    const [refusal, waited] = model.toolResults()
    expect(lastRequest(model)).toMatch(/Full report.*Interlock arm guards .*needs ok from robot\. Always allowed/)
    expect(refusal).toMatch(/Not run.*battery=5.*Always allowed: "armctl stop".*waitMinutes, such as 60\. Do not/)
    expect(waited).toMatch(/\nNow ok, after \w+: robot\.\n/)
    const own = model
      .steps()[0]!
      .tools.filter(({ function: { name } }) => /^(cybernetics_|runtime_env|status_)/.test(name))
    expect([own.length, Buffer.byteLength(JSON.stringify(own)) <= 1500]).toEqual([6, true])
    const moments = async () => (await belfry.api('history.moments', { types: ['check-wait-end'] })).items
    await poll(moments).toMatchObject([{ checks: ['robot'], ending: 'ok' }])
  },
)

test('a web session is woken on recovery, and a person can end each wait', LINUX, async ({ scratch, dsh, belfry }) => {
  const robot = await startRobot(scratch)
  await belfry.writeConfig({ plugin: { feedforward: [robot.interlock({ resume: true })] } })
  await belfry.writeChecks([robot.check()])
  await belfry.serve()
  const web = await dsh.web()
  const session = await web.createSession()
  const shows = (view: object) => poll(() => sessionOf(belfry, session.id)).toMatchObject(view)
  async function charge(battery: number) {
    robot.battery = battery
    await belfry.api('checks.run', { keys: ['robot'] })
  }

  await test.step('a move that the battery cut short is taken up again', async () => {
    await charge(80)
    web.model.add([bash('armctl move 100'), { text: 'The battery is low' }, bash('armctl move 0'), { text: 'done' }])
    await session.send()
    await poll(() => robot.moving).toBe(true)
    await charge(5)
    await session.turnEnd()
    await shows({ status: 'idle', ending: 'waiting', waitingFor: { checks: ['robot'], until: null } })
    await charge(80)
    expect(await session.turnEnd()).toEqual({ kind: 'completed' })
    expect(lastRequest(web.model)).toMatch(/which refused a call, is open again/)
    expect(robot.orders.filter(({ order }) => order === 'move')).toHaveLength(2)
    await shows({ status: 'idle', waitingFor: null })
  })

  await test.step('but not after a stop', async () => {
    await charge(5)
    web.model.add([bash('armctl move 0'), { text: 'The battery is low' }])
    await session.prompt()
    expect(web.model.toolResults().at(-1)).toContain('you are woken')
    await shows({ waitingFor: { until: null } })
    await belfry.api('agents.command', { action: 'stop', session: session.id })
    await shows({ stopped: true, waitingFor: null })
    await charge(80)
    await charge(5)
  })

  await test.step('a message through Belfry lifts the stop, and ends a wait', async () => {
    const requests = web.model.steps().length
    web.model.add([wait(60), wait(60)])
    await belfry.api('agents.tell', { session: session.id, text: 'Wait for the robot' })
    await shows({ status: 'waitingForCheck' })
    expect(web.model.steps()).toHaveLength(requests + 1)
    await belfry.api('agents.tell', { session: session.id, text: 'I have plugged it in' })
    await poll(() => lastRequest(web.model)).toMatch(/Still NOT ready.*I have plugged it in/)
    expect(lastRequest(web.model).match(/is open again/g)).toHaveLength(1)
  })

  await test.step('so does a cancel in DSH', async () => {
    await shows({ status: 'waitingForCheck' })
    await session.cancel()
    expect((await session.turnEnd()).kind).toBe('aborted')
    await shows({ status: 'idle', waitingFor: null, inFlight: [], outcomes: { failed: 0 } })
  })
})
