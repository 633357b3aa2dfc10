import { expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod/mini'
import { catchWith, createSignal } from '#shared/signal'
import { pluginEventSchema } from '#shared/wire/events'
import { atMost, attempt, caughtInFileWork, contained, ifPossible } from './contain'
import { createErrorReports } from './error-reports'

function reporting() {
  vi.useFakeTimers()
  const events: any[] = []
  const reports = createErrorReports({ report: (event) => void events.push(z.parse(pluginEventSchema, event)) })
  onTestFinished(catchWith(reports.caught))
  onTestFinished(() => void vi.useRealTimers())
  return events
}

const fail = (thrown: unknown) => (): never => {
  throw thrown
}

test('the first of each error is sent at once, masked and cut, and its repeats as a count', () => {
  const events = reporting()
  for (let call = 0; call < 500; call++)
    attempt('a hook', fail(new Error(`call ${call}: password=hunter2 ${'x'.repeat(9000)}`)))
  expect(events).toMatchObject([{ where: 'a hook', count: 1, error: expect.stringContaining('call 0: password=***') }])
  vi.advanceTimersByTime(10_000)
  expect(events.slice(1)).toEqual([{ type: 'caught', at: expect.any(Number), where: 'a hook', count: 499 }])
  expect(vi.getTimerCount()).toBe(0)
})

test('a place with ever new errors is counted in full, and crowds out no other', () => {
  const events = reporting()
  for (let length = 1; length <= 100; length++) attempt('a noisy hook', fail('x'.repeat(length)))
  attempt('a quiet hook', fail(new TypeError('once')))
  vi.advanceTimersByTime(10_000)
  expect(events.filter(({ error }) => error).map(({ where }) => where)).toEqual([
    ...Array(10).fill('a noisy hook'),
    'a quiet hook',
  ])
  expect(events.reduce((sum, { count }) => sum + count, 0)).toBe(101)
})

test('every way of containing a fault counts it, and an expected failure is not counted', async () => {
  const events = reporting()
  const signal = createSignal()
  const next = vi.fn()
  signal.on(fail(null))
  signal.on(next)
  signal.emit()
  contained('a timer', fail(Object.defineProperty(new Error(), 'stack', { get: fail('worse') })))()
  await atMost(100, 'a wait', Promise.reject(new Error('no')), Promise.resolve())
  caughtInFileWork('a read')(new TypeError('no'))

  caughtInFileWork('a missing file')(Object.assign(new Error('ENOENT'), { syscall: 'open' }))
  expect(ifPossible(() => JSON.parse('{'))).toBeUndefined()
  expect(events.map(({ where }) => where)).toEqual(['a listener', 'a timer', 'a wait', 'a read'])
  expect(next).toHaveBeenCalledOnce()
})
