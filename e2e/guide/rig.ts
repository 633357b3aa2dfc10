import { appendFile, chmod, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { startFarOverSsh } from '../computers/rig'
import { startRobot } from '../support/robot'
import type { Scratch } from '../support/scratch'
import { startSshd } from '../support/sshd'

/** The guide's robot and server, each behind a real sshd that takes the user's own key. Only the server's key is known. */
export async function startHosts(scratch: Scratch) {
  const robot = await startRobot(scratch)
  const [sshd, server] = await Promise.all([
    startSshd(scratch, [`SetEnv "PATH=${dirname(robot.armctl)}:/usr/bin:/bin"`]),
    startFarOverSsh(scratch),
  ])
  await chmod(await scratch.write(join(scratch.home, '.ssh/id_ed25519'), await readFile(sshd.keyPath)), 0o600)
  await appendFile(`${server.sshd.keyPath}.pub`, await readFile(`${sshd.keyPath}.pub`))

  const hosts = {
    'pi@robot.local': `${sshd.user}@${sshd.host}:${sshd.port}`,
    'me@build.local': `${server.row.host}:${server.row.port}`,
  }
  /** The text with these two in place of the guide's hosts. Any other host is refused, so that it is never contacted. */
  const onLoopback = (text: string) =>
    text.replace(/\w+@[\w.]+|https?:\/\/[^\s"]+/g, (host) => {
      if (!hosts[host]) throw new Error(`Nothing stands in for ${host}`)
      return hosts[host]
    })
  return { robot, sshd, server, hosts, onLoopback }
}
