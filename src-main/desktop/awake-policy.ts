import type { SessionView } from '#shared/api/activity'
import type { DeviceView } from '#shared/api/devices'
import { isActive } from '#shared/session-state'

/** When sleep is to be held off. With no setting, that is while an agent works on mains power. */
export function whenToStayAwake(
  keepAwake: boolean | undefined,
  sessions: Pick<SessionView, 'status' | 'inFlight' | 'waitingFor'>[],
  devices: Pick<DeviceView, 'state'>[],
): 'always' | 'onMains' | 'never' {
  if (keepAwake === false) return 'never'
  // It is tried for an hour at most, which is worth any battery.
  if (devices.some(({ state }) => state === 'stopping')) return 'always'
  // A move can outlast the turn that began it, and a sleeping computer cannot stop it.
  const isInUse = devices.some(({ state }) => state === 'inUse')
  if (!isInUse && !sessions.some((session) => isActive(session) && session.status !== 'paused')) return 'never'
  return keepAwake ? 'always' : 'onMains'
}
