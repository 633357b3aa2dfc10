import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join, relative, win32 } from 'node:path'
import which from 'which'
import { root } from '../support/paths'
import { run } from '../support/run'
import { provideSystemPackages } from './apt'
import { cached, cacheDir } from './cache'

const NODE_FOLDER = 'node-22'
const prefix = join(cacheDir, 'wine')
const driveC = join(prefix, 'drive_c')

/** How Windows programs name a file that is below `driveC`. */
export const windowsPath = (path: string) => win32.join('C:\\', relative(driveC, path))

/** Node's arguments for running Windows' Node. They need `wineEnv`. */
export const windowsNode = [
  join(root, 'scripts', 'test-tools', 'wine-relay.mjs'),
  join(driveC, NODE_FOLDER, 'env', 'node.exe'),
]

export const wineEnv = {
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Wine would otherwise offer to download Mono and Gecko, and add entries to the user's own menus.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  WINEPATH: windowsPath(join(driveC, NODE_FOLDER, 'env')),
  LC_ALL: 'C.UTF-8',
  DISPLAY: '',
  WAYLAND_DISPLAY: '',
}

/** Like `cached`, for a folder at the top of drive C:. It needs no Wine, so downloads need not wait for that. */
export async function cachedOnDriveC(name: string, install: (dir: string) => Promise<unknown>): Promise<string> {
  await mkdir(driveC, { recursive: true })
  return cached(relative(cacheDir, join(driveC, name)), install)
}

async function need(command: string, why: string): Promise<void> {
  if (!(await which(command, { nothrow: true }))) throw new Error(`The Windows tests need \`${command}\`, ${why}.`)
}

/** Addons written in Rust, such as Vite's, import a function that Wine 8 has only under its older name. */
async function addProcessPrng(work: string): Promise<void> {
  const library = join(driveC, 'windows', 'system32', 'bcryptprimitives.dll')
  if (existsSync(library)) return
  const definition = join(work, 'forward.def')
  await writeFile(definition, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n')
  await run('ld', ['-m', 'i386pep', '--shared', '-e', '0', '-o', library, definition])
}

async function provideWindows10(): Promise<void> {
  await provideSystemPackages(['wine', 'wine64', 'binutils'])
  await need('wine', "which runs Windows' Node")
  await need('ld', 'from GNU binutils')
  await cachedOnDriveC('set-up', async (dir) => {
    await run('wine', ['wineboot', '--init'], { env: wineEnv })
    await run('wine', ['winecfg', '-v', 'win10'], { env: wineEnv })
    await addProcessPrng(dir)
    // The registry is saved when the server ends.
    await run('wineserver', ['--wait'], { env: wineEnv })
  })
}

function provideNodeExe(): Promise<unknown> {
  return cachedOnDriveC(NODE_FOLDER, async (dir) => {
    await need('micromamba', "which fetches Windows' Node from conda-forge")
    const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge', 'nodejs=22']
    await run('micromamba', ['create', '-y', '-r', join(dir, 'mamba'), '-p', join(dir, 'env'), ...source])
  })
}

/** Windows' Node, in a Wine that passes for Windows 10. */
export async function provideWine(): Promise<void> {
  await Promise.all([provideNodeExe(), provideWindows10()])
}

/** Starts Wine's services, and has them stay for 30 s after the last program, so that no test waits for a boot. */
export async function bootWine(): Promise<void> {
  // With pipes, the services would inherit them and hold them open.
  const quietly = { env: { ...process.env, ...wineEnv }, stdio: 'ignore' } as const
  const [code] = await once(spawn('wineserver', ['-p30'], quietly), 'exit')
  const wasUp = code !== 0
  if (!wasUp) await once(spawn('wine', ['wineboot'], quietly), 'exit')
}
