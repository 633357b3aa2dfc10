import { join } from 'node:path'
import { provideDaemon } from '../../scripts/test-tools/daemons'
import { freePort } from './http'
import { runProcess, startProcess } from './process'
import type { Scratch } from './scratch'
import { ownAccounts, PASSWORD, USER } from './sshd'

/** A real Dropbear on loopback, with a host key and a user's key of one type. */
export async function startDropbear(scratch: Scratch, keyType: 'ed25519' | 'rsa' | 'ecdsa') {
  const daemon = await provideDaemon('dropbear')
  const port = await freePort()
  const dir = join(scratch.dir, `dropbear-${port}`)
  const [home, hostKey, keyPath] = [join(dir, 'home'), join(dir, 'host_key'), join(dir, 'id')]
  const env = { ...daemon.env, ...(await ownAccounts(scratch, dir)) }

  const keyTool = join(daemon.prefix, 'usr/bin/dropbearkey')
  const printed = await runProcess(scratch, keyTool, ['-t', keyType, '-f', hostKey], { env: daemon.env })
  const publicKey = /^\S+ AAAA\S+/m.exec(printed)![0]
  await runProcess(scratch, 'ssh-keygen', ['-q', '-t', keyType, '-N', '', '-f', keyPath])
  const userKey = await runProcess(scratch, 'ssh-keygen', ['-y', '-f', keyPath])
  await scratch.write(join(home, '.ssh/authorized_keys'), userKey)

  const args = ['-F', '-E', '-r', hostKey, '-p', `127.0.0.1:${port}`, '-P', join(dir, 'pid')]
  const running = startProcess(scratch, daemon.command, args, { env })
  await running.waitForOutput(/Not backgrounding/)
  const knownHost = async () => `[127.0.0.1]:${port} ${publicKey}\n`
  return { host: '127.0.0.1', port, user: USER, password: PASSWORD, keyPath, home, knownHost, log: running.output }
}
