import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { CODE_MODE, runCode } from '../link/support'
import type { Belfry } from '../support/belfry'
import { startRobot } from '../support/robot'
import type { Robot } from '../support/robot'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { waitFor } from '../support/wait'
import { startRelay } from './relay'

const DONE = { text: 'done' }
const poll = (read: () => unknown) => expect.poll(read, { intervals: [50] })

function watch(belfry: Belfry, robot: Robot) {
  const arm = async () => (await belfry.api('devices.list'))[0]
  return {
    arm,
    moves: () => waitFor('the arm to move', () => robot.moving),
    /** Stopped, and for this cause. */
    async stops(cause: string) {
      await poll(async () => [(await arm()).state, (await arm()).lastStop?.cause]).toEqual(['idle', cause])
      expect(robot.moving).toBe(false)
    },
    async setBattery(percent: number) {
      robot.battery = percent
      await belfry.api('checks.run', { keys: ['robot'] })
    },
    /** The orders since the last look. On a slow machine a stop is repeated, so each counts once. */
    orders: () => [...new Set(robot.orders.splice(0).map(({ order, via }) => `${order} by ${via}`))],
    attempts: async () => (await belfry.api('history.moments', { types: ['stop-attempt'] })).items.reverse(),
  }
}

test('the web profile: an arm is stopped over ssh', { tag: '@linux' }, async ({ belfry, dsh, scratch, sshd }) => {
  const robot = await startRobot(scratch)
  const relay = await startRelay(scratch, sshd.port)
  await scratch.write('home/.ssh/known_hosts', (await sshd.knownHost()).replace(`:${sshd.port}`, `:${relay.port}`))
  const login = { host: sshd.host, port: relay.port, user: sshd.user, keyFile: sshd.keyPath }
  const arms = robot.interlock({ stop: { kind: 'ssh', ...login, command: [robot.armctl, 'stop'] } })
  const crane = { id: 'crane', pattern: 'lift-crane', unless: 'robot' }
  await belfry.writeConfig({ plugin: { feedforward: [arms, crane] } })
  await belfry.writeChecks([
    robot.check(),
    { id: 'link', kind: 'ssh', ...login, command: 'true', intervalSeconds: 600 },
  ])
  await belfry.serve()
  const { arm, moves, stops, setBattery, orders, attempts } = watch(belfry, robot)
  const web = await dsh.web()
  const [session, other] = [await web.createSession(), await web.createSession()]
  const lastSent = (id: string) =>
    JSON.stringify(
      web.model
        .steps()
        .findLast(({ sessionId }) => sessionId === id)
        ?.messages.slice(-4),
    )
  const shellPid = async () => Number(await readFile(join(scratch.workspace, 'pid'), 'utf8'))
  // A zombie has no environment.
  const isSweeping = async () => (await readFile(`/proc/${await shellPid()}/environ`).catch(() => '')).length > 0
  const say = async (lane: string, steps: any[], to = session) => {
    web.model.add(steps, lane)
    await to.send(`Go @lane:${lane}`)
  }
  await setBattery(80)

  await test.step('a person who drives it is left alone, and an excepted command is not driving', async () => {
    await say('main', [bash('armctl status'), DONE])
    await session.turnEnd()
    robot.moving = true
    await setBattery(8)
    expect(await arm()).toMatchObject({ id: 'arm', needs: ['robot'], hasStop: true, state: 'idle', lastStop: null })
    robot.moving = false
    await setBattery(80)
  })

  await test.step('a failing check stops it, cancels the call, and stops it again; the turn goes on', async () => {
    await say('main', [bash('armctl move 60'), bash('echo carried on'), DONE])
    await moves()
    await setBattery(8)
    expect(await session.turnEnd()).toEqual({ kind: 'completed' })
    await stops('check')
    expect(robot.orders.length).toBeGreaterThanOrEqual(3)
    expect(orders()).toEqual(['move by armctl', 'stop by ssh-armctl'])
    expect(web.model.toolResults().slice(-2)).toEqual([
      expect.stringMatching(/cancelled this call.*interlock "arm".*check "robot".*8/),
      expect.stringContaining('carried on'),
    ])
    const made = await attempts()
    expect([made[0], made.find(({ stopped }) => stopped)]).toMatchObject([
      { device: 'arm', cause: 'check', check: 'robot', attempt: 1, error: null, stopped: false, session: session.id },
      { cause: 'check', error: null },
    ])
    await setBattery(80)
  })

  await test.step("belfry stop stops it, and with it a subagent's call and another session's job", async () => {
    await say('other', [bash('armctl move 60', { run_in_background: true }), DONE], other)
    await other.turnEnd()
    web.model.add([bash('armctl move 61')], 'child')
    await say('main', [{ tool: 'subagent', args: { description: 'Sweep', prompt: 'Sweep @lane:child' } }, DONE])
    await poll(() => robot.orders.length).toBe(2)
    const { code, stdout } = await belfry.cli(['stop', session.id])
    expect([code, stdout]).toEqual([0, expect.stringContaining('arm was stopped.')])
    await stops('agent')
    web.model.add([DONE], 'other')
    await other.prompt('And now?')
    expect(lastSent(other.id)).toMatch(/has stopped the device.*a person stopped an agent.*killed the background job/)
  })

  await test.step('a script that its call left running is ended too, by an app that has restarted since', async () => {
    const sweeper = await web.createSession()
    const sweep = 'trap "" TERM; echo $BASHPID > pid; for i in {1..300}; do armctl start; sleep 0.2; done'
    await say('sweep', [bash(`(${sweep}) > /dev/null 2>&1 &`), DONE], sweeper)
    await sweeper.turnEnd()
    await moves()
    await belfry.restart()
    await poll(async () => (await belfry.api('agents.connections')).length).toBe(1)
    await setBattery(8)
    await stops('check')
    expect([await isSweeping(), (await arm()).lastStop.unseen]).toEqual([false, undefined])
    await setBattery(80)
  })

  await test.step('with no stop action, the call runs on through a failing check, and a stop says so', async () => {
    const lifter = await web.createSession()
    await say('crane', [bash('sleep 60 # lift-crane')], lifter)
    const state = async () => (await belfry.api('devices.list'))[1].state
    await poll(state).toBe('inUse')
    await setBattery(8)
    await setBattery(80)
    const { code, stdout } = await belfry.cli(['stop', lifter.id])
    expect([code, stdout]).toEqual([1, expect.stringContaining('crane was not stopped')])
    expect(await lifter.turnEnd()).toMatchObject({ kind: 'aborted' })
    expect(await belfry.api('app.summary')).toMatchObject({
      overall: 'critical',
      headline: expect.stringMatching(/^crane was not stopped/),
    })
    await poll(() => belfry.api('alerts.acknowledge').then(state)).toBe('inUse')
  })

  await test.step('through a frozen link and a kill of the app, with the interlock shut meanwhile', async () => {
    const driver = await web.createSession()
    orders()
    await say('frozen', [bash('armctl move 60'), DONE], driver)
    await moves()
    relay.freeze()
    await setBattery(8)
    await setBattery(80)
    await driver.turnEnd()
    expect(lastSent(driver.id)).toContain('may still be moving')
    await poll(async () => (await belfry.api('app.status')).alerts).toContainEqual(
      expect.objectContaining({ severity: 'critical', title: 'arm may still be moving' }),
    )

    await belfry.restart('SIGKILL')
    await poll(async () => (await belfry.api('agents.connections')).length).toBe(1)
    await setBattery(80)
    await say('frozen', [bash('armctl start'), DONE], driver)
    await driver.turnEnd()
    expect(lastSent(driver.id)).toContain('stays shut until its device has been stopped')
    expect((await belfry.cli(['status'])).stdout).toMatch(/^arm may still be moving[^]*Devices\s+arm +may still be/)
    expect(robot.moving).toBe(true)

    // The connections that froze stay frozen.
    relay.thaw()
    await stops('check')
    expect(orders()).toEqual(['move by armctl', 'stop by ssh-armctl'])
    await poll(async () => JSON.stringify((await belfry.api('app.status')).alerts)).not.toContain('moving')
  })

  await test.step("DSH's own Stop button, after the call has returned", async () => {
    const thinker = await web.createSession()
    await say('thinking', [bash('armctl start'), { text: 'slow', delayMs: 60_000 }], thinker)
    await poll(() => web.model.steps().filter(({ sessionId }) => sessionId === thinker.id).length).toBe(2)
    await thinker.cancel()
    await stops('agent')
  })

  await test.step('a DSH that only reconnects has not died, and one that is killed has', async () => {
    const last = await web.createSession()
    await say('last', [bash('armctl start'), DONE], last)
    await last.turnEnd()
    await belfry.restart()
    await poll(async () => (await belfry.api('agents.connections')).length).toBe(1)
    await setBattery(80)
    expect([robot.moving, (await arm()).state]).toEqual([true, 'inUse'])
    await web.stop('SIGKILL')
    await stops('died')
  })

  await test.step('a command does not outlive the DSH that was killed under it', async () => {
    const run = await dsh.start([bash('echo $$ > pid; armctl move 60; true')])
    await moves()
    // The shell can move the arm before DSH has had a turn to name it. A death in between gets a warning instead.
    await poll(() => readFile(join(belfry.home, 'devices.json'), 'utf8')).toContain(`"pid":${await shellPid()},`)
    await run.stop('SIGKILL')
    await stops('died')
    expect(await isSweeping()).toBe(false)
  })

  await test.step('after a call that may have left a script out of sight, it says only what it saw', async () => {
    expect((await belfry.cli(['halt', 'arm'])).stdout).toBe('arm was stopped.\n')
    await dsh.run([bash('armctl start; setsid -f true'), DONE])
    const { code, stdout } = await belfry.cli(['halt', 'arm'])
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^The stop action of arm succeeded\. Belfry cannot see/)])
    expect(await belfry.api('app.summary')).toMatchObject({
      headline: expect.stringMatching(/^arm may start moving again/),
    })
  })
})

test('headless: an arm is stopped over MQTT', { tag: '@linux' }, async ({ belfry, dsh, mosquitto, scratch }) => {
  const robot = await startRobot(scratch)
  await robot.obey(mosquitto, 'arm/stop')
  const relay = await startRelay(scratch, mosquitto.port)
  const stop = { kind: 'mqtt', url: `mqtt://127.0.0.1:${relay.port}`, topic: 'arm/stop', payload: 'now' }
  const interlock = robot.interlock({ stop })
  await belfry.writeConfig({ plugin: { feedforward: [interlock] } })
  await belfry.writeChecks([robot.check()])
  const server = await belfry.serve()
  const { arm, moves, stops, setBattery, orders } = watch(belfry, robot)
  await setBattery(80)

  await test.step('a call that times out, and a program that belfry halt cancels', async () => {
    const running = await dsh.start(
      [
        runCode(`await tools.bash({ command: 'arm' + 'ctl move 60', description: 'Move', timeoutMs: 500 })`),
        () => stops('timedOut'),
        runCode(`await tools.bash({ command: 'arm' + 'ctl move 60', description: 'Move' })`),
        DONE,
      ],
      CODE_MODE,
    )
    await poll(() => robot.orders.filter(({ order }) => order === 'move').length).toBe(2)
    expect(await belfry.cli(['halt'])).toMatchObject({ code: 0, stdout: 'arm was stopped.\n' })
    expect((await running.exited).code).toBe(0)
    await stops('halt')
    expect(JSON.stringify(running.model.steps().at(-1)?.messages)).toMatch(/timed out\..*a person asked for it/)
  })

  await test.step('a short call leaves it in use after DSH has ended, and a frozen link delivers no late stop', async () => {
    orders()
    await dsh.run([bash('armctl start'), DONE])
    await poll(async () => (await belfry.api('agents.connections')).length).toBe(0)
    await poll(() => relay.connections()).toBe(1)
    expect([robot.moving, (await arm()).state]).toEqual([true, 'inUse'])
    relay.freeze()
    await setBattery(8)
    expect((await arm()).state).toBe('stopping')
    relay.thaw()
    await stops('check')
    await poll(() => relay.connections()).toBe(0)
    expect(orders()).toEqual(['move by armctl', 'stop by mqtt'])
    // Whoever subscribes now would be given a retained stop before this message.
    await robot.obey(mosquitto, 'arm/#')
    await mosquitto.publish('arm/other', '')
    await poll(() => robot.orders.length).toBe(1)
    await setBattery(80)
  })

  await test.step('a call that began with the app closed is learnt from the spool', async () => {
    const advice = { ...interlock, action: 'advise' }
    await server.stop()
    await belfry.writeConfig({ plugin: { feedforward: [advice] } })
    const running = await dsh.start([bash('armctl move 60'), DONE])
    await moves()
    robot.battery = 8
    await belfry.serve()
    expect((await running.exited).code).toBe(0)
    expect(running.model.toolResults()).toEqual([expect.stringContaining('Belfry cancelled this call')])
    await stops('check')
  })
})

test('belfry halt: a stop that fails, by hand, and with no app', async ({ belfry, scratch, httpServer }) => {
  const secret = 'k7Qz-stop-9f3a'
  let status = 500
  const device = await httpServer((request, reply) => reply.writeHead(status).end(`got ${request.body}`))
  const stop = { kind: 'http', url: device.url, method: 'POST', body: '${env:ARM_KEY}' }
  const marker = join(scratch.dir, 'belt-stopped')
  const command = [process.execPath, '-e', 'require("fs").writeFileSync(process.argv[1], "yes")', marker]
  const rule = (id: string, action: object) => ({ id, pattern: id, unless: 'robot', stop: action })
  await belfry.writeConfig({ plugin: { feedforward: [rule('arm', stop), rule('belt', { kind: 'command', command })] } })
  scratch.env.ARM_KEY = secret
  const server = await belfry.serve()

  const halted = await belfry.cli(['halt'])
  expect(halted.code).toBe(1)
  expect(halted.stdout).toMatch(/arm may still be moving.*500: got \$\{env:ARM_KEY\}.*keeps trying.\nbelt was stopped/)
  expect([device.requests[0]?.body, await readFile(marker, 'utf8')]).toEqual([secret, 'yes'])
  await expect(belfry.api('devices.halt', {}, 'link')).rejects.toThrow('403')
  expect(await belfry.api('devices.tryStop', { stop })).toMatchObject({
    ok: false,
    error: expect.stringContaining('500'),
  })
  await poll(async () => (await belfry.api('app.status')).alerts.length).toBe(1)
  const shown = [await belfry.api('app.status'), await belfry.api('history.moments', { types: ['stop-attempt'] })]
  expect(JSON.stringify(shown)).toContain('got ${env:ARM_KEY}')
  expect(JSON.stringify(shown)).not.toContain(secret)

  expect((await belfry.cli(['halt', 'arm', '--by-hand'])).code).toBe(0)
  expect((await belfry.api('devices.list'))[0].state).toBe('idle')
  await server.stop()
  const read = (name: string) => readFile(join(belfry.home, name), 'utf8')
  expect(await read('belfry.log')).toMatch(/device: arm: attempt 1 by http failed/)
  expect((await Promise.all(['belfry.log', 'devices.json', 'alerts.json'].map(read))).join()).not.toContain(secret)

  status = 204
  expect(await belfry.cli(['halt', 'arm'])).toMatchObject({ code: 0, stdout: 'arm was stopped.\n' })
  expect(await belfry.cli(['halt', 'leg'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no interlock named leg.*arm, belt/),
  })
})
