import { MINUTE } from '#shared/time'
import { activeIn, isOpen } from './alert'
import type { Alert } from './alert'
import { expire } from './faults/reported'
import { REPEAT_WINDOW } from './pipeline/calm'
import type { AlertState } from './state'

export type Action = { type: 'acknowledge' | 'mute' | 'unmute' } | { type: 'snooze'; minutes: number }

function changeOf(alert: Alert, action: Action, now: number): Partial<Alert> {
  switch (action.type) {
    case 'acknowledge':
      return { acknowledgedAt: alert.acknowledgedAt ?? now, snoozedUntil: null }
    case 'snooze':
      return { snoozedUntil: now + action.minutes * MINUTE, acknowledgedAt: null, muted: false }
    case 'mute':
      return { muted: true, snoozedUntil: null }
    case 'unmute':
      return { muted: false, snoozedUntil: null, remindAt: null }
  }
}

/** A choice for all alerts leaves one that was made for a single alert. */
const wouldUndo = ({ snoozedUntil, muted }: Alert, { type }: Action) =>
  (type === 'acknowledge' && snoozedUntil !== null) || (type === 'snooze' && muted)

/** These only report that something happened, so once read they are done, unless it goes on happening. */
function markRead({ memory }: AlertState, alert: Alert, now: number): void {
  for (const { fault } of activeIn(alert)) {
    const { kind } = fault.facts
    const isEvent = kind === 'died' || kind === 'interlock'
    if (kind === 'finished' || (isEvent && alert.count === 1)) expire(memory, [fault])
    else if (isEvent || kind === 'error') expire(memory, [fault], now + REPEAT_WINDOW)
  }
}

/** Applies a person's choice to one open alert, or to all. */
export function act(state: AlertState, action: Action, id: string | undefined, now: number): void {
  const isChosen = (alert: Alert) => isOpen(alert) && (id === undefined ? !wouldUndo(alert, action) : alert.id === id)
  const chosen = new Set(state.alerts.filter(isChosen))
  if (action.type === 'acknowledge') for (const alert of chosen) markRead(state, alert, now)
  state.alerts = state.alerts.map((alert) =>
    chosen.has(alert) ? { ...alert, ...changeOf(alert, action, now) } : alert,
  )
}
