import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { VERSION } from '#shared/version'
import { createDashboardServer } from '../hub/dashboard-socket'
import { createViewers } from './viewers'

afterEach(() => void vi.useRealTimers())

test('a look lapses unless it is renewed, and one page leaving does not end another’s', () => {
  vi.useFakeTimers()
  const viewers = createViewers()
  const [frozen, leaving] = [new AbortController(), new AbortController()]
  void viewers.look(frozen.signal)
  void viewers.look(leaving.signal)
  leaving.abort()
  vi.advanceTimersByTime(10_000)
  expect(viewers.isWatched()).toBe(true)
  void viewers.look(frozen.signal)
  vi.advanceTimersByTime(14_999)
  expect(viewers.isWatched()).toBe(true)
  vi.advanceTimersByTime(1)
  expect(viewers.isWatched()).toBe(false)

  frozen.abort()
  void viewers.look(frozen.signal)
  expect(viewers.isWatched()).toBe(false)
  void viewers.look(new AbortController().signal)
  expect(viewers.isWatched()).toBe(true)
})

test.each([
  ['cancels', (page: WebSocket) => page.send(JSON.stringify({ type: 'cancel', id: 1 }))],
  ['dies', (page: WebSocket) => page.terminate()],
])('a page that %s stops counting without the wait', async (_name, leave) => {
  const viewers = createViewers()
  const accept = createDashboardServer({
    credentials: { passOf: (token) => ({ token }), onRevoked: () => () => {} } as never,
    dispatch: (_method, _params, { signal }) => viewers.look(signal),
    onChanges: () => () => {},
  })
  const server = createServer().on('upgrade', accept).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const page = new WebSocket(`ws://127.0.0.1:${(server.address() as any).port}`)
  onTestFinished(() => void [page.terminate(), server.close()])
  await once(page, 'open')
  page.send(JSON.stringify({ type: 'hello', version: VERSION, token: '' }))
  await once(page, 'message')

  page.send(JSON.stringify({ type: 'call', id: 1, method: 'app.watching' }))
  await expect.poll(viewers.isWatched, { timeout: 4000 }).toBe(true)
  leave(page)
  await expect.poll(viewers.isWatched, { timeout: 4000 }).toBe(false)
})
