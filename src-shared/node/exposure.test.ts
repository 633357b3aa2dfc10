import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { canWriteHome, isInTemp } from './exposure'

const user = resolve('/users/me')
const home = join(user, '.dsh', 'belfry')

test.each([
  [join(user, 'project'), 'workspace-write', home, false],
  [user, 'workspace-write', home, true],
  [user, 'read-only', home, false],
  [join(user, 'project'), 'danger-full-access', home, true],
  [join(user, 'project'), 'workspace-write', join(tmpdir(), 'belfry'), true],
])('a session in %s with %s can write to %s: %s', (cwd, sandboxMode, folder, can) => {
  expect(canWriteHome({ cwd, sandboxMode }, folder)).toBe(can)
})

test.skipIf(process.platform === 'win32')('/tmp is open whatever the temp folder is', () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('TMPDIR', '/var/folders/x')
  expect([isInTemp('/tmp/belfry'), isInTemp('/var/folders/x/belfry'), isInTemp(home)]).toEqual([true, true, false])
})

test('a home that is a link into the temp folder is open', () => {
  const cache = resolve('node_modules', '.cache')
  mkdirSync(cache, { recursive: true })
  const folder = mkdtempSync(join(cache, 'belfry-'))
  const target = mkdtempSync(join(tmpdir(), 'belfry-'))
  onTestFinished(() => [folder, target].forEach((made) => rmSync(made, { recursive: true })))
  symlinkSync(target, join(folder, 'home'), 'junction')
  expect(isInTemp(join(folder, 'home'))).toBe(true)
})
