import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { spoolsOf } from '../link/support'
import type { Belfry } from '../support/belfry'
import { createClock } from '../support/clock'
import type { Scratch } from '../support/scratch'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { readPast, startSurroundings } from './surroundings'

// make-fixture.ts had the release write these files, and says what happened in them.
const FIXTURE = fileURLToPath(new URL('fixtures/a7e6604', import.meta.url))
const { closedAt, past } = JSON.parse(readFileSync(join(FIXTURE, 'answers.json'), 'utf8'))
const [camera, died, error, battery] = past.alerts

/** Puts the home in place. Trust is given to a folder by its path, so that alone is changed. */
function moveIn({ workspace }: Scratch, { home }: Belfry) {
  cpSync(join(FIXTURE, 'home'), home, { recursive: true })
  cpSync(join(FIXTURE, 'rover'), workspace, { recursive: true })
  const trust = join(home, 'trust.json')
  writeFileSync(trust, readFileSync(trust, 'utf8').replaceAll('/home/user/rover', workspace))
}

test('a home that the last release wrote opens whole', { tag: '@linux' }, async ({ scratch, belfry }) => {
  moveIn(scratch, belfry)
  const [{ robot, hook, slack }, clock] = await Promise.all([startSurroundings(scratch), createClock(scratch)])
  clock.jump(closedAt + 60_000 - Date.now())
  Object.assign(scratch.env, clock.env)
  robot.state.battery = 12
  await belfry.serve()

  const chat = () => slack.requests.map(({ body }) => body)
  const told = (word: string) => chat().filter((text) => text.includes(word)).length
  /** Until the robot has been read twice more, and neither channel is owed anything. */
  async function settle() {
    const runs = robot.requests.length
    await expect.poll(() => robot.requests.length).toBeGreaterThan(runs + 1)
    await expect
      .poll(async () => (await belfry.api('alerts.delivery')).channels)
      .toMatchObject([{ queued: 0 }, { queued: 0 }])
  }

  await test.step('the history is there, with the run that ended while the app was closed', async () => {
    await expect.poll(() => spoolsOf(belfry)).toEqual([])
    const now = await readPast(belfry, closedAt)
    // The release left the call of this session's subagent out of its counts.
    const expected = structuredClone(past)
    expected.sessions.find(({ cwd }: any) => cwd === '/home/user/rover').outcomes.ok++
    expect(now).toMatchObject(expected)
    expect(now.totals.outcomes).toEqual({ ok: 3, failed: 2, blocked: 1, cancelled: 1, timedOut: 0 })
    expect(now.calls.filter(({ summary }: any) => summary === 'echo while closed')).toHaveLength(1)
    const parent = now.sessions.find(({ cwd }: any) => cwd === '/home/user/rover').id
    expect((await belfry.api('history.sessions', { parent })).items).toMatchObject([{ outcomes: { ok: 1 } }])
  })

  await test.step('the workspace is still trusted', async () => {
    const wheels = async () => (await belfry.status()).checks.find(({ id }) => id === 'wheels')
    await expect.poll(wheels).toMatchObject({ state: 'ok' })
  })

  await test.step('the alerts are open as they were, and only what was owed is sent', async () => {
    for (const restart of [false, true]) {
      if (restart) await belfry.restart()
      await settle()
      const byId = (alerts: any[]) => alerts.toSorted((a, b) => a.id.localeCompare(b.id))
      // They are worded anew from their facts.
      const facts = [camera, died, error, battery].map(({ title: _title, lines: _lines, ...rest }) => rest)
      expect(byId(await belfry.api('alerts.open'))).toMatchObject(byId(facts))
      expect(hook.heard()).toEqual([])
      // A message about an agent may list failing checks too, so each is known by what only it says.
      expect([told('exit code 2'), told('sleep 20'), told('key expired'), chat().length]).toEqual([1, 1, 0, 2])
    }
    expect([battery.acknowledgedAt, error.snoozedUntil]).not.toContain(null)
  })

  await test.step('both channels hear the end of an alert that the release told them of', async () => {
    robot.state.battery = 90
    await expect.poll(hook.bodies).toMatchObject([{ event: 'resolved', alert: { id: battery.id } }])
    await expect.poll(() => chat().slice(2)).toEqual([expect.stringContaining('robot')])
  })

  expect((await belfry.status()).problems).toEqual([])
  expect(readdirSync(belfry.home).filter((name) => /corrupt|unreadable/.test(name))).toEqual([])
})

test('the rules that the last release kept hold while the file is broken', async ({ scratch, belfry, dsh }) => {
  moveIn(scratch, belfry)
  const stateLog = () => readFileSync(join(belfry.home, 'state_log.ndjson'), 'utf8')
  const before = stateLog()
  await belfry.writeConfig('{"plugin": {"feedforward": [')
  await dsh.run([bash('echo flash > flashed'), bash('echo fine > allowed')])
  expect(['flashed', 'allowed'].map((name) => existsSync(join(scratch.workspace, name)))).toEqual([false, true])
  expect(stateLog().slice(0, before.length)).toBe(before)
})
