import { appendFileSync, existsSync, readFileSync, rmSync, truncateSync } from 'node:fs'
import fc from 'fast-check'
import { expect, it, onTestFinished, vi } from 'vitest'
import { END_LINE } from '#shared/node/spool'
import { birthOf } from '#shared/node/spool-owner'
import { PROTOCOL_VERSION } from '#shared/version'
import { fillDisk } from '../../activity/testing/rig'
import { createRig, eventually, lineOf, newPlugin, NO_SUCH_PID, turn } from './testing/rig'

it('stores a dead instance’s spool, with torn lines counted, then declares it gone', async () => {
  const { writeSpool, startLink, store, log } = await createRig()
  const plugin = newPlugin(NO_SUCH_PID)
  const torn = (line) => line.slice(0, 60)
  const lines = [
    torn(lineOf(1, 2)),
    lineOf(3),
    torn(lineOf(4)),
    lineOf(4),
    '\0\0',
    '['.repeat(5e6),
    lineOf(5),
    torn(lineOf(6, 3)),
  ]
  const file = writeSpool(plugin, lines)
  await startLink().drained
  expect([store.numbers(), existsSync(file)]).toEqual([[-2, 3, 4, 5, -3], false])
  expect(await store.stored(plugin)).toMatchObject({ through: 8, gone: true })
  expect(log.lines).toContainEqual(expect.stringContaining('dropped 3 events'))
})

it('stores every whole line of a spool that is cut anywhere', async () => {
  const { writeSpool, startLink, store } = await createRig()
  const property = fc.asyncProperty(fc.nat(700), async (size) => {
    const before = store.numbers().length
    const lines = [1, 2, 3, 4, 5].map((first) => lineOf(first))
    const file = writeSpool(newPlugin(NO_SUCH_PID), lines)
    truncateSync(file, size)
    const text = readFileSync(file, 'utf8')
    const link = startLink()
    await link.drained
    await link.close()
    rmSync(file, { force: true })
    expect(
      store
        .numbers()
        .slice(before)
        .filter((number) => number > 0),
    ).toHaveLength(lines.filter((line) => text.includes(line)).length)
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
}, 30_000)

it('leaves a living instance its spool until it says that it has ended', async () => {
  const { writeSpool, startLink, store } = await createRig()
  const plugin = newPlugin()
  const file = writeSpool(plugin, [lineOf(1), lineOf(2).slice(0, 50)], { birth: birthOf(process.pid) })
  await startLink().drained
  expect([store.numbers(), await store.stored(plugin)]).toMatchObject([[1], { gone: false }])
  appendFileSync(file, `${lineOf(2).slice(50)}\n${END_LINE}`)
  await eventually(() => expect(existsSync(file)).toBe(false))
  expect([store.numbers(), await store.stored(plugin)]).toMatchObject([[1, 2], { gone: true }])
})

it('is not misled by another process that has a dead instance’s id', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const { writeSpool, startLink } = await createRig()
  const files = [writeSpool(newPlugin(), [], { birth: 'an earlier boot' }), writeSpool(newPlugin(), [])]
  async function passTimeUntil(isDone: () => boolean, stepMs: number) {
    while (!isDone()) {
      vi.advanceTimersByTime(stepMs)
      await new Promise(setImmediate)
    }
  }
  let drained = false
  void startLink().drained.then(() => (drained = true))
  await passTimeUntil(() => drained, 50)
  expect(files.map(existsSync)).toEqual([process.platform !== 'linux', true])
  await passTimeUntil(() => !files.some(existsSync), 1000)
  vi.useRealTimers()
})

it('declares gone an instance that died with no spool, and finds a spool that appears later', async () => {
  const { writeSpool, startLink, store, activity } = await createRig()
  const [earlier, later] = [newPlugin(NO_SUCH_PID), newPlugin(NO_SUCH_PID)]
  await activity.journal.take(earlier.instance, { first: 1, events: [turn(1)] })
  await startLink().drained
  expect(await store.stored(earlier)).toMatchObject({ gone: true })
  writeSpool(later, [lineOf(1)])
  await eventually(async () => expect(await store.stored(later)).toMatchObject({ gone: true }))
})

it('keeps a spool that cannot be stored yet, and says why', async () => {
  const { writeSpool, startLink, store } = await createRig()
  const waiting = writeSpool(newPlugin(NO_SUCH_PID), [lineOf(1)], { protocol: PROTOCOL_VERSION + 1 })
  writeSpool(newPlugin(NO_SUCH_PID), [lineOf(1), lineOf(2)])
  const free = fillDisk()
  const link = startLink()
  await link.drained
  expect(link.problems()).toEqual([expect.stringMatching('Update Belfry'), expect.stringMatching('disk is full')])
  free()
  await eventually(() => expect(link.problems()).toHaveLength(1))
  expect([store.numbers(), existsSync(waiting)]).toEqual([[1, 2], true])
})
