import { mkdirSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { PROTOCOL_VERSION } from '#shared/version'
import { fillDisk } from '../../activity/testing/rig'
import { announcement, createRig, eventually, lineOf, newPlugin, NO_SUCH_PID, turn } from './testing/rig'
import { createThrottle } from './throttle'

const [MINE, OTHER] = ['/mine', '/other'].map((folder) => resolve(folder))
const batch = (first, ...events) => ({ type: 'events', first, events })

it('stores each event once, reads a gap from the spool, and counts a bad event', async () => {
  const { serve, store, writeSpool } = await createRig()
  const { connect } = await serve()
  const plugin = newPlugin()
  const client = await connect(plugin)
  for (const line of [lineOf(1, 2), lineOf(1, 2), lineOf(2, 2)]) client.send(line)
  await eventually(() => expect(client.frames.at(-1)).toEqual({ type: 'ack', through: 3 }))
  writeSpool(plugin, [lineOf(1, 3), lineOf(4, 2), lineOf(6), lineOf(7)])
  client.send(lineOf(7))
  client.send(batch(8, { type: 'turn-start', turn: 'x' }, null, turn(10)))
  client.send(lineOf(15))
  await eventually(() => expect(client.frames.at(-1)).toEqual({ type: 'ack', through: 15 }))
  expect(store.numbers()).toEqual([1, 2, 3, 4, 5, 6, 7, -1, -1, 10, -4, 15])
})

it('keeps the order of a backlog: the end of a connection follows its frames, and nothing follows a bad frame', async () => {
  const { serve, store } = await createRig()
  const { connect, link } = await serve()
  const [leaving, broken] = [await connect(), await connect()]
  const news = []
  link.onRequestNews(({ type }) => news.push(type))
  // Every reading of the clock uses up most of a slice, so each frame waits for a turn of its own.
  let now = performance.now()
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 3))
  onTestFinished(() => clock.mockRestore())
  const numbers = Array.from({ length: 40 }, (_, index) => index + 1)

  for (const number of numbers) leaving.send(lineOf(number))
  leaving.send({ type: 'request-end', request: '0000000a', outcome: 'cancelled' })
  leaving.socket.close()
  await eventually(() => expect(news).toEqual(['ended', 'left']))
  await eventually(() => expect(store.numbers()).toEqual(numbers))

  broken.send({ type: 'done', id: 1 })
  broken.send('not a frame')
  broken.send({ type: 'request-end', request: '0000000a', outcome: 'cancelled' })
  expect(await broken.closed).toBe(4400)
  await eventually(() => expect(news).toEqual(['ended', 'left', 'left']))
})

it('acknowledges nothing that was not committed, and asks for it again', async () => {
  const { serve, store } = await createRig()
  const client = await (await serve()).connect()
  client.send(lineOf(1))
  await client.next('ack')
  const free = fillDisk()
  client.send(lineOf(2))
  await client.next('resend')
  expect(client.frames.filter(({ type }) => type === 'ack')).toEqual([])
  free()
  // Sent before the plugin heard of the failure, by a plugin with no spool: not a gap to be counted as dropped.
  client.send(lineOf(3))
  client.send(lineOf(2))
  client.send(lineOf(3))
  await eventually(() => expect(client.frames.at(-1)).toEqual({ type: 'ack', through: 3 }))
  expect(store.numbers()).toEqual([1, 2, 3])
})

it('shows at once that a DSH ended on a full disk, and stores what it sent when there is room', async () => {
  const { serve, store, activity, log } = await createRig()
  const plugin = newPlugin(NO_SUCH_PID)
  const client = await (await serve()).connect(plugin)
  const free = fillDisk()
  for (const line of [lineOf(1, 2), lineOf(3)]) client.send(line)
  client.socket.close()
  await eventually(() => expect(activity.session('s')?.status).toBe('lost'))
  expect(await store.stored(plugin)).toBeUndefined()
  free()
  await eventually(async () => expect(await store.stored(plugin)).toMatchObject({ through: 3, gone: true }))
  expect(store.numbers()).toEqual([1, 2, 3])
  for (const decided of ['has connected', 'has disconnected', 'is gone, with 1 turns', 'Nothing can be saved'])
    expect(log.lines.filter((line) => line.includes(decided))).toHaveLength(1)
})

it('shows at once that a DSH died although its spool cannot be read', async () => {
  const { serve, activity, writeSpool } = await createRig()
  const plugin = newPlugin(NO_SUCH_PID)
  const { connect, link } = await serve()
  const client = await connect(plugin)
  client.send(lineOf(1))
  await client.next('ack')
  const file = writeSpool(plugin, [])
  rmSync(file)
  mkdirSync(file)
  client.socket.close()
  await eventually(() => expect(link.problems()).toEqual([expect.stringContaining(file)]))
  expect(activity.session('s')?.status).toBe('lost')
})

it('lets nobody with the link token alone pose as an instance or report on its session', async () => {
  const { serve, store, activity, writeSpool } = await createRig()
  const { connect, link } = await serve()
  const plugin = newPlugin()
  const real = await connect(plugin)
  real.send(batch(1, announcement('s')))
  await real.next('ack')

  expect(await (await connect({ instance: plugin.instance, secret: 'guess' })).closed).toBe(4403)
  const other = await connect()
  other.send(
    batch(1, announcement('s'), turn(1), announcement('child', { subagent: true, parent: 's' }), turn(2, 'own')),
  )
  await other.next('ack')
  expect(store.numbers().slice(1)).toEqual([-1, -1, -1, 2])
  expect(link.handlers['agents.connections']()).toHaveLength(2)

  const resumer = newPlugin()
  const second = await connect(resumer)
  writeSpool(resumer, [])
  second.send(batch(1, announcement('s')))
  await second.next('ack')
  expect(activity.instanceOf('s')).toBe(resumer.instance.id)
})

it.each([
  [PROTOCOL_VERSION - 1, /\(0\.0\.9\) is too old .* "belfry plugin install"/],
  [PROTOCOL_VERSION + 1, /\(0\.0\.9\) is too new .* Update Belfry/],
])('says which side to update when the plugin speaks version %i', async (protocol, advice) => {
  const { open, link } = await (await createRig()).serve()
  const client = await open()
  client.send({ type: 'challenge', protocol, version: '0.0.9', challenge: 'x' })
  expect(await client.closed).toBe(4426)
  expect(client.frames).toEqual([{ type: 'proof', protocol: PROTOCOL_VERSION, signature: 'signed x' }])
  expect(link.problems()).toEqual([expect.stringMatching(advice)])
})

it('sends the statuses of a plugin’s own folders, then only what changes', async () => {
  const { serve, checks } = await createRig()
  const [own, mine, other] = [
    { key: 'own', id: 'x' },
    { key: 'mine', id: 'y', workspace: MINE },
    { key: 'other', id: 'y', workspace: OTHER },
  ]
  ;[own, mine, other].forEach(checks.set)
  const client = await (await serve()).connect()
  client.send({ type: 'watch', folders: [{ folder: MINE, checksFile: 'c' }] })
  expect(await client.next('statuses')).toMatchObject({
    changed: [own, mine],
    problems: [],
    folders: [[MINE, MINE]],
  })

  checks.set(other)
  checks.remove('own')
  expect(await client.next('statuses')).toEqual({ type: 'statuses', changed: [], removed: ['own'] })

  for (const [id, folder] of [OTHER, MINE].entries())
    client.send({ type: 'run-checks', id: id + 1, folder, check: 'y' })
  await eventually(() => expect(client.frames.at(-1)).toEqual({ type: 'checks-ran', id: 2 }))
  expect(await client.next('statuses')).toMatchObject({ changed: [{ key: 'mine', ran: true }] })
  expect(checks.status('other').ran).toBeUndefined()

  checks.set({ ...mine, state: 'disabled' })
  await client.next('statuses')
  client.send({ type: 'run-checks', id: 3, folder: MINE })
  await eventually(() => expect(client.frames.at(-1)).toEqual({ type: 'checks-ran', id: 3 }))
  expect(checks.status('mine').ran).toBeUndefined()

  // A checks file outside the session's folder belongs to its own.
  client.send({ type: 'watch', folders: [{ folder: MINE, checksFile: '../other/c' }] })
  expect(await client.next('statuses')).toMatchObject({ changed: [other], removed: ['mine'], folders: [[MINE, OTHER]] })
})

it('confirms a command, or says why not', async () => {
  const { link, connect } = await (await createRig()).serve()
  await expect(link.command('stop', 's')).rejects.toThrow('is not connected')
  const client = await connect()
  client.send(batch(1, announcement('s')))
  await client.next('ack')

  async function answered(answer) {
    const result = link.command('stop', 's').catch((error) => error.message)
    answer(await client.next('command'))
    return result
  }
  expect(await answered(({ id }) => client.send({ type: 'done', id }))).toBeUndefined()
  expect(await answered(({ id }) => client.send({ type: 'done', id, refusal: 'unknownSession' }))).toMatch(
    'no longer has',
  )

  vi.useFakeTimers({ toFake: ['setTimeout'] })
  const silence = link.command('stop', 's')
  vi.advanceTimersByTime(5000)
  vi.useRealTimers()
  await expect(silence).rejects.toThrow('did not confirm within 5 s')
  expect(await answered(() => client.socket.terminate())).toMatch('went away')
})

it('says to update a plugin of version 0.1.0, and does not claim that its stop holds', async () => {
  const { link, connect } = await (await createRig()).serve()
  const client = await connect({ ...newPlugin(), answers: undefined })
  client.send(batch(1, announcement('s')))
  await client.next('ack')
  expect(link.problems()).toEqual([expect.stringMatching(/Stop does not hold.*"programs".*restart DSH/)])
  const stopping = link.command('stop', 's')
  client.send({ type: 'done', id: (await client.next('command')).id })
  await expect(stopping).rejects.toThrow(/too old to keep the agent stopped.*belfry plugin install/)
  client.socket.terminate()
  await expect.poll(link.problems).toEqual([])
})

it('refuses the connection after the 128th', async () => {
  const { open } = await (await createRig()).serve()
  await Promise.all(Array.from({ length: 128 }, open))
  await expect(open()).rejects.toThrow('503')
})

it('stops reading a peer that is too fast for the limit or for the store', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const socket = { isPaused: false, pause: () => (socket.isPaused = true), resume: () => (socket.isPaused = false) }
  const throttle = createThrottle(socket)
  for (let frame = 0; frame < 2000; frame++) throttle.count(10)
  expect(socket.isPaused).toBe(false)
  throttle.count(10)
  expect(socket.isPaused).toBe(true)
  const stored = throttle.hold(2 ** 20)
  vi.advanceTimersByTime(1000)
  expect(socket.isPaused).toBe(true)
  stored()
  expect(socket.isPaused).toBe(false)
})
