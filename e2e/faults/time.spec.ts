import { existsSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { startRobot, startWebhook } from '../alerts/rig'
import { pushesIn } from '../context/messages'
import { expect, expectFinalOutcomes, expectOutcomes, sessionsOf } from '../link/support'
import { createClock } from '../support/clock'
import { bash } from '../support/scripts'
import { test } from '../support/test'

test.describe.configure({ timeout: 300_000 })

const HOUR = 3_600_000

const untilFile = (name: string) => bash(`until [ -e ${name} ]; do sleep 0.05; done`, { timeoutMs: 200_000 })

const cutInHalf = (file: string) => truncateSync(file, Math.floor(statSync(file).size / 2))

test(
  'a clock set back, a sleep and a power cut, under a check, an alert and a call in flight',
  { tag: '@linux' },
  async ({ scratch, belfry, dsh, httpServer }) => {
    const [clock, robot, hook] = await Promise.all([
      createClock(scratch),
      startRobot(httpServer),
      startWebhook(httpServer),
    ])
    const mark = join(scratch.home, 'workspace-check-ran')
    await belfry.writeChecks([{ ...robot.check, timeoutMs: 30_000, alert: { raiseAfter: 1, clearAfter: 1 } }])
    await belfry.writeConfig({ channels: [hook.channel], alerts: { ignore: ['finished'] } })
    await scratch.write('workspace/runtime-checks.json', [{ id: 'ours', kind: 'command', command: ['touch', mark] }])
    robot.state.battery = 12
    const [server, web] = await Promise.all([
      belfry.serve({ env: clock.env }),
      dsh.web([untilFile('first'), untilFile('second'), { text: 'done' }], { env: clock.env }),
      belfry.cli(['trust', scratch.workspace]),
    ])
    const session = await web.createSession()
    const check = async (id: string) => (await belfry.api('app.status')).checks.find((one: any) => one.id === id)
    const inFlight = (name: string) =>
      expect.poll(async () => (await sessionsOf(belfry))[0]?.inFlight[0]?.summary).toContain(name)
    async function checkedAgain() {
      const from = clock.now()
      const isNew = (at: number) => at > from && at <= clock.now()
      await expect.poll(async () => isNew((await check('robot')).observedAt), { intervals: [100] }).toBe(true)
    }
    await expect.poll(hook.heard).toEqual(['raised check'])
    await session.send()

    await test.step('five hours back: the alert ends, a new one is raised, and the model is told', async () => {
      await inFlight('first')
      clock.jump(-5 * HOUR)
      await checkedAgain()
      robot.state.battery = 90
      await expect.poll(hook.heard).toEqual(['raised check', 'resolved check'])
      const { raisedAt, resolvedAt } = hook.bodies()[1].alert
      expect(resolvedAt).toBeGreaterThanOrEqual(raisedAt)
      await checkedAgain()
      await scratch.write('workspace/first', '')
      await inFlight('second')
      expect(pushesIn(web.model.steps()[1]).at(-1)).toContain('Check robot: ok')
      robot.state.battery = 12
      await expect.poll(hook.heard).toEqual(['raised check', 'resolved check', 'raised check'])
    })

    await test.step('eight hours asleep: no storm, no burst of runs, no long latency, and a gap', async () => {
      for (const { child } of [server, web]) child.kill('SIGSTOP')
      clock.jump(8 * HOUR)
      const [runsBefore, wokeAt] = [robot.requests.length, Date.now()]
      for (const { child } of [server, web]) child.kill('SIGCONT')
      await checkedAgain()
      await checkedAgain()
      expect(robot.requests.length - runsBefore).toBeLessThan((Date.now() - wokeAt) / 1000 + 3)
      await scratch.write('workspace/second', '')
      expect(await session.turnEnd()).toEqual({ kind: 'completed' })
      await expectOutcomes(belfry, { ok: 2 })

      const { items } = await belfry.api('history.calls')
      expect(items.map(({ latencyMs }: any) => latencyMs > 0 && latencyMs < HOUR)).toEqual([true, true])
      const { gaps } = await belfry.api('history.timeline', { range: { spanMs: HOUR } })
      expect(gaps).toHaveLength(1)
      expect(gaps[0].to - gaps[0].from).toBeGreaterThan(0.9 * HOUR)
      expect(hook.bodies().slice(3)).toEqual([])
      expect((await belfry.api('alerts.open')).map(({ kind }: any) => kind)).toEqual(['check'])
    })

    await test.step('files cut short are named, trust nothing, and stop nothing', async () => {
      // DSH's exit does not wait for a slow disk. With two results saved, one is whole whichever line is torn.
      const stateLog = join(belfry.home, 'state_log.ndjson')
      const logged = () => readFileSync(stateLog, 'utf8')
      await expect.poll(() => logged().match(/"event":"result"/g)).toHaveLength(2)
      await Promise.all([web.stop(), server.stop()])
      truncateSync(stateLog, statSync(stateLog).size - 10)
      const tornLine = logged().split('\n').at(-1)
      for (const name of ['alerts.json', 'trust.json']) cutInHalf(join(belfry.home, name))
      rmSync(mark)

      const [, again] = await Promise.all([
        belfry.serve({ env: clock.env }),
        dsh.web([bash('echo back')], { env: clock.env }),
      ])
      expect(await (await again.createSession({ sessionId: session.id })).prompt()).toEqual({ kind: 'completed' })
      await expect.poll(() => check('ours')).toMatchObject({ state: 'unknown', cause: 'untrusted' })
      expect(existsSync(mark)).toBe(false)
      expect((await belfry.status()).problems.sort()).toEqual([
        expect.stringContaining('trust.json'),
        expect.stringContaining('alerts.json.unreadable'),
      ])

      await expect(() => {
        const lines = logged().trimEnd().split('\n')
        const after = lines.slice(lines.indexOf(tornLine!) + 1).map((line) => JSON.parse(line))
        expect(after.filter(({ event }) => event === 'boot-recover' || event === 'result')).toMatchObject([
          { event: 'boot-recover', sid: session.id },
          { event: 'result', sid: session.id },
        ])
      }).toPass({ timeout: 20_000 })

      // The alert that was in the lost file does not stay open in the history beside its successor.
      const openChecks = async (list: Promise<any>) =>
        (await list).filter(({ kind, resolvedAt }: any) => kind === 'check' && resolvedAt === null)
      await expect.poll(() => openChecks(belfry.api('alerts.open'))).toHaveLength(1)
      await again.stop()
      await expectFinalOutcomes(belfry, { ok: 3 })
      expect(await openChecks(belfry.api('history.alerts').then(({ items }) => items))).toHaveLength(1)
    })
  },
)
