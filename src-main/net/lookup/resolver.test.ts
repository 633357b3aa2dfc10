import { EventEmitter } from 'node:events'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { createResolver } from './resolver'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const FOUND = [{ address: '127.0.0.2', family: 4 }]
const [ANSWER_MS, GIVE_UP_MS] = [10, 10_000]

/** A process's lookup threads: what finds none free waits its turn, as in libuv. */
function threads(count: number) {
  const freeAt = Array<number>(count).fill(0)
  return (name: string) =>
    new Promise<any>((resolve, reject) => {
      const silent = name.startsWith('silent')
      const thread = freeAt.indexOf(Math.min(...freeAt))
      freeAt[thread] = Math.max(freeAt[thread], performance.now()) + (silent ? GIVE_UP_MS : ANSWER_MS)
      setTimeout(() => (silent ? reject({ code: 'EAI_AGAIN' }) : resolve(FOUND)), freeAt[thread] - performance.now())
    })
}

function start(lookupsHere = 2) {
  const helpers = new Set<EventEmitter>()
  const startHelper = vi.fn((lookups: number) => {
    const resolve = threads(lookups)
    const send = (answer: object) => helpers.has(helper) && helper.emit('message', answer)
    const helper = Object.assign(new EventEmitter(), {
      postMessage: (hostname: string) =>
        resolve(hostname).then(
          (addresses) => send({ hostname, addresses }),
          ({ code }) => send({ hostname, code }),
        ),
      kill: () => helpers.delete(helper) && helper.emit('exit'),
    })
    helpers.add(helper)
    return helper
  })
  const resolve = createResolver({ resolveHere: threads(2), lookupsHere, startHelper })
  let count = 0
  async function ask(kind: 'silent' | 'good') {
    const askedAt = performance.now()
    const result = await resolve(`${kind}${count++}`).catch((error) => error.code)
    return { result, waitedMs: performance.now() - askedAt - (kind === 'silent' ? GIVE_UP_MS : ANSWER_MS) }
  }
  const askMany = (kind: 'silent' | 'good', length: number) => Array.from({ length }, () => ask(kind))
  return { ask, askMany, helpers, startHelper }
}

it('keeps no name waiting for others, however many are silent, and leaves nothing running', async () => {
  const burst = fc.record({ silent: fc.nat(700), good: fc.nat(40), thenMs: fc.oneof(fc.nat(400), fc.nat(45_000)) })
  await fc.assert(
    fc.asyncProperty(fc.nat(2), fc.array(burst, { maxLength: 4 }), async (lookupsHere, bursts) => {
      const { askMany, helpers } = start(lookupsHere)
      const asked = { silent: [], good: [] }
      for (const burst of bursts) {
        for (const kind of ['silent', 'good'] as const) asked[kind].push(...askMany(kind, burst[kind]))
        await vi.advanceTimersByTimeAsync(burst.thenMs)
      }
      await vi.runAllTimersAsync()
      const [silent, good] = await Promise.all([Promise.all(asked.silent), Promise.all(asked.good)])
      expect(silent.filter(({ result, waitedMs }) => result !== 'EAI_AGAIN' || waitedMs > 250)).toEqual([])
      expect(good.filter(({ result, waitedMs }) => result !== FOUND || waitedMs > 250)).toEqual([])
      expect(helpers.size).toBe(0)
    }),
    { seed: 1, numRuns: 15 },
  )
})

it('starts no helper for names that answer, even beside one that does not', async () => {
  const { ask, askMany, startHelper } = start()
  const asked = Promise.all([ask('silent'), ...askMany('good', 20)])
  await vi.runAllTimersAsync()
  await asked
  expect(startHelper).not.toHaveBeenCalled()
})

it('does not wait at all once every thread is stuck', async () => {
  const { ask, askMany } = start()
  askMany('silent', 2)
  await vi.advanceTimersByTimeAsync(1000)
  const asked = ask('good')
  await vi.runAllTimersAsync()
  expect(await asked).toEqual({ result: FOUND, waitedMs: 0 })
})

it('asks again what a dead helper held, and does not start helpers in a loop', async () => {
  const { ask, askMany, helpers, startHelper } = start()
  askMany('silent', 2)
  await vi.advanceTimersByTimeAsync(1000)
  const asked = ask('good')
  for (const helper of helpers) helper.emit('error')
  await vi.advanceTimersByTimeAsync(4000)
  expect([startHelper.mock.calls.length, helpers.size]).toEqual([1, 0])
  await vi.runAllTimersAsync()
  expect(await asked).toEqual({ result: FOUND, waitedMs: 5000 })
})

it('falls back on its own threads when no helper can start', async () => {
  const { ask, askMany, startHelper } = start()
  startHelper.mockImplementation(() => {
    throw new Error('ENOMEM')
  })
  askMany('silent', 2)
  const asked = ask('good')
  await vi.runAllTimersAsync()
  expect(await asked).toEqual({ result: FOUND, waitedMs: GIVE_UP_MS })
})
