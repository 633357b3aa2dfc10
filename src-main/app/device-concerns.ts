import type { AlertView } from '#shared/api/alerts'
import type { Language } from '#shared/messages/define'
import { stopMessages } from '#shared/messages/stops'
import { wordAlarm } from '#shared/wording/stops'
import type { Devices } from '../devices'
import type { Situation } from './overall'

/** A device that may be moving leads the status, also before its alert is raised or when such alerts are ignored. */
export function withDevicesFirst(alerts: AlertView[], devices: Devices, language: Language): Situation['alerts'] {
  const t = stopMessages[language].alert
  const alarms = devices.alarms()
  const concerns = devices.list().flatMap(({ id, state }) => {
    const alarm = alarms.find(({ device }) => device === id)
    if (!alarm && (state === 'idle' || state === 'inUse')) return []
    const critical = alarm?.critical ?? true
    const title = alarm ? wordAlarm(alarm, language)[0] : t.moving(id)
    return {
      kind: 'device',
      severity: critical ? 'critical' : 'warning',
      title,
      waitingOnPerson: false,
      acknowledgedAt: null,
    } as const
  })
  return [...concerns, ...alerts.filter(({ kind }) => kind !== 'device')]
}
