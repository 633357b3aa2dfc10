import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { DeviceView } from '#shared/api/devices'
import type { RequestView } from '#shared/api/requests'
import { rowsEverywhere } from '../app/everywhere'
import type { Core } from '../app/start-core'

/** What the tray's menu and the toasts are about, on every computer. */
export interface Matters {
  alerts: AlertView[]
  requests: RequestView[]
  sessions: SessionView[]
  devices: DeviceView[]
}

export function mattersOf({ services }: Core): Matters {
  const { alerts, requests, sessions, devices } = rowsEverywhere(services)
  return { alerts: alerts(), requests: requests(), sessions: sessions(), devices: devices() }
}
