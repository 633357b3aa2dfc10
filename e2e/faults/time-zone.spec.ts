import { mkdir, readFile, rename, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { startProcess } from '../support/process'
import { expect, test } from '../support/test'

/** 26 hours apart, so never on the same day. */
const [WEST, EAST] = ['Etc/GMT+12', 'Pacific/Kiritimati']
const today = (timeZone: string) => new Date().toLocaleDateString('sv', { timeZone })

test('the running app follows the system’s time zone', { tag: '@linux' }, async ({ belfry, scratch }) => {
  const etc = join(scratch.dir, 'etc')
  await mkdir(etc)
  async function setZone(zone: string) {
    await symlink(`/usr/share/zoneinfo/${zone}`, join(etc, 'next'))
    await rename(join(etc, 'next'), join(etc, 'localtime'))
  }
  await setZone(WEST)
  // Only this process sees the other /etc.
  const inNamespace = ['--map-root-user', '--mount', 'sh', '-c', 'unset TZ; mount --bind "$0" /etc && exec "$@"', etc]
  const server = startProcess(scratch, 'unshare', [...inNamespace, process.execPath, cliPath, 'serve', '--port', '0'])
  await server.waitForOutput(/Dashboard: /)
  const isTodayIn = async (zone: string) => (await belfry.api('history.cost', { days: 1 })).days[0].day === today(zone)
  await expect.poll(() => isTodayIn(WEST)).toBe(true)

  await setZone(EAST)
  await expect.poll(() => isTodayIn(EAST)).toBe(true)
  await expect
    .poll(() => readFile(join(belfry.home, 'belfry.log'), 'utf8').catch(String), { timeout: 20_000 })
    .toMatch(/clock: The time zone has changed.*GMT\+1400/)
})
