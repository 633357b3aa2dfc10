import { environmentManager, MutationObserver, onlineManager, QueryObserver } from '@tanstack/react-query'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createSignal } from '#shared/signal'
import { createCache, keptCurrent } from './cache'
import { NotConnected } from './connection'

// With no window the library takes itself for a server, and sets no timers.
environmentManager.setIsServer(() => false)
beforeEach(() => void vi.useFakeTimers({ now: 0 }))
afterEach(() => void vi.useRealTimers())

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms)

/** A hub that answers with the number of changes that it had seen when it was asked. */
function startHub(takesMs = 10) {
  const changed = createSignal<any>()
  const hub = { version: 0, failure: undefined as Error | undefined, starts: [] as number[], signals: [] as any[] }
  const client = createCache({
    onChanged: changed.on,
    async call(_method, _params, signal): Promise<any> {
      const { version } = hub
      hub.starts.push(Date.now())
      hub.signals.push(signal)
      await new Promise((resolve) => setTimeout(resolve, takesMs))
      if (hub.failure) throw hub.failure
      return { version }
    },
  })

  function use(demand = {}, params = {}) {
    const options = (now = {}) => ({
      queryKey: ['activity.sessions', params],
      ...keptCurrent('activity.sessions', { enabled: true, resting: false, ...demand, ...now }),
    })
    const observer = new QueryObserver<any>(client, options())
    return {
      leave: observer.subscribe(() => {}),
      set: (now: object) => observer.setOptions(options(now)),
      result: () => observer.getCurrentResult(),
    }
  }
  function change(topic = 'activity') {
    hub.version++
    changed.emit([topic])
  }
  return Object.assign(hub, { client, use, change })
}

test('seven users of a query make one request, at the fastest pace among those that remain', async () => {
  const hub = startHub()
  const [fastest, ...others] = [40, 500, 500, 1000, 2000, 2000, 2000].map((throttleMs) => hub.use({ throttleMs }))
  hub.change()
  await pass(100)
  expect(others.map((user) => user.result().data)).toEqual(Array(6).fill({ version: 1 }))
  fastest.leave()
  hub.change()
  await pass(5000)
  expect(hub.starts).toEqual([0, 40, 540])
})

test('follows the topics of each user, and no others', async () => {
  const hub = startHub()
  hub.use({ topics: [] })
  hub.use({ topics: ['settings'] })
  hub.change('activity')
  await pass(1000)
  expect(hub.starts).toEqual([0])
  hub.change('settings')
  await pass(1000)
  expect(hub.starts).toHaveLength(2)
})

test('requests never overlap, come too fast or start over, and the last change is always seen', async () => {
  const ms = fc.integer({ min: 1, max: 200 })
  await fc.assert(
    fc.asyncProperty(ms, ms, fc.array(ms), async (takesMs, throttleMs, pauses) => {
      const hub = startHub(takesMs)
      const user = hub.use({ throttleMs })
      for (const pause of pauses) {
        await pass(pause)
        hub.change()
      }
      const least = Math.max(takesMs, throttleMs)
      await pass(least + 1 + takesMs)
      expect(user.result().data).toEqual({ version: pauses.length })
      await pass(1000)
      hub.starts.slice(1).forEach((at, index) => expect(at - hub.starts[index]).toBeGreaterThanOrEqual(least))
      expect(hub.starts.length).toBeLessThanOrEqual(pauses.length + 1)
      expect(hub.signals.some((signal) => signal.aborted)).toBe(false)
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('a hidden page gets a first answer, then asks for nothing until it is shown', async () => {
  const hub = startHub()
  const user = hub.use({ resting: true, pollMs: 1000 })
  hub.change()
  await pass(5000)
  hub.change()
  await pass(5000)
  expect([hub.starts, user.result().data]).toEqual([[0], { version: 0 }])
  user.set({ resting: false })
  expect(user.result().data).toEqual({ version: 0 })
  await pass(2500)
  expect([hub.starts, user.result().data]).toEqual([[0, 10_000, 11_000, 12_000], { version: 2 }])
})

test.each([
  ['leaves', (user: any) => user.leave()],
  ['is hidden', (user: any) => user.set({ resting: true })],
])('a request is cancelled when its last user %s', async (_, stop) => {
  const hub = startHub()
  const users = [hub.use(), hub.use()]
  hub.change()
  await pass(45)
  stop(users[0])
  expect(hub.signals[1].aborted).toBe(false)
  stop(users[1])
  expect(hub.signals[1].aborted).toBe(true)
  await pass(5000)
  expect(hub.starts).toEqual([0, 40])
})

test.each([false, true])('a lost connection is no refusal, and its return refreshes (hidden: %s)', async (resting) => {
  const hub = startHub()
  hub.failure = new NotConnected()
  const user = hub.use({ resting })
  await pass(10)
  user.set({ enabled: false })
  await pass(5000)
  expect(user.result()).toMatchObject({ status: 'pending', error: null })
  hub.failure = undefined
  user.set({ enabled: true })
  await pass(10)
  expect([hub.starts, user.result().data]).toEqual([[0, 5010], { version: 0 }])
})

test('a refusal keeps the last answer, and is tried again only after a change', async () => {
  const hub = startHub()
  const user = hub.use()
  await pass(100)
  hub.failure = new Error('History is not available')
  hub.change()
  await pass(60_000)
  expect(user.result()).toMatchObject({ data: { version: 0 }, error: hub.failure })
  expect(hub.starts).toHaveLength(2)
  hub.failure = undefined
  hub.change()
  await pass(100)
  expect(user.result()).toMatchObject({ data: { version: 2 }, error: null })
})

test('asks and acts while the browser believes that it is offline', async ({ onTestFinished }) => {
  onlineManager.setOnline(false)
  onTestFinished(() => onlineManager.setOnline(true))
  const hub = startHub()
  const user = hub.use()
  const act = vi.fn(async () => {})
  void new MutationObserver(hub.client, { mutationFn: act }).mutate()
  await pass(10)
  expect(user.result().data).toEqual({ version: 0 })
  expect(act).toHaveBeenCalledOnce()
})

test('keeps only the answers that are in use, and no timer at rest', async () => {
  const hub = startHub()
  hub.use()
  for (let search = 0; search < 100; search++) {
    const user = hub.use({ pollMs: 1000 }, { search })
    await pass(search % 20)
    user.leave()
  }
  await pass(20)
  expect([hub.client.getQueryCache().getAll().length, vi.getTimerCount()]).toEqual([1, 0])
})
