import type { Alert } from './alert'
import type { Steady } from './fault'
import { emptyMemory } from './faults/memory'
import type { Memory } from './faults/memory'
import type { Absence } from './pipeline/away'
import type { Recipient } from './recipients'

/** Plain data, saved as it is. */
export interface AlertState {
  /** When it was last decided on. */
  steady: Steady
  memory: Memory
  /** When each fault that has to last a while was first seen. */
  firstSeen: Record<string, Steady>
  /** Those that are open, and those that are over but still have something to tell. Oldest first. */
  alerts: Alert[]
  /** Counts alerts, for their ids. */
  serial: number
  recipients: Record<string, Recipient>
  away: Absence | null
  /** The other computers' alerts. */
  guests?: Alert[]
  /** When a computer with channels was last reading this one. */
  viewedAt?: Steady
}

export const emptyState = (): AlertState => ({
  steady: 0,
  memory: emptyMemory(),
  firstSeen: {},
  alerts: [],
  serial: 0,
  recipients: {},
  away: null,
})
