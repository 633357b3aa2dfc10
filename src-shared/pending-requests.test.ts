import { expect, onTestFinished, test, vi } from 'vitest'
import { PendingRequests } from './pending-requests'

const outcomes = async (...requests: Promise<unknown>[]) =>
  (await Promise.allSettled(requests)).map((end) => (end.status === 'fulfilled' ? end.value : end.reason.message))

test('each request gets its own reply, in any order, and only the first', async () => {
  const table = new PendingRequests<string, number>()
  const ends = outcomes(...[1, 2, 3].map(() => table.start((id) => id)))
  table.settle(2, 'two')
  table.settle(2, '', 'late')
  table.settle(9, 'unasked')
  table.settle(1, '', 'refused')
  expect(table.unanswered()).toEqual([3])
  table.failAll(new Error('closed'))
  expect([await ends, table.unanswered()]).toEqual([['refused', 'two', 'closed'], []])
})

test('a timeout, a cancel and a failure to send each end a request, and leave nothing behind', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const table = new PendingRequests<string, number>()
  const [send, onAbort, stop] = [vi.fn((id: number) => id), vi.fn(), new AbortController()]
  const timeout = { ms: 1000, error: () => new Error('slow') }
  const cancellable = () => table.start(send, { timeout, signal: stop.signal, onAbort })
  const started = [table.start(send, { timeout }), cancellable(), cancellable()]
  table.settle(2, 'in time')
  stop.abort(new Error('cancelled'))
  const unsendable = () => {
    throw new Error('no socket')
  }
  const ends = outcomes(...started, cancellable(), table.start(unsendable, { timeout }))
  expect([vi.getTimerCount(), send.mock.calls.length, onAbort.mock.calls]).toEqual([1, 3, [[3]]])
  vi.advanceTimersByTime(1000)
  expect(await ends).toEqual(['slow', 'in time', 'cancelled', 'cancelled', 'no socket'])
  expect(table.unanswered()).toEqual([])
})
