import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs'
import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { DAY, HOUR, MINUTE } from '#shared/time'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Database, parseStored } from './store/database'
import {
  call,
  checkResult,
  instanceInfo,
  openRig,
  session,
  setClock,
  temporaryHome,
  times,
  usage,
} from '../activity/testing/rig'
import type { Rig } from '../activity/testing/rig'

const fileIn = (home: string) => join(home, 'history.db')
const setAsideIn = (home: string) =>
  readdirSync(home)
    .filter((name) => /corrupt-\w+$/.test(name))
    .map((name) => join(home, name))
const countCalls = async ({ ask }: Rig) => (await ask('activity.board', { range: { spanMs: 366 * DAY } })).calls

/** Moves the clock and lets the worker do its rounds. */
async function passTime({ ask }: Rig, ms: number) {
  setClock(Date.now() + ms)
  await ask('history.checks', { keys: [], range: { spanMs: MINUTE } })
}

test('a file that is not a database is set aside whole, and a new one started', async () => {
  const home = temporaryHome()
  writeFileSync(fileIn(home), 'not a database '.repeat(500))
  const rig = await openRig(home)
  expect(await rig.send([call()])).toBe(1)
  const [kept] = setAsideIn(home)
  expect(readFileSync(kept!, 'utf8')).toBe('not a database '.repeat(500))
  expect(rig.history.problems()).toEqual([expect.stringContaining(kept!)])
})

test('damage that a query finds later is set aside too, and storing goes on', async () => {
  const first = await openRig()
  await first.send(times(3000, () => call({ summary: 'x'.repeat(100) })))
  await first.close()
  const db = new DatabaseSync(fileIn(first.home))
  const { pageno } = db
    .prepare(`SELECT pageno FROM dbstat WHERE name = 'calls' AND pagetype = 'leaf' LIMIT 1 OFFSET 20`)
    .get()
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  db.close()
  const descriptor = openSync(fileIn(first.home), 'r+')
  writeSync(descriptor, Buffer.alloc(4096, 0xff), 0, 4096, (pageno - 1) * 4096)
  closeSync(descriptor)

  const rig = await openRig(first.home)
  await rig.send([session('s', { title: 'Still here' }), usage('s', { input: 5 })])
  expect(rig.history.problems()).toEqual([])
  expect((await rig.ask('history.calls', { search: 'nowhere' })).items).toEqual([])
  expect(statSync(setAsideIn(rig.home)[0]!).size).toBeGreaterThan(300_000)
  expect(rig.activity.totals().calls).toBe(3000)
  expect(rig.context.log.lines).toEqual([expect.stringContaining(`set aside as ${setAsideIn(rig.home)[0]}`)])
  expect(await rig.send([call({ session: 's' })])).toBe(3003)
  expect((await rig.ask('history.calls', {})).items).toHaveLength(1)
})

test.each<[string, (db: Database) => unknown]>([
  ['a SyntaxError', () => new RegExp(['('].join())],
  ['text that it fails to parse', () => JSON.parse('[1,]')],
  ['a value that it did not find', () => parseStored(undefined as never)],
  ['bad JSON that it gives to SQLite', (db) => db.value('SELECT count(*) FROM json_each(?)', '[1,,')],
  ['bad SQL', (db) => db.value('SELEC 1')],
])('a fault in a query, such as %s, fails that query and leaves the file alone', async (_, fault) => {
  const rig = await openRig()
  await rig.send([call()])
  const faulty = vi.spyOn(Database.prototype, 'usedBytes').mockImplementation(function (this: Database) {
    return fault(this) as number
  })
  onTestFinished(() => faulty.mockRestore())
  await expect(rig.ask('history.info', {})).rejects.toThrow()
  faulty.mockRestore()
  expect([setAsideIn(rig.home), rig.history.problems(), await countCalls(rig)]).toEqual([[], [], 1])
})

test('a damaged value is corruption although SQLite cannot see it, and the events that met it are stored', async () => {
  const rig = await openRig()
  await rig.send([call()])
  const db = new DatabaseSync(fileIn(rig.home))
  db.exec(`UPDATE tallies SET figures = '[[1,'`)
  db.close()
  expect(await rig.send([call({ summary: 'after' })])).toBe(2)
  expect(setAsideIn(rig.home)).toHaveLength(1)
  expect((await rig.ask('history.calls', {})).items).toMatchObject([{ summary: 'after' }])
})

test('a newer file is left untouched and acknowledges nothing, while monitoring goes on', async () => {
  const home = temporaryHome()
  const db = new DatabaseSync(fileIn(home))
  db.exec('PRAGMA journal_mode = WAL; CREATE TABLE future (x); PRAGMA user_version = 99')
  db.close()
  const before = readFileSync(fileIn(home))

  const rig = await openRig(home)
  await expect(rig.send([session('s'), call({ session: 's' })])).rejects.toThrow('newer')
  rig.history.recordCheck(checkResult('robot'))
  expect(rig.history.problems()).toEqual([expect.stringContaining('newer Belfry')])
  await expect(rig.activity.journal.take(instanceInfo(), { first: 1, events: [call()] })).rejects.toThrow('newer')
  expect([rig.activity.totals().calls, await countCalls(rig)]).toEqual([1, 1])
  expect((await rig.ask('history.checks', { keys: ['robot'], range: { spanMs: HOUR } })).checks[0]!.runs).toBe(1)
  await rig.close()
  expect(readFileSync(fileIn(home)).equals(before)).toBe(true)
  expect(setAsideIn(home)).toEqual([])
})

test('a full disk is reported, leaves the board live, and loses nothing once there is room', async () => {
  setClock('2026-11-04T12:00:00Z')
  const exec = vi.spyOn(Database.prototype, 'transaction')
  onTestFinished(() => exec.mockRestore())
  const rig = await openRig()
  const file = exec.mock.contexts[0] as Database
  const batches = [[call()], times(500, () => call({ summary: 'x'.repeat(500) })), [call()]]
  await rig.send(batches[0]!)

  // SQLite fails at this limit exactly as it does on a full disk.
  file.exec('PRAGMA max_page_count = 1')
  rig.history.recordCheck(checkResult('robot'))
  await expect(rig.send(batches[1]!)).rejects.toThrow('full')
  expect(rig.history.problems()).toEqual([expect.stringContaining('is full')])
  expect((await rig.ask('activity.board', {})).calls).toBe(500)
  // It would fit, but must not carry the mark past the batch that did not.
  await expect(rig.send(batches[2]!)).rejects.toThrow()
  expect([rig.activity.totals().calls, await rig.storedThrough('dsh')]).toEqual([502, 1])

  file.exec('PRAGMA max_page_count = 1000000')
  expect(await rig.activity.journal.take(instanceInfo(), { first: 2, events: batches.slice(1).flat() })).toBe(502)
  expect([rig.history.problems(), rig.activity.totals().calls]).toEqual([[], 502])
  await rig.close()
  const again = await openRig(rig.home)
  expect([again.activity.totals().calls, await countCalls(again)]).toEqual([502, 502])
  expect((await again.ask('history.checks', { keys: ['robot'], range: { spanMs: HOUR } })).checks[0]!.runs).toBe(1)
})

test('a worker that cannot start is reported, and live state goes on', async () => {
  const rig = await openRig(temporaryHome(), (_file, _onReply, onError) => {
    setImmediate(onError, new Error('out of memory'))
    return { post() {}, stop: async () => {} }
  })
  await expect(rig.send([session('s'), call()])).rejects.toThrow()
  expect(rig.history.problems()).toEqual([expect.stringContaining('out of memory')])
  expect([rig.activity.totals().calls, rig.activity.sessions().length]).toEqual([1, 1])
  expect(rig.context.log.errors.splice(0)).toHaveLength(1)
})

test('old data goes by age, the totals stay, and a clock set years ahead wipes nothing', async () => {
  const now = setClock('2026-11-04T12:00:00Z')
  const rig = await openRig(temporaryHome({ history: { keepDays: 5 } }))
  const at = now - 7 * DAY
  await rig.send([
    session('old', { at }),
    call({ at, session: 'old' }),
    usage('old', { at, input: 9 }),
    call({ at: now - DAY }),
  ])
  await passTime(rig, 11 * MINUTE)
  await expect.poll(async () => (await rig.ask('history.sessions', {})).items).toEqual([])
  expect([await countCalls(rig), (await rig.ask('history.calls', {})).items.length]).toEqual([1, 1])

  await passTime(rig, 3650 * DAY)
  await passTime(rig, -3650 * DAY)
  await rig.close()
  const again = await openRig(rig.home)
  expect([await countCalls(again), (await again.ask('history.calls', {})).items.length]).toEqual([1, 1])
  expect(again.activity.totals()).toMatchObject({ calls: 2, tokens: { input: 9 } })
})

test('a shorter time applies at once', async () => {
  const now = setClock('2026-11-04T12:00:00Z')
  const rig = await openRig()
  await rig.send([call({ at: now - 7 * DAY }), call({ at: now - DAY })])
  const kept = async () => (await rig.ask('history.calls', {})).items.length
  expect(await kept()).toBe(2)
  rig.context.settings.edit([{ path: ['history', 'keepDays'], value: 2 }])
  await expect.poll(kept).toBe(1)
})

test('past the size limit the oldest detail goes, and the charts stay whole', async () => {
  const now = setClock('2026-11-04T12:00:00Z')
  const rig = await openRig(temporaryHome({ history: { maxMegabytes: 16 } }))
  const summary = randomBytes(400).toString('hex')
  await rig.send(times(24_000, (index) => call({ at: now - 3 * DAY + index * 100, summary })))
  expect((await rig.ask('history.info', {})).bytes).toBeGreaterThan(20 * 2 ** 20)
  await passTime(rig, MINUTE)
  await expect
    .poll(async () => (await rig.ask('history.info', {})).bytes, { timeout: 30_000 })
    .toBeLessThan(14.4 * 2 ** 20)
  const { oldestCallAt } = await rig.ask('history.info', {})
  expect(oldestCallAt).toBeGreaterThan(now - 3 * DAY)
  expect(await countCalls(rig)).toBe(24_000)
  await expect.poll(() => statSync(fileIn(rig.home)).size, { timeout: 30_000 }).toBeLessThan(16 * 2 ** 20)
}, 60_000)
