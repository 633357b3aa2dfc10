import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openSettings } from './settings-store'

function open(content?: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-settings-'))
  const file = join(folder, 'config.json')
  if (content !== undefined) writeFileSync(file, content)
  const settings = openSettings(file, 'en')
  onTestFinished(() => {
    settings.close()
    rmSync(folder, { recursive: true })
  })
  return { file, settings }
}

const TEXT = '{ "port": 81, "language": "zh-CN" } // 端口'

test.each([
  ['UTF-8 with a BOM', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
])('reads %s', (_encoding, bytes) => {
  expect(open(bytes).settings).toMatchObject({ current: { port: 81 }, language: 'zh-CN', problems: [] })
})

test('a file in GBK is refused with the cause', () => {
  const gbk = Buffer.concat([Buffer.from('{ "port": 81 } // '), Buffer.from([0xb6, 0xcb, 0xbf, 0xda])])
  expect(open(gbk).settings.problems[0]?.message).toContain('save it as UTF-8')
})

test.each(['{ "port": 8', ''])('a file cut down to %j keeps the last good settings until it is whole', async (cut) => {
  const { file, settings } = open('{ "port": 81 }')
  const changes = vi.fn()
  settings.onChange(changes)
  writeFileSync(file, cut)
  await vi.waitFor(() => expect(changes).toHaveBeenCalled(), 5000)
  expect(settings.current.port).toBe(81)
  expect(settings.problems).toHaveLength(1)

  writeFileSync(file, '{ "port": 82 }')
  await vi.waitFor(() => expect(settings).toMatchObject({ current: { port: 82 }, problems: [] }), 5000)
})

test('an edit keeps comments, and applies at once', () => {
  const { file, settings } = open('{\n  // for the tunnel\n  "port": 81,\n}\n')
  settings.edit([{ path: ['desktop', 'keepAwake'], value: true }])
  expect(settings.current).toMatchObject({ port: 81, desktop: { keepAwake: true } })
  expect(readFileSync(file, 'utf8')).toContain('// for the tunnel')
})

test('restoring a default that was never changed is no error', () => {
  const { settings } = open()
  settings.edit([{ path: ['desktop', 'keepAwake'] }])
  expect(settings.problems).toEqual([])
})

test.each([
  ['{ "port": 81 }', 'port: must be at least 0'],
  ['{ "port": 81', 'Fix the file first'],
])('a bad edit of %s changes nothing', (text, message) => {
  const { file, settings } = open(text)
  expect(() => settings.edit([{ path: ['port'], value: -1 }])).toThrow(message)
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test.each([
  ['{ "port": 81, "channels": [{ "id": "a", "kind": "ntfy", "topic": "t" }] }', true],
  ['{ "port": 81, "plugin": { "feedforward": [{ "pattern": "x" }] } }', true],
  ['{ "port": 81, "channels": [] }', false],
])('when the file of %s goes, its settings stay: %s', async (text, stays) => {
  const { file, settings } = open(text)
  expect(settings.problems).toEqual([])
  const changed = new Promise((resolve) => settings.onChange(resolve))
  rmSync(file)
  await changed
  expect([settings.current.port === 81, settings.problems.length === 1]).toEqual([stays, stays])
  const edit = () => settings.edit([{ path: ['theme'], value: 'dark' }])
  if (stays) expect(edit).toThrow('is missing')
  else expect(edit).not.toThrow()
})

test('a channel that the dashboard removes is gone, though the file has a mistake elsewhere', () => {
  const channels = ['a', 'b'].map((id) => ({ id, kind: 'ntfy', topic: 't' }))
  const { settings } = open(JSON.stringify({ prot: 1, channels }))
  settings.edit([{ path: ['channels', 0] }])
  expect(settings.current.channels).toMatchObject([{ id: 'b' }])
})

test('a copy that cannot be kept is reported, and the settings still outlast a mistake', async () => {
  const { file, settings } = open()
  writeFileSync(join(file, '..', 'last-good'), '')
  settings.edit([{ path: ['port'], value: 81 }])
  expect(settings.problems).toMatchObject([{ message: expect.stringContaining('could not be copied') }])
  const changed = new Promise((resolve) => settings.onChange(resolve))
  writeFileSync(file, '{')
  await changed
  expect(settings.current.port).toBe(81)
})
