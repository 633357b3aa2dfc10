import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { cliPath, root } from '../../scripts/support/paths'
import { LOOPBACK_ONLY_FLAGS } from '../support/browser'
import { addElectron } from '../support/electron'
import { startProcess } from '../support/process'
import { expect, test } from '../support/test'

const READ_ONLY = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"'
const withReadOnly = (folder: string, ...command: string[]) => [
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  READ_ONLY,
  folder,
  ...command,
]

test('every command says plainly that the folder is read-only', { tag: '@linux' }, async ({ belfry, scratch }) => {
  await (await belfry.serve()).stop()
  const empty = join(scratch.dir, 'empty')
  await mkdir(empty)
  await scratch.write('workspace/runtime-checks.json', [{ kind: 'file', path: '.' }])

  for (const [mounted, home] of [
    [belfry.home, belfry.home],
    [empty, join(empty, 'belfry')],
  ]) {
    const run = (...args: string[]) =>
      startProcess(scratch, 'unshare', withReadOnly(mounted, process.execPath, cliPath, ...args), {
        env: { BELFRY_HOME: home },
      }).exited
    for (const args of [
      [],
      ['serve'],
      ['doctor'],
      ['plugin', 'install', '--watch-only'],
      ['trust', scratch.workspace],
    ]) {
      const { code, stdout, stderr } = await run(...args)
      expect([code, stdout + stderr], args.join(' ')).toEqual([1, expect.stringMatching(`${home}.*read-only`)])
      expect(stdout + stderr).not.toContain('EROFS')
    }
    expect((await run('check')).stderr).toBe('')
  }
})

test('so does installing the plugin, when the folder is DSH’s', { tag: '@linux' }, async ({ scratch }) => {
  const command = withReadOnly(scratch.home, process.execPath, cliPath, 'plugin', 'install')
  const { code, stderr } = await startProcess(scratch, 'unshare', command).exited
  expect([code, stderr]).toEqual([1, expect.stringMatching(`^Cannot write to ${scratch.dshHome}.*read-only`)])
})

test('so does the tray app', { tag: '@linux' }, async ({ belfry, scratch, desktop: _desktop }) => {
  await (await belfry.serve()).stop()
  const { executable } = await addElectron(scratch)
  const app = [executable, '--no-sandbox', ...LOOPBACK_ONLY_FLAGS, root, '--hidden']
  const { code, stderr } = await startProcess(scratch, 'unshare', withReadOnly(belfry.home, ...app)).exited
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${belfry.home}: the file system is read-only`)])
})
