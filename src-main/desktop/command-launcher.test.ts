import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { remove } from '#shared/node/paths'
import { commandWords, installLauncher, launcherOf } from './command-launcher'

test('takes the words after the first --, and only when asked to be the command', () => {
  expect(commandWords(['app', '--belfry-command', '--', 'ack', '--', '-x'])).toEqual(['ack', '--', '-x'])
  expect(commandWords(['app', '--hidden', '--', '--belfry-command'])).toBeUndefined()
})

test('follows an app that has moved, and leaves a command of another’s alone', () => {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-launcher-'))
  onTestFinished(() => remove(folder))
  const path = join(folder, 'bin', 'belfry')
  for (const program of ['old-place', 'new-place']) installLauncher(program, path)
  expect(readFileSync(path, 'utf8')).toContain('new-place')
  writeFileSync(path, 'from npm')
  installLauncher('old-place', path)
  expect(readFileSync(path, 'utf8')).toBe('from npm')
})

test('keeps a Chinese user name out of a batch file', () => {
  vi.stubEnv('LOCALAPPDATA', 'C:\\Users\\李\\AppData\\Local')
  onTestFinished(() => void vi.unstubAllEnvs())
  const text = launcherOf('C:\\Users\\李\\AppData\\Local\\Programs\\100%\\Belfry.exe', 'win32')
  expect(text).toContain('"%LOCALAPPDATA%\\Programs\\100%%\\Belfry.exe" --belfry-command -- %*')
})
