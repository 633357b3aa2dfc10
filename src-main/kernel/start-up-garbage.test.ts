import { setImmediate as nextTurn } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { afterEach, expect, test, vi } from 'vitest'
import { dropStartUpGarbage } from './start-up-garbage'

vi.mock('node:v8', async (original) => ({ ...(await original<object>()), getHeapStatistics: vi.fn() }))
vi.mock('node:vm', { spy: true })
afterEach(() => vi.useRealTimers())

function passStartUp(heapMb: number) {
  vi.mocked(getHeapStatistics).mockReturnValue({ used_heap_size: heapMb * 2 ** 20 } as never)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  dropStartUpGarbage()
  vi.runAllTimers()
}

test('leaves a large heap alone', () => {
  passStartUp(200)
  expect(runInNewContext).not.toHaveBeenCalled()
})

test('frees what nothing holds any more', async () => {
  const garbage = new WeakRef({})
  await nextTurn()
  passStartUp(10)
  await vi.mocked(runInNewContext).mock.results.at(-1)?.value
  expect(garbage.deref()).toBeUndefined()
})
