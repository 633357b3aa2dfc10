import type { CheckWait } from '#shared/api/activity'
import type { PauseCause } from '#shared/budgets'
import type { ActivityEvent } from './records'

const MAX_CHECK_WAITS = 20

/** Each is absent while it does not apply. */
export interface HoldRecord {
  pausePending?: boolean
  pausedBy?: PauseCause
  stopped?: boolean
  checkWaits?: (CheckWait & { call: number })[]
  wakeDue?: CheckWait
}

export const NO_HOLDS: HoldRecord = {
  pausePending: undefined,
  pausedBy: undefined,
  stopped: undefined,
  checkWaits: undefined,
  wakeDue: undefined,
}

export function applyToHolds(session: HoldRecord, event: ActivityEvent): void {
  switch (event.type) {
    case 'hold':
      session.pausePending = event.pending
      session.pausedBy = event.by
      break
    case 'stop':
      session.stopped = true
      break
    case 'turn-start':
      session.stopped = session.wakeDue = undefined
      break
    case 'turn-end':
      session.checkWaits = undefined
      break
    case 'check-wait': {
      const { call, checks, at: since, until } = event
      session.checkWaits = [...(session.checkWaits ?? []).slice(1 - MAX_CHECK_WAITS), { call, checks, since, until }]
      break
    }
    case 'check-wait-end':
      session.checkWaits = session.checkWaits?.filter(({ call }) => call !== event.call)
      break
    case 'wake-due':
      session.wakeDue = event.checks.length > 0 ? { checks: event.checks, since: event.at, until: null } : undefined
      break
    default:
  }
}

export function checkWaitOf({ checkWaits, wakeDue }: HoldRecord): CheckWait | null {
  const wait = checkWaits?.[0] ?? wakeDue
  return wait ? { checks: wait.checks, since: wait.since, until: wait.until } : null
}
