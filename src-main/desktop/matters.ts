import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { DeviceView } from '#shared/api/devices'
import type { RequestView } from '#shared/api/requests'
import type { Core } from '../app/start-core'

/** What the tray's menu and the toasts are about. */
export interface Matters {
  alerts: AlertView[]
  requests: RequestView[]
  sessions: SessionView[]
  devices: DeviceView[]
}

export const mattersOf = ({ services }: Core): Matters => ({
  alerts: services.alerts.open(),
  requests: services.requests.list(),
  sessions: services.activity.sessions(),
  devices: services.devices.list(),
})
