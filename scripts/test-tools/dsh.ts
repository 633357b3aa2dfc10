import { cp, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { root } from '../support/paths'
import { run } from '../support/run'
import { cached, digest } from './cache'
import { provideNode } from './node'
import { providePnpm } from './pnpm'

export interface DshInstall {
  /** A Node that is new enough for DSH. */
  node: string
  /** DSH's entry script. Its own packages resolve from here. */
  script: string
  /** Holds the commands `dsh` and `pnpm`, for PATH. */
  binDir: string
}

// DSH's own version ranges pick Cordis packages that crash it at boot, so the host pins them and keeps a lock file.
const hostSource = join(root, 'scripts', 'test-tools', 'dsh-host')

function writeLauncher(path: string, node: string, script: string) {
  return process.platform === 'win32'
    ? writeFile(`${path}.cmd`, `@"${node}" "${script}" %*\r\n`)
    : writeFile(path, `#!/bin/sh\nexec "${node}" "${script}" "$@"\n`, { mode: 0o755 })
}

/** Installs DSH in a folder that `cache` gives, and returns the entry script. */
export async function installDsh(cache = cached, moreFlags: string[] = []): Promise<string> {
  const [node, pnpm] = await Promise.all([provideNode(), providePnpm()])
  const host = await cache(`dsh-${digest(await readFile(join(hostSource, 'pnpm-lock.yaml')))}`, async (dir) => {
    await cp(hostSource, dir, { recursive: true })
    const flags = ['--frozen-lockfile', '--config.node-linker=hoisted', ...moreFlags]
    await run(node, [pnpm, 'install', ...flags], { cwd: dir })
  })
  return join(host, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
}

export async function provideDsh(): Promise<DshInstall> {
  const [node, pnpm, script] = await Promise.all([provideNode(), providePnpm(), installDsh()])
  const binDir = await cached(`commands-${digest([node, pnpm, script].join())}`, async (dir) => {
    await writeLauncher(join(dir, 'dsh'), node, script)
    await writeLauncher(join(dir, 'pnpm'), node, pnpm)
  })
  return { node, script, binDir }
}
