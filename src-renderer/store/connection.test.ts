import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { OTHER_VERSION } from '#shared/wire/dashboard'
import { createConnection, NotConnected } from './connection'

beforeEach(() => void vi.useFakeTimers({ now: 0 }))
afterEach(() => void vi.useRealTimers())

function connect() {
  const sockets: any[] = []
  const sent: any[] = []
  const connection = createConnection(() => {
    sockets.push({ send: (text: string) => sent.push(JSON.parse(text)), close() {} })
    return sockets.at(-1)
  })
  const hear = (frame: object) => sockets.at(-1).onmessage({ data: JSON.stringify(frame) })
  connection.open({ token: 'token', countersign: 'sign' })
  hear({ type: 'welcome', countersign: 'sign' })
  return { connection, sockets, sent, hear }
}

test('a cancelled call is cancelled at the hub, and a refusal keeps its message', async () => {
  const { connection, sent, hear } = connect()
  const abort = new AbortController()
  const cancelled = connection.call('history.calls', {}, abort.signal)
  const refused = connection.call('agents.command', { action: 'stop', session: 'a' })
  abort.abort()
  hear({ type: 'reply', id: 1, result: {} })
  hear({ type: 'reply', id: 2, error: 'DSH did not confirm' })
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' })
  await expect(refused).rejects.toThrow('DSH did not confirm')
  expect(sent.at(-1)).toEqual({ type: 'cancel', id: 1 })
})

test('heartbeats keep it live; silence fails what is waiting, and it connects again', async () => {
  const { connection, sockets, hear } = connect()
  for (let beat = 0; beat < 5; beat++) {
    vi.advanceTimersByTime(3000)
    hear({ type: 'changed', topics: [] })
  }
  const waiting = connection.call('app.info', {})
  expect(sockets).toHaveLength(1)
  vi.advanceTimersByTime(9000)
  await expect(waiting).rejects.toBeInstanceOf(NotConnected)
  expect(connection.state.getState()).toEqual({ status: 'lost', lostAt: 15_000 })
  hear({ type: 'welcome', countersign: 'sign' })
  expect([sockets.length, connection.state.getState().status]).toEqual([2, 'live'])
})

test('does not try again with a hub of another version', () => {
  const { connection, sockets } = connect()
  sockets[0].onclose({ code: OTHER_VERSION })
  vi.advanceTimersByTime(60_000)
  expect([sockets.length, connection.state.getState().status]).toEqual([1, 'otherVersion'])
})

test('does not believe another program that has taken the port', () => {
  const { connection, sockets, hear } = connect()
  sockets[0].onclose({ code: 1006 })
  vi.advanceTimersByTime(1000)
  hear({ type: 'welcome', countersign: 'a guess' })
  expect(connection.state.getState().status).toBe('signedOut')
})
