import { MINUTE } from '#shared/time'
import { readBattery } from '../../checks/kinds/hardware/battery'
import { Trouble } from '../../net/trouble'
import type { Power } from './evening'

/** On Windows a reading starts PowerShell. */
const FRESH_MS = MINUTE / 4

let last: { at: number; power: Promise<Power> } | undefined

/** A computer with no battery is on mains. */
export function readPower(): Promise<Power> {
  if (last && performance.now() - last.at < FRESH_MS) return last.power
  const power = readBattery().then(
    ({ charging }): Power => (charging ? 'mains' : 'battery'),
    (error): Power => (error instanceof Trouble && error.fault === 'absent' ? 'mains' : 'unknown'),
  )
  last = { at: performance.now(), power }
  return power
}
