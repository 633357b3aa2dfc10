import { randomBytes } from 'node:crypto'
import { DAY, MINUTE } from '#shared/time'
import { expect, test } from 'vitest'
import { call, instanceInfo, openRig, session, setClock, temporaryHome, times } from './testing/rig'

const QUOTA = (16 * 2 ** 20) / 25
const noSpool = { exists: () => false, async *read() {} }

async function open(home = temporaryHome({ history: { maxMegabytes: 16, keepDays: 1 } })) {
  const rig = await openRig(home)
  return {
    ...rig,
    pose: (id, events, first = 1) => rig.activity.journal.take(instanceInfo(id), { first, events }, noSpool),
    bytes: async () => (await rig.ask('history.info', {})).bytes,
  }
}

test.each([
  ['long calls', () => call({ summary: '长'.repeat(400) })],
  [
    'calls in as many seconds',
    (index) => call({ at: Date.now() - Math.floor(Math.random() * 1e7), tool: `t${index}` }),
  ],
  ['sessions', (index) => session(randomBytes(8).toString('hex'), { cwd: `${index}`.repeat(2000) })],
])(
  '%s from many instances share one quota, which a restart does not renew',
  async (_name, make) => {
    let rig = await open()
    const before = await rig.bytes()
    for (let round = 0; round < 60; round++) {
      await rig.pose(`posing-${round}`, times(100, make))
      await rig.end(`posing-${round}`, Date.now())
      if (round % 20 === 19) rig = await rig.close().then(() => open(rig.home))
    }
    const added = (await rig.bytes()) - before
    expect(added).toBeGreaterThan(QUOTA / 2)
    expect(added).toBeLessThan(QUOTA * 1.1)
  },
  60_000,
)

test('made-up sessions and instances crowd out no real one', async () => {
  const { send, pose, activity, history } = await open()
  await send([session('real')])
  for (let index = 0; index < 210; index++)
    await pose(
      `posing-${index}`,
      times(25, (n) => session(`${index} ${n}`)),
    )
  expect(activity.sessions()).toHaveLength(61)
  expect(activity.sessions().map(({ id }) => id)).toContain('real')
  expect(activity.openInstances().map(({ id }) => id)).toContain('dsh')
  expect(history.problems()).toEqual([expect.stringContaining('quota')])
}, 60_000)

test('past its quota a session still ends in the history, and room comes back with age', async () => {
  setClock('2026-11-04T12:00:00Z')
  const { pose, ask, history } = await open()
  const big = (count) => times(count, () => call({ session: 's', summary: 'x'.repeat(900) }))
  await pose('a', [session('s'), ...big(400)])
  await pose('a', [...big(400), { type: 'session-end', at: Date.now(), session: 's' }], 402)
  expect((await history.storage.ask('recall', { ids: ['s'] }))[0].record).toMatchObject({
    closed: 'ended',
    outcomes: { ok: 400 },
  })
  setClock(Date.now() + 4 * DAY)
  await pose('b', big(400))
  expect((await ask('activity.board', { range: { spanMs: MINUTE } })).calls).toBe(400)
})
