import type { AlertView, ChannelView, Delivery } from '#shared/api/alerts'
import type { ComputerView } from '#shared/api/computers'
import type { CheckStatus } from '#shared/checks/status'
import type { Settings } from '#shared/config/settings'

export type Power = 'mains' | 'battery' | 'unknown'

/** How things stand as the person is about to leave. */
export interface Evening {
  settings: Settings
  checks: Pick<CheckStatus, 'id' | 'workspace' | 'state' | 'cause' | 'reasons'>[]
  /** The devices that are owed a stop, or were left moving. */
  unstopped: string[]
  /** What only the running app knows. */
  app?: {
    channels: Pick<ChannelView, 'id' | 'health' | 'listening'>[]
    heartbeat: Delivery['heartbeat']
    alerts: Pick<AlertView, 'title' | 'muted' | 'snoozedUntil'>[]
    /** Why a device's stop action would fail. */
    brokenStops: Map<string, string>
    computers?: ComputerView[]
    /** Absent with no desktop. */
    power?: Power
  }
}
