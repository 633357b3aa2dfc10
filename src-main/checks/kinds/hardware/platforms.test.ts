import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder, write } from '../../testing/app'
import { parseWindowsCharge, readLinuxCharge } from './battery'
import { busiest, namesOf, parseMacProcesses } from './processes'

it('knows which of the states of Win32_Battery are on mains', () => {
  const onMains = (status: number) => parseWindowsCharge(`${status} 7\r\n`)?.isPluggedIn
  expect([1, 2, 3, 4, 5, 6, 7, 8, 9, 11].filter(onMains)).toEqual([2, 3, 6, 7, 8, 9, 11])
  expect(parseWindowsCharge('10 0\r\n5 3\r\n')).toEqual({ percent: 3, isPluggedIn: false })
  for (const none of ['', '2 \r\n', '10 0\r\n']) expect(parseWindowsCharge(none)).toBeUndefined()
})

const battery = (STATUS: string, more: object = { CAPACITY: 100 }) => ({ type: 'Battery', STATUS, PRESENT: 1, ...more })
const mains = (ONLINE: number) => ({ type: 'Mains', ONLINE })
const mouse = battery('Discharging', { SCOPE: 'Device', ONLINE: 1, CAPACITY: 5 })

it.each([
  [{ ADP1: mains(1), BAT0: battery('Full') }, [100, true]],
  [{ ACAD: mains(1), BAT1: battery('Not charging', { CAPACITY: 80 }) }, [80, true]],
  [{ ADP1: mains(0), BAT0: battery('Full') }, [100, false]],
  [{ AC: mains(0), BAT2: battery('Discharging', { CAPACITY: 0 }) }, [0, false]],
  [{ AC: mains(0), 'ucsi-source-psy-USBC000-001': { type: 'USB', ONLINE: 1 }, BAT0: battery('Full') }, [100, true]],
  [{ CMB0: battery('Full') }, [100, true]],
  [
    { BAT0: battery('Unknown', { PRESENT: 0 }), BAT1: battery('Discharging', { ENERGY_NOW: 1, ENERGY_FULL: 4 }) },
    [25, false],
  ],
  [{ hidpp_battery_0: mouse, 'macsmc-battery': battery('Charging', { CHARGE_NOW: 1, CHARGE_FULL: 2 }) }, [50, true]],
  [{ hidpp_battery_0: mouse, AC: mains(1) }, undefined],
])('reads the power supplies of Linux: %j', async (supplies, expected) => {
  const root = temporaryFolder()
  for (const [name, { type, ...values }] of Object.entries<any>(supplies)) {
    const lines = Object.entries({ NAME: name, ...values }).map(([key, value]) => `POWER_SUPPLY_${key}=${value}\n`)
    write(join(root, name, 'type'), `${type}\n`)
    write(join(root, name, 'uevent'), lines.join(''))
  }
  const charge = await readLinuxCharge(root)
  expect(charge && [charge.percent, charge.isPluggedIn]).toEqual(expected)
})

it('names the processes of macOS by their programs and scripts', () => {
  const chrome = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
  const all = parseMacProcesses(
    `  501 S+     0:01.50  40960 node
  502 S+     0:00.01   1024 tail
  503 S    125:03.25 204800 ${chrome}
  504 Z      0:00.00      0 <defunct>
  505 Ss     0:00.20   2048 -zsh
12345 Ss     0:00.20   2048 postgres: logger
`,
    `  501 node dist/server.js
  502 tail logs/nginx
  503 ${chrome} --restore /tmp/redis
  504 <defunct>
  505 -zsh
12345 postgres: logger
`,
  )
  expect(namesOf(all)).toEqual(['node', 'server.js', 'tail', 'Google Chrome', 'zsh', '-zsh', 'postgres'])
  expect(busiest(all)[0]).toEqual({ Name: 'Google Chrome', CPU: 7503.25, WorkingSet64: 204800 * 1024 })
})
