import { oneDecimal } from '#shared/node/readings-figures'
import { absent } from './absent'

export async function readTemperature(): Promise<number> {
  const { cpuTemperature } = await import('systeminformation/cpu-temperature')
  const { main } = await cpuTemperature()
  // Firmware with no sensor reports 0 °C or absolute zero.
  if (main && main > -60) return oneDecimal(main)
  if (process.platform === 'win32') throw absent((say) => say.noTemperatureOnWindows)
  throw absent((say) => (process.platform === 'darwin' ? say.noTemperatureOnMac : say.noTemperature))
}
