import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { provideSystemPackages } from '../../scripts/test-tools/apt'
import type { Status } from '../support/belfry'
import { startProcess } from '../support/process'
import type { Scratch } from '../support/scratch'

const SYSTEM_FILES = {
  // A silent name holds its thread for minutes, so whatever waits for one fails the test.
  // A burst of questions can overflow the server's socket, so a lost one must be asked again in good time.
  'resolv.conf': 'nameserver 127.0.0.1\nsearch lab.test\noptions timeout:6 attempts:5\n',
  hosts: '127.0.0.1 localhost listed.example.test\n',
  'nsswitch.conf': 'hosts: files dns\n',
}

/** A network that leads nowhere, with its own name server and a few other servers on loopback. It needs no root. */
export async function startPrivateNetwork(scratch: Scratch) {
  await provideSystemPackages(['busybox'])
  for (const [name, text] of Object.entries(SYSTEM_FILES)) await scratch.write(`etc/${name}`, text)
  const setUp = [
    // A cable to nowhere, or Belfry would find that this computer has no network.
    'busybox ip link add lan type veth',
    'busybox ip address add 192.0.2.1/32 dev lan',
    ...['lo', 'lan', 'veth0'].map((link) => `busybox ip link set ${link} up`),
    ...Object.keys(SYSTEM_FILES).map((name) => `mount --bind etc/${name} /etc/${name}`),
    // This computer's cache of names would ask its real name servers.
    '{ [ ! -d /var/run/nscd ] || mount -t tmpfs tmpfs /var/run/nscd; }',
    'exec "$@"',
  ].join(' && ')
  const servers = [process.execPath, join(import.meta.dirname, 'private-network-servers.mjs')]
  const holder = startProcess(scratch, 'unshare', [
    '--map-root-user',
    '--mount',
    '--net',
    'sh',
    '-c',
    setUp,
    'sh',
    ...servers,
  ])
  await holder.waitForOutput(/"ready"/)

  const enter = [`--target=${holder.pid}`, '--user', '--mount', '--net', '--preserve-credentials']
  const start = (...command: string[]) => startProcess(scratch, 'nsenter', [...enter, ...command])
  const belfry = (...args: string[]) => start(process.execPath, cliPath, ...args)
  return {
    start,
    belfry,
    status: async (): Promise<Partial<Status>> => JSON.parse((await belfry('status', '--json').exited).stdout || '{}'),
    /** The names that were looked up, the web requests and the mails, in order. */
    heard: (): { name?: string; path?: string; body?: string; mail?: string }[] =>
      (holder.output().match(/^\{.*\}\n/gm) ?? []).map((line) => JSON.parse(line)),
  }
}
