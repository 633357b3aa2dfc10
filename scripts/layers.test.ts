import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { remove } from '#shared/node/paths'

const ALLOWED = {
  'alerts/down.ts': `export * from '../checks'`,
  'desktop/beside.ts': `export * from '../cli/main'\nexport * from 'electron'`,
  'model/type.ts': `export type { Sleep } from '../kernel/clock'`,
  'history/queries/own.ts': `export * from './checks'`,
  'history/up.test.ts': `export * from '../activity'`,
}
const REFUSED = {
  'kernel/up.ts': `export * from '../model/tally'`,
  'hub/link/type.ts': `export type { Activity } from '../../activity'`,
  'channels/dynamic.ts': `export const load = () => import('../alerts')`,
  'net/inline-type.ts': `export type Checks = import('../checks').Checks`,
  'checks/beside.ts': `export * from '../channels/courier'`,
  'report/up.ts': `export * from '../app/status'`,
  'app/up.ts': `export * from '../cli/main'`,
  'app/electron.ts': `export * from 'electron'`,
  'model/disk.ts': `export * from 'node:fs'`,
  'model/files.ts': `export * from '#shared/node/json-file'`,
}

test('the linter lets imports run downward only', () => {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-layers-'))
  onTestFinished(() => remove(folder))
  copyFileSync('.oxlintrc.json', join(folder, '.oxlintrc.json'))
  for (const [name, text] of Object.entries({ ...ALLOWED, ...REFUSED })) {
    const file = join(folder, 'src-main', name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
  }
  const oxlint = resolve('node_modules/oxlint/bin/oxlint')
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format=json'], { cwd: folder, encoding: 'utf8' })
  const named = JSON.parse(stdout).diagnostics.map(({ filename }) =>
    filename.replaceAll('\\', '/').replace('src-main/', ''),
  )
  expect(named.sort()).toEqual(Object.keys(REFUSED).sort())
}, 30_000)
