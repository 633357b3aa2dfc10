import { mkdir, readFile } from 'node:fs/promises'
import { createDriver } from '../../src-main/checks/kinds/ssh'
import { createProbes } from '../../src-main/checks/kinds/testing/probes'
import type { Scratch } from '../support/scratch'
import type { Sshd } from '../support/sshd'

export const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0
export const isAlive = (pid: string) =>
  readFile(`/proc/${pid.trim()}/stat`, 'utf8').then(
    (stat) => !/\) Z/.test(stat),
    () => false,
  )

/** The checks run in this process, as the scratch user. */
export async function setUp(scratch: Scratch, sshd: Pick<Sshd, 'host' | 'port' | 'user' | 'keyPath' | 'knownHost'>) {
  const realHome = process.env.HOME
  process.env.HOME = scratch.home
  await mkdir(scratch.belfryHome, { recursive: true })
  const probes = createProbes(createDriver, scratch.belfryHome, scratch.env)
  scratch.defer(() => {
    probes.close()
    process.env.HOME = realHome
  })
  const { host, port, user, keyPath: keyFile } = sshd
  const open = (more: object = {}) =>
    probes.open({ kind: 'ssh', host, port, user, keyFile, command: 'echo up', ...more })
  const writeKnownHosts = (text: string) => scratch.write('home/.ssh/known_hosts', text)
  await writeKnownHosts(await sshd.knownHost())
  return {
    open,
    writeKnownHosts,
    /** One run on a connection of its own. */
    async once(more: object = {}) {
      const check = open(more)
      return check.reasons().finally(() => check.probe.close?.())
    },
    hostKey: (await sshd.knownHost()).replace(/^\S+ /, ''),
  }
}
