import type { CheckStatus } from '#shared/checks/status'
import type { DeviceView } from '#shared/api/devices'
import type { interlockMessages } from '#shared/messages/interlocks'
import type { kitMessages } from '#shared/messages/dashboard-kit'
import { readingOf } from '#shared/rules/check-states'

type Messages = (typeof interlockMessages)['en']
export type InterlockState = keyof Messages['states']

interface Facts {
  /** Undefined for an interlock that is in force without its checks. */
  device: DeviceView | undefined
  checks: CheckStatus[]
  graceSeconds: number
  watchOnly: boolean
}

/** What an interlock is doing now, and why. A device that may be moving comes before all else. */
export function stateOf(
  { device, checks, graceSeconds, watchOnly }: Facts,
  { why }: Messages,
  { checkState }: (typeof kitMessages)['en'],
): { state: InterlockState; reasons: string[] } {
  if (device?.state === 'stopping' || device?.state === 'notStopped') {
    return { state: device.state, reasons: [why.mayMove, device.lastStop?.error ?? []].flat() }
  }
  if (watchOnly) return { state: 'off', reasons: [why.watchOnly] }
  if (!device) return { state: 'shut', reasons: [why.noChecks] }
  const faults = device.needs.flatMap((id) => {
    const check = readingOf(checks, id)
    if (!check) return why.missing(id)
    return check.state === 'ok' ? [] : why.notOk(id, checkState[check.state], check.reasons.join('; '))
  })
  const reasons = faults.length > 0 && graceSeconds > 0 ? [...faults, why.grace(graceSeconds)] : faults
  return { state: device.state === 'inUse' ? 'inUse' : faults.length > 0 ? 'shut' : 'open', reasons }
}
