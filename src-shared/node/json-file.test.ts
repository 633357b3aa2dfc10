import { mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { onFileChange, readJsonFile } from './json-file'

// What `watchFile` does when a save comes before its first look.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  return { ...fs, openSync: vi.fn(fs.openSync), watchFile() {} }
})

function folderWithFakeTimers() {
  vi.useFakeTimers()
  const folder = mkdtempSync(join(tmpdir(), 'belfry-watch-'))
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(folder, { recursive: true })
  })
  return folder
}

test('a save just after watching starts is reported, unless watching has ended', () => {
  const folder = folderWithFakeTimers()
  const [saved, untouched] = [join(folder, 'saved.json'), join(folder, 'untouched.json')]
  for (const file of [saved, untouched]) writeFileSync(file, '{}')
  const heard: string[] = []
  onFileChange(saved, () => heard.push('saved'))
  onFileChange(untouched, () => heard.push('untouched'))
  onFileChange(saved, () => heard.push('ended'))()
  writeFileSync(saved, '{ "port": 81 }')
  vi.advanceTimersByTime(5000)
  expect(heard).toEqual(['saved'])
})

test.each([
  ['EBUSY', 'locked by another program'],
  ['EMFILE', 'cannot be read: EMFILE'],
])('a file that fails with %s is read again once it can be, and then left alone', (code, words) => {
  const file = join(folderWithFakeTimers(), 'config.json')
  writeFileSync(file, '{}')
  vi.mocked(openSync).mockImplementation(() => {
    throw Object.assign(new Error(code), { code })
  })
  const reads = [readJsonFile(file, 'en')]
  onTestFinished(onFileChange(file, () => reads.push(readJsonFile(file, 'en'))))
  vi.advanceTimersByTime(5000)
  vi.mocked(openSync).mockReset()
  vi.advanceTimersByTime(5000)
  expect(reads).toMatchObject([{ problem: { message: expect.stringContaining(words) } }, { kind: 'ok' }])
  expect(openSync).toHaveBeenCalledTimes(2)
})
