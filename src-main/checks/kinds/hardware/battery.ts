import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { oneDecimal } from '#shared/node/readings-figures'
import { runProcess } from '#shared/node/subprocess'
import { absent } from './absent'

/** Win32_Battery's codes for the two states that Windows reports in practice. */
const [ON_BATTERY, ON_MAINS] = [1, 2]
/** Discharging, low and critical. Those that are low or critical while charging have codes of their own. */
const WINDOWS_ON_BATTERY = [1, 4, 5]
const WINDOWS_NO_BATTERY = 10
const WINDOWS_QUERY =
  'Get-CimInstance Win32_Battery | ForEach-Object { $_.BatteryStatus, $_.EstimatedChargeRemaining -join [char]32 }'
const TIMEOUT_MS = 30_000

interface Charge {
  percent: number
  isPluggedIn: boolean
}

async function readSupply(folder: string): Promise<Record<string, string | undefined>> {
  const read = (name: string) => readFile(join(folder, name), 'utf8').catch(() => '')
  const values = [...(await read('uevent')).matchAll(/^POWER_SUPPLY_(\w+)=(.*)/gm)].map(([, key, value]) => [
    key,
    value,
  ])
  // Older kernels leave the type out of uevent.
  return { TYPE: (await read('type')).trim(), ...Object.fromEntries(values) }
}

/** Firmware names supplies as it likes, so they are told by their type. A mouse's battery has the scope `Device`. */
export async function readLinuxCharge(root = '/sys/class/power_supply'): Promise<Charge | undefined> {
  const names = (await readdir(root).catch(() => [])).sort()
  const supplies = (await Promise.all(names.map((name) => readSupply(join(root, name))))).filter(
    ({ SCOPE, PRESENT }) => SCOPE !== 'Device' && PRESENT !== '0',
  )
  const batteries = supplies.filter(({ TYPE }) => TYPE === 'Battery')
  const adapters = supplies.filter(({ TYPE, ONLINE }) => TYPE !== 'Battery' && ONLINE !== undefined)
  const percent = batteries
    .map(({ CAPACITY, ENERGY_NOW, ENERGY_FULL, CHARGE_NOW, CHARGE_FULL }) =>
      CAPACITY ? Number(CAPACITY) : (100 * Number(ENERGY_NOW ?? CHARGE_NOW)) / Number(ENERGY_FULL ?? CHARGE_FULL),
    )
    .find(Number.isFinite)
  const states = batteries.map(({ STATUS }) => STATUS)
  const isIdleOnMains = !states.includes('Discharging') && (states.includes('Full') || states.includes('Not charging'))
  const isPluggedIn =
    states.includes('Charging') || (adapters.length > 0 ? adapters.some(({ ONLINE }) => ONLINE !== '0') : isIdleOnMains)
  return percent === undefined ? undefined : { percent: Math.min(percent, 100), isPluggedIn }
}

/** One battery a line: its status, then its charge. */
export function parseWindowsCharge(text: string): Charge | undefined {
  const [first] = [...text.matchAll(/^(\d+) (\d+)\s*$/gm)]
    .map(([, status, percent]) => ({ status: Number(status), percent: Number(percent) }))
    .filter(({ status }) => status !== WINDOWS_NO_BATTERY)
  return first && { percent: first.percent, isPluggedIn: !WINDOWS_ON_BATTERY.includes(first.status) }
}

// systeminformation hides the status, and takes low and critical for charging.
async function readWindowsCharge(): Promise<Charge | undefined> {
  const argv = ['powershell', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY]
  const { exitCode, errorCode, end, stdout, stderr } = await runProcess(argv, { timeoutMs: TIMEOUT_MS })
  if (exitCode !== 0) throw new Error(`PowerShell: ${errorCode ?? (stderr.trim() || end)}`)
  return parseWindowsCharge(stdout)
}

async function readChargeElsewhere(): Promise<Charge | undefined> {
  const { battery } = await import('systeminformation/battery')
  const [first] = await battery()
  if (typeof first?.percent !== 'number' || !(first.percent > 0 || first.maxCapacity)) return undefined
  return { percent: first.percent, isPluggedIn: Boolean(first.isCharging || first.acConnected) }
}

const READERS: Partial<Record<NodeJS.Platform, () => Promise<Charge | undefined>>> = {
  linux: readLinuxCharge,
  win32: readWindowsCharge,
}

export async function readBattery() {
  const charge = await (READERS[process.platform] ?? readChargeElsewhere)()
  if (!charge) throw absent((say) => say.noBattery)
  // A full battery on mains counts as charging, so that the rule "charging equals true" means "plugged in".
  const charging = charge.isPluggedIn
  return { percent: oneDecimal(charge.percent), charging, status: charging ? ON_MAINS : ON_BATTERY }
}
