import type { Activity } from '.'
import type { CoreContext } from '../kernel/context'
import type { HttpRoute } from '../hub/http-route'

/** The routes of dsh-sandbox-monitor. `path` is what follows `/sandbox-monitor/api`. */
export function monitorRoute(context: CoreContext, activity: Activity): HttpRoute {
  return async (request) => (await import('./monitor/answer')).answer(context, activity, request)
}
