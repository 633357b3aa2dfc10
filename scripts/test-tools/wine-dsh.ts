import { cp, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { root } from '../support/paths'
import { digest } from './cache'
import { installDsh } from './dsh'
import { providePnpm } from './pnpm'
import { cachedOnDriveC, windowsPath } from './wine'

export interface WindowsDsh {
  /** The folder that holds DSH's `node_modules`. Its home must be below it. */
  host: string
  /** The arguments with which Windows' Node runs DSH. */
  args: string[]
  /** Holds `dsh.cmd` and `pnpm.cmd`, for PATH. */
  binDir: string
}

const FOR_WINDOWS = ['--os=win32', '--cpu=x64', '--ignore-scripts']

/** DSH and pnpm on drive C:, with the packages that they have on Windows. */
export async function provideWindowsDsh(): Promise<WindowsDsh> {
  const [script, pnpm] = await Promise.all([installDsh(cachedOnDriveC, FOR_WINDOWS), providePnpm()])
  const preload = await readFile(join(root, 'scripts', 'test-tools', 'wine-dsh-preload.cjs'), 'utf8')
  const argsFor = (dir: string, main: string) => ['--require', ...[join(dir, 'preload.cjs'), main].map(windowsPath)]
  const binDir = await cachedOnDriveC(`commands-${digest(pnpm + script + preload)}`, async (dir) => {
    await writeFile(join(dir, 'preload.cjs'), preload)
    await cp(join(dirname(pnpm), '..'), join(dir, 'package'), { recursive: true })
    for (const [name, main] of Object.entries({ dsh: script, pnpm: join(dir, 'package', 'bin', 'pnpm.cjs') })) {
      await writeFile(join(dir, `${name}.cmd`), `@node ${argsFor(dir, main).join(' ')} %*\r\n`)
    }
  })
  return { host: script.slice(0, script.lastIndexOf('/node_modules/')), args: argsFor(binDir, script), binDir }
}
