import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmdirSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { remove } from '#shared/node/paths'
import { openLog } from './log'

function open() {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-log-'))
  onTestFinished(() => remove(folder))
  const file = join(folder, 'belfry.log')
  const log = openLog(file)
  async function lines() {
    await log.close()
    return readFileSync(file, 'utf8')
      .split(/[\n\r\u0085\u2028\u2029]/)
      .slice(0, -1)
      .map((line) => line.replace(/^\d{4}-\S+Z /, ''))
  }
  return { file, log, lines }
}

test('any text becomes one bounded line under its own topic', async () => {
  const { log, lines } = open()
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\n', '\r', '\u2028', '\u0085', '2027-01-01T00:00:00.000Z alert: sent', 'x'.repeat(900)),
  )
  for (const pieces of fc.sample(fc.array(piece), { seed: 1, numRuns: 200 })) log.write('check', pieces.join(''))
  const written = await lines()
  expect(written).toHaveLength(200)
  for (const line of written) expect(line).toMatch(/^check: .{0,500}$/)
})

test('an error is counted, and written with its stack and no secret, to a private file', async () => {
  const { file, log, lines } = open()
  log.caught('a test', new Error('https://me:hunter2222@robot/'))
  log.caught('a test', Object.defineProperty(new Error(), 'stack', { get: () => JSON.parse('{') }))
  expect(log.caughtCount()).toBe(2)
  const [first, second] = await lines()
  expect(first).toMatch(/^error: Error in a test: Error: https:.* at .*log\.test\.ts/)
  expect(first).not.toContain('hunter2222')
  expect(second).toContain('cannot be shown')
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600)
})

test('a flood is counted, crowds out no other topic, and leaves no timer behind', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { log, lines } = open()
  for (let count = 0; count < 5000; count++) log.write('check', 'down')
  log.write('alert', 'sent')
  vi.advanceTimersByTime(61_000)
  expect(vi.getTimerCount()).toBe(0)
  log.write('check', 'up')
  expect((await lines()).slice(299)).toEqual([
    'check: down',
    'alert: sent',
    'check: Lines left out in this minute: 4700',
    'check: up',
  ])
})

test('a full file is rotated, and the oldest goes', async () => {
  const { file, log } = open()
  for (const age of [1, 2, 3]) writeFileSync(`${file}.${age}`, String(age))
  writeFileSync(file, Buffer.alloc(2 * 2 ** 20, '\n'))
  log.write('app', 'last')
  await log.close()
  expect(readdirSync(dirname(file))).toEqual(['belfry.log.1', 'belfry.log.2', 'belfry.log.3'])
  expect(readFileSync(`${file}.3`, 'utf8')).toBe('2')
})

test('lines that the disk refused are counted once it takes them again', async () => {
  const { file, log } = open()
  mkdirSync(file)
  log.caught('a test', 'lost')
  await log.flush()
  rmdirSync(file)
  log.write('app', 'back')
  await log.close()
  expect(readFileSync(file, 'utf8')).toMatch(/log: Lines that could not be written: 1\n.* app: back\n$/)
})
