import { powerMonitor } from 'electron'
import type { Desktop } from '../kernel/context'

/** Any threshold will do: only "locked" is read from the answer. */
const IDLE_THRESHOLD_SECONDS = 60

export const presence: Pick<Desktop, 'idleSeconds' | 'isLocked'> = {
  idleSeconds: () => powerMonitor.getSystemIdleTime(),
  isLocked: () => powerMonitor.getSystemIdleState(IDLE_THRESHOLD_SECONDS) === 'locked',
}
