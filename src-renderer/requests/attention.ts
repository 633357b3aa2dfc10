import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { RequestView } from '#shared/api/requests'
import { requestBehind, rootIdOf } from '#shared/asking'
import { useQuery } from '../store/query'

export interface Attention {
  /** With those that ended lately. */
  requests: RequestView[]
  sessionOf(request: RequestView): SessionView | undefined
  /** The sessions that have an open request. */
  asking: Set<string>
  /** The alerts that say something which no request says. */
  otherThanRequests(alerts: AlertView[]): AlertView[]
}

/** The requests, and which alerts and sessions would only repeat them. */
export function useAttention(): Attention {
  const requests = useQuery('requests.list', {}).data ?? []
  const sessions = useQuery('activity.sessions', {}, { enabled: requests.length > 0, throttleMs: 500 }).data ?? []
  const rootOf = ({ session }: RequestView) => rootIdOf(session, sessions)
  return {
    requests,
    sessionOf: (request) => sessions.find(({ id }) => id === rootOf(request)),
    asking: new Set(requests.filter(({ ending }) => !ending).map(rootOf)),
    otherThanRequests: (alerts) => alerts.filter((alert) => !requestBehind(alert, requests)),
  }
}
