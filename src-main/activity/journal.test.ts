import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { EventBatch } from '#shared/wire/events'
import type { Request } from '../history/protocol'
import type { StartThread } from '../history/storage'
import { MAX_WAITING_CHARS } from './journal'
import { call, fillDisk, instanceInfo, openRig, sameThread, session, temporaryHome, times } from './testing/rig'
import type { Rig } from './testing/rig'

const storedCalls = async ({ ask }: Rig) =>
  (await ask('history.calls', { limit: 500 })).items.map(({ bytesIn }) => bytesIn).reverse()

/** A worker that dies on demand, or just after its next commit and before it can answer. */
function mortalWorker() {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const worker = {
    diesAfterCommit: false,
    die() {},
    /** Passes the time for which a dead worker is left alone. */
    rest: () => void vi.advanceTimersByTime(5000),
    start: ((file, onReply, onError) => {
      const writes = new Set<number>()
      const thread = sameThread(
        file,
        (reply) => (worker.diesAfterCommit && 'id' in reply && writes.has(reply.id) ? worker.die() : onReply(reply)),
        onError,
      )
      worker.die = () => {
        worker.diesAfterCommit = false
        void thread.stop()
        onError(new Error('out of memory'))
      }
      function post(request: Request) {
        if (request.task.op === 'write') writes.add(request.id)
        thread.post(request)
      }
      return { post, stop: thread.stop }
    }) as StartThread,
  }
  return worker
}

test('through full disks, dying workers and restarts, each event is stored once and in order', async () => {
  const worker = mortalWorker()
  const steps = fc.array(fc.constantFrom('send', 'send', 'fill', 'free', 'die', 'die late', 'rest', 'restart'), {
    minLength: 10,
    maxLength: 14,
  })
  const property = fc.asyncProperty(steps, async (actions) => {
    let rig = await openRig(temporaryHome(), worker.start)
    let free = () => {}
    let unacknowledged: EventBatch[] = []
    let count = 0
    async function send() {
      unacknowledged.push({ first: ++count, events: [call({ session: 's', bytesIn: count })] })
      const taken = unacknowledged.map((batch) => rig.activity.journal.take(instanceInfo(), batch).catch(() => 0))
      const acknowledged = Math.max(...(await Promise.all(taken)))
      unacknowledged = unacknowledged.filter(({ first }) => first > acknowledged)
    }
    async function restart() {
      worker.die()
      await rig.close()
      rig.context.log.errors.length = 0
      rig = await openRig(rig.home, worker.start)
    }
    for (const action of actions) {
      if (action === 'fill' || action === 'free') free()
      if (action === 'fill') free = fillDisk()
      else if (action === 'die') worker.die()
      else if (action === 'rest') worker.rest()
      else if (action === 'restart') await restart()
      worker.diesAfterCommit = action === 'die late'
      await send()
      worker.diesAfterCommit = false
    }
    free()
    worker.rest()
    await send()
    expect(unacknowledged).toEqual([])
    await restart()
    expect(await storedCalls(rig)).toEqual(times(count, (index) => index + 1))
    expect([rig.activity.totals().calls, rig.activity.session('s')!.outcomes.ok]).toEqual([count, count])
    await rig.close()
  })
  await fc.assert(property, { seed: 5, numRuns: 8, endOnFailure: true })
}, 60_000)

test('what is folded while the history cannot be read neither doubles nor wipes what it holds', async () => {
  const first = await openRig()
  const events = [session('s', { title: 'Kept' }), call({ session: 's', bytesIn: 1 })]
  await first.send(events)
  await first.send([call({ session: 's', bytesIn: 2 })])
  await first.close()

  const worker = mortalWorker()
  const opening = openRig(first.home, worker.start)
  worker.die()
  const rig = await opening
  const take = (number: number) =>
    rig.activity.journal.take(instanceInfo(), { first: number + 1, events: [call({ session: 's', bytesIn: number })] })
  for (const number of [2, 3]) await expect(take(number)).rejects.toThrow('not available')
  expect(rig.activity.session('s')).toMatchObject({ title: null })
  worker.rest()
  expect(await take(3)).toBe(4)
  await rig.close()
  expect(rig.context.log.errors.splice(0)).toHaveLength(1)

  const again = await openRig(first.home)
  expect(await storedCalls(again)).toEqual([1, 2, 3])
  expect(again.activity.session('s')).toMatchObject({ title: 'Kept', cwd: '/home/me/robot', outcomes: { ok: 3 } })
})

test('past the limit on what waits for a full disk, events are refused, said to be, and not lost', async () => {
  const rig = await openRig()
  const { activity } = rig
  const take = (first: number, summary = '') =>
    activity.journal.take(instanceInfo(), { first, events: [call({ bytesIn: first, summary })] })
  const free = fillDisk()
  await expect(take(1, 'x'.repeat(MAX_WAITING_CHARS))).rejects.toThrow('full')
  await expect(take(2)).rejects.toThrow('full')
  expect([activity.totals().calls, activity.problems()]).toEqual([1, [expect.stringContaining('not being watched')]])

  free()
  // Sent before the plugin heard of the failure, so the batch before it is still to come.
  await expect(take(3)).rejects.toThrow()
  expect(await Promise.all([take(1), take(2), take(3)])).toEqual([1, 2, 3])
  expect([activity.totals(), activity.problems()]).toMatchObject([{ calls: 3, droppedEvents: 0 }, []])
  expect((await rig.ask('activity.board', { range: { spanMs: 600_000 } })).bytesIn).toBe(6)
}, 60_000)

test('a listener that throws stops neither the others nor the commit', async () => {
  const { activity, context, send } = await openRig()
  const heard: unknown[] = []
  activity.onEvents(() => JSON.parse('{'))
  activity.onEvents((events) => heard.push(...events))
  expect([await send([call()]), heard.length, context.log.errors.splice(0).length]).toEqual([1, 1, 1])
})
