import { existsSync } from 'node:fs'
import { mkdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { provideDaemon } from '../../scripts/test-tools/daemons'
import { freePort } from './http'
import { processTree, runProcess, type Running, startProcess } from './process'
import type { Scratch } from './scratch'

export const USER = 'robot'
export const PASSWORD = 'robot-password'
const PASSWORD_HASH = '$6$belfry$pvAdVhlYbQ/uqXxfeMXkTYtBIoi6V76sUOBqaN7VftiXOC7Uz2HOkULscVvBHCP8vVSpMJQI0ZQtu4.vGnO5H/'

export interface Sshd {
  host: string
  port: number
  user: string
  password: string
  /** The private key that it accepts. */
  keyPath: string
  /** The remote user's home folder. */
  home: string
  /** The line for a known_hosts file. */
  knownHost(): Promise<string>
  /** What it has logged since `start`, with one `Accepted` line for each login. */
  log(): string
  /** Ends the server and every connection, as a power cut would. */
  stop(): Promise<void>
  start(): Promise<void>
  /** Restarts it with another host key. */
  changeHostKey(): Promise<void>
  expirePassword(): Promise<unknown>
}

/** A day of 0 for the last change means that the password must be changed at the next login. */
const shadowLine = (expired: boolean) => `${USER}:${PASSWORD_HASH}:${expired ? 0 : 19_000}::::::\n`

/** The environment that gives a server one account, kept in `dir` with its home, in place of the system's. */
export async function ownAccounts(scratch: Scratch, dir: string, shell = '/bin/sh') {
  const [uid, gid] = [process.getuid!(), process.getgid!()]
  const user = `${USER}:${PASSWORD_HASH}:${uid}:${gid}::${join(dir, 'home')}:${shell}`
  return {
    LD_PRELOAD: 'libnss_wrapper.so',
    NSS_WRAPPER_PASSWD: await scratch.write(join(dir, 'passwd'), `${user}\nsshd:*:65534:65534::/run/sshd:/bin/false\n`),
    NSS_WRAPPER_GROUP: await scratch.write(join(dir, 'group'), `${USER}:x:${gid}:\n`),
    NSS_WRAPPER_SHADOW: await scratch.write(join(dir, 'shadow'), shadowLine(false)),
  }
}

/** A real OpenSSH server on loopback. `settings` are sshd_config lines, which win over the defaults. */
export async function startSshd(scratch: Scratch, settings: string[] = [], shell = '/bin/sh'): Promise<Sshd> {
  const daemon = await provideDaemon('sshd')
  const port = await freePort()
  const dir = join(scratch.dir, `sshd-${port}`)
  const [home, hostKey, keyPath] = [join(dir, 'home'), join(dir, 'host_key'), join(dir, 'id_ed25519')]
  await mkdir(home, { recursive: true })
  // As root, sshd insists on this empty folder for its unprivileged half.
  if (process.getuid!() === 0) await mkdir('/run/sshd', { recursive: true, mode: 0o755 })

  async function newKey(path: string) {
    await rm(path, { force: true })
    await runProcess(scratch, 'ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path])
  }
  await Promise.all([newKey(hostKey), newKey(keyPath)])

  // From version 9.8 sshd is several programs.
  const parts = Object.entries({ SshdSessionPath: 'sshd-session', SshdAuthPath: 'sshd-auth' })
    .map(([setting, name]) => [setting, join(daemon.prefix, 'usr/lib/openssh', name)] as const)
    .flatMap(([setting, path]) => (existsSync(path) ? `${setting} "${path}"` : []))
  const config = await scratch.write(
    join(dir, 'sshd_config'),
    [
      ...settings,
      ...parts,
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey "${hostKey}"`,
      `AuthorizedKeysFile "${keyPath}.pub"`,
      'PidFile none',
      'StrictModes no',
      'PermitRootLogin yes\n',
    ].join('\n'),
  )
  const env = { ...daemon.env, ...(await ownAccounts(scratch, dir, shell)) }

  let running: Running | undefined
  const sshd: Sshd = {
    host: '127.0.0.1',
    port,
    user: USER,
    password: PASSWORD,
    keyPath,
    home,
    knownHost: async () => `[127.0.0.1]:${port} ${(await readFile(`${hostKey}.pub`, 'utf8')).trim()}\n`,
    log: () => running?.output() ?? '',
    async start() {
      running = startProcess(scratch, daemon.command, ['-D', '-e', '-f', config], { env })
      scratch.defer(sshd.stop)
      await running.waitForOutput(/Server listening/)
    },
    async stop() {
      if (running?.child.exitCode !== null || running.child.signalCode) return
      // Connections live on when only the listener ends.
      for (const pid of processTree(running.pid)) {
        try {
          process.kill(pid, 'SIGKILL')
        } catch {
          // It had just ended.
        }
      }
      await running.exited
    },
    expirePassword: () => scratch.write(join(dir, 'shadow'), shadowLine(true)),
    async changeHostKey() {
      await sshd.stop()
      await newKey(hostKey)
      await sshd.start()
    },
  }
  await sshd.start()
  return sshd
}
