import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import which from 'which'
import { run } from '../support/run'
import { aptGet, hasApt, provideSystemPackages, withPackageLists } from './apt'
import { cached } from './cache'

const DAEMONS = {
  // nss_wrapper gives sshd accounts of its own, so that the system needs no new user.
  sshd: { packages: ['openssh-server', 'libnss-wrapper'], folder: 'usr/sbin' },
  dropbear: { packages: ['dropbear-bin', 'libnss-wrapper'], folder: 'usr/sbin' },
  mosquitto: { packages: ['mosquitto'], folder: 'usr/sbin' },
  prometheus: { packages: ['prometheus'], folder: 'usr/bin' },
  'prometheus-blackbox-exporter': { packages: ['prometheus-blackbox-exporter'], folder: 'usr/bin' },
}

export interface Daemon {
  command: string
  /** Lets it find the libraries that were unpacked with it. */
  env: NodeJS.ProcessEnv
  /** Where its package was unpacked, or `/` for the system's own copy. */
  prefix: string
}

async function download(packages: string[], dir: string): Promise<void> {
  const plan = await aptGet(['install', '--simulate', '--no-install-recommends', ...packages])
  const libraries = [...plan.matchAll(/^Inst (lib(?!js-)\S+)/gm)].map((match) => match[1]!)
  await aptGet(['download', ...new Set([...packages, ...libraries])], dir)
}

/** A server from Debian's package, unpacked into the cache: installing it would leave it running as a service. */
export async function provideDaemon(name: keyof typeof DAEMONS): Promise<Daemon> {
  if (!(await hasApt())) return { command: await which(name), env: {}, prefix: '/' }
  if (name === 'sshd' || name === 'dropbear') await provideSystemPackages(['openssh-client'])
  const prefix = await cached(name, async (dir) => {
    await withPackageLists(() => download(DAEMONS[name].packages, dir))
    for (const file of await readdir(dir)) {
      await run('dpkg', ['-x', file, '.'], { cwd: dir })
      await rm(join(dir, file))
    }
  })
  const triplet = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`
  const libraryDirs = ['usr/lib', `usr/lib/${triplet}`, `lib/${triplet}`].map((dir) => join(prefix, dir))
  return { command: join(prefix, DAEMONS[name].folder, name), env: { LD_LIBRARY_PATH: libraryDirs.join(':') }, prefix }
}
