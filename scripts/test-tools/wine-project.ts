import { cp, readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { root } from '../support/paths'
import { run } from '../support/run'
import { digest } from './cache'
import { cachedOnDriveC } from './wine'

const NOT_COPIED = new Set(['.git', '.ready', 'node_modules', 'dist', 'test-results'])

/** A folder on drive C: that holds the project's dependencies as npm installs them on Windows. */
export async function provideWindowsProject(): Promise<string> {
  // A folder for each checkout, so that two can be tested at once.
  return cachedOnDriveC(`belfry-${digest(root + (await readFile(join(root, 'package-lock.json'))))}`, async (dir) => {
    for (const file of ['package.json', 'package-lock.json']) await cp(join(root, file), join(dir, file))
    const flags = ['--ignore-scripts', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund']
    await run('npm', ['ci', '--prefix', dir, '--os=win32', '--cpu=x64', ...flags], { cwd: dir })
  })
}

/** Makes the project on drive C: the same as this one, with its build. */
export async function copyProject(project: string): Promise<void> {
  const entriesOf = async (dir: string) => (await readdir(dir)).filter((name) => !NOT_COPIED.has(name))
  for (const name of await entriesOf(project)) await rm(join(project, name), { recursive: true })
  for (const name of await entriesOf(root)) await cp(join(root, name), join(project, name), { recursive: true })
}
