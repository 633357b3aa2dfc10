import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { RequestView } from '#shared/api/requests'
import { requestBehind, rootIdOf } from '#shared/asking'
import { fullId } from '#shared/computer-ids'
import { beside, keyOf } from '#shared/placed'
import { useMerged } from '../store/query'

export interface Attention {
  /** With those that ended lately. */
  requests: RequestView[]
  sessionOf(request: RequestView): SessionView | undefined
  /** The full ids of the sessions that have an open request. */
  asking: Set<string>
  /** The alerts that say something which no request says. */
  otherThanRequests(alerts: AlertView[]): AlertView[]
}

/** The requests, and which alerts and sessions would only repeat them. */
export function useAttention(): Attention {
  const requests = useMerged('requests.list').data ?? []
  const sessions = useMerged('activity.sessions', { enabled: requests.length > 0, throttleMs: 500 }).data ?? []
  const rootOf = (request: RequestView) =>
    fullId(rootIdOf(request.session, beside(request, sessions)), request.computer)
  return {
    requests,
    sessionOf: (request) => beside(request, sessions).find((session) => keyOf(session) === rootOf(request)),
    asking: new Set(requests.filter(({ ending }) => !ending).map(rootOf)),
    otherThanRequests: (alerts) => alerts.filter((alert) => !requestBehind(alert, requests)),
  }
}
