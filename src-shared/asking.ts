import type { SessionView } from './api/activity'
import type { AlertView } from './api/alerts'
import type { RequestView } from './api/requests'
import { beside } from './placed'

type Lineage = Pick<SessionView, 'id' | 'parent' | 'subagent'>

/** The session that a person knows: a subagent's request counts as that of the session which started it. */
export function rootIdOf(id: string, sessions: readonly Lineage[]): string {
  const seen = new Set<string>()
  let current = id
  while (!seen.has(current)) {
    seen.add(current)
    const session = sessions.find((one) => one.id === current)
    if (session?.subagent && session.parent) current = session.parent
  }
  return current
}

/** The request that an alert only calls attention to. It may have ended a moment before the alert does. */
export const requestBehind = (
  alert: Pick<AlertView, 'request' | 'computer'>,
  requests: RequestView[],
): RequestView | undefined =>
  beside(alert, requests).find(({ id, ending }) => id === alert.request && ending?.outcome !== 'gone')

export const isSilenced = (alert: Pick<AlertView, 'acknowledgedAt' | 'snoozedUntil' | 'muted'>): boolean =>
  alert.acknowledgedAt !== null || alert.snoozedUntil !== null || alert.muted
