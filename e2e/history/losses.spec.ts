import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { copyFile, rm, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import { startRobot } from '../alerts/rig'
import type { Belfry } from '../support/belfry'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { connectAsPlugin } from './link-client'

const call = (summary: string) => ({
  type: 'call',
  at: Date.now(),
  call: 1,
  tool: 'bash',
  summary,
  outcome: 'ok',
  bytesIn: 0,
  bytesOut: 0,
})
const summaries = async (belfry: Belfry, search?: string) =>
  (await belfry.api('history.calls', { search })).items.map(({ summary }: any) => summary)

async function store(belfry: Belfry, summary: string) {
  const plugin = await connectAsPlugin(belfry)
  plugin.send(1, [call(summary)])
  await expect.poll(() => plugin.acknowledged).toBe(1)
}

test('kill -9 loses no change of a check’s state, and no result older than five seconds', async ({
  belfry,
  httpServer,
}) => {
  const robot = await startRobot(httpServer)
  await belfry.writeChecks([{ ...robot.check, intervalSeconds: 1 }])
  const latest = async () => (await belfry.api('checks.list'))[0]
  async function storedAfterKill() {
    await belfry.restart('SIGKILL')
    const { checks } = await belfry.api('history.checks', { keys: [robot.check.id], range: { spanMs: 600_000 } })
    return checks[0].recent
  }
  await belfry.serve()
  await expect.poll(async () => (await latest()).state).toBe('ok')
  const { observedAt: first } = await latest()
  await expect.poll(async () => (await latest()).observedAt).toBeGreaterThan(first)
  const { observedAt: plain } = await latest()
  await sleep(5000)
  expect((await storedAfterKill()).filter(({ at }: any) => at === Math.floor(plain))).toHaveLength(1)

  await expect.poll(async () => (await latest()).state).toBe('ok')
  robot.state.battery = 5
  await expect.poll(async () => (await latest()).state).toBe('failing')
  robot.state.battery = 90
  await sleep(500)
  const runs = await storedAfterKill()
  expect(runs.map(({ state }: any) => state)).toContain('failing')
  expect(new Set(runs.map(({ at }: any) => at)).size).toBe(runs.length)
})

test('history.db alone is whole after "belfry quit"', async ({ belfry, scratch }) => {
  await belfry.serve()
  await store(belfry, 'the last call')
  expect((await belfry.cli(['quit'])).code).toBe(0)
  await copyFile(join(belfry.home, 'history.db'), join(scratch.dir, 'copy.db'))
  const copy = new DatabaseSync(join(scratch.dir, 'copy.db'))
  expect(copy.prepare('SELECT summary FROM calls').all()).toMatchObject([{ summary: 'the last call' }])
  copy.close()
})

for (const [how, lose] of Object.entries({ deleted: rm, emptied: truncate })) {
  test(`a history that is ${how} is reported, and saving goes on`, { tag: '@linux' }, async ({ belfry }) => {
    const file = join(belfry.home, 'history.db')
    const reported = async () =>
      (await belfry.status()).problems.some((problem) => problem.includes(`${file} was deleted`))
    await belfry.serve()
    await store(belfry, 'before')
    expect(await reported()).toBe(false)
    await lose(file)
    await store(belfry, 'after')
    expect(await reported()).toBe(true)

    const server = await belfry.restart('SIGKILL')
    expect([await summaries(belfry), await reported()]).toEqual([['after'], false])
    await server.stop('SIGKILL')
    await lose(file)
    await belfry.serve()
    expect([await summaries(belfry), await reported()]).toEqual([[], true])
  })
}

test('a deleted hub.json is written again as it was', async ({ belfry }) => {
  await belfry.serve()
  const hub = await belfry.hub()
  await rm(join(belfry.home, 'hub.json'))
  await expect.poll(() => existsSync(join(belfry.home, 'hub.json'))).toBe(true)
  expect([await belfry.hub(), (await belfry.status()).problems]).toEqual([hub, []])
})

test('a flood with the link token stays within its quota, and hides no real plugin', async ({ belfry, dsh }) => {
  await belfry.writeConfig({ history: { maxMegabytes: 16 } })
  await belfry.serve()
  await dsh.run([bash('echo real')])
  const flood = await connectAsPlugin(belfry, undefined, { spool: false })
  const made = () => call(randomBytes(600).toString('hex'))
  for (let batch = 0; batch < 20; batch++) flood.send(batch * 1000 + 1, Array.from({ length: 1000 }, made))
  await expect.poll(() => flood.acknowledged).toBe(20_000)

  const onFullDisk = await connectAsPlugin(belfry, undefined, { spool: false })
  onFullDisk.send(1, [
    { type: 'session', at: Date.now(), session: 'live', cwd: '/w', subagent: false, checksFile: 'c' },
  ])
  await expect.poll(async () => (await belfry.status()).sessions.map(({ id }) => id)).toContain('live')
  expect((await belfry.status()).problems).toEqual([expect.stringContaining('quota')])
  await belfry.restart()
  expect((await belfry.api('history.info')).bytes).toBeLessThan(2 ** 20)
  expect(await summaries(belfry, 'echo')).toEqual(['echo real'])
})
