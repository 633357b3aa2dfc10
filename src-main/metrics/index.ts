import type { AlertView } from '#shared/api/alerts'
import { SEVERITIES } from '#shared/severity'
import { VERSION } from '#shared/version'
import type { Activity } from '../activity'
import type { Checks } from '../checks'
import type { CoreContext } from '../kernel/context'
import { jsonReply } from '../hub/http-route'
import type { HttpRoute } from '../hub/http-route'
import { agentMetrics } from './agent-metrics'
import { checkMetrics } from './check-metrics'
import type { FieldNames } from './check-metrics'
import { each, exposition, gauge } from './exposition'

interface MetricSources {
  activity: Pick<Activity, 'counters' | 'sessions' | 'today'>
  checks: Pick<Checks, 'statuses'>
  alerts: { open(): Pick<AlertView, 'severity'>[] }
  problems?(): string[]
}

/** Make it once: it remembers which labels it has shown. */
export function metricsRoute(_context: CoreContext, { activity, checks, alerts, problems }: MetricSources): HttpRoute {
  const fieldNames: FieldNames = new Map()
  return ({ method, path }) => {
    if (method !== 'GET' || path.length > 1) return jsonReply(404, { ok: false, error: 'not found' })
    const open = alerts.open()
    const bySeverity = each(
      'severity',
      SEVERITIES,
      (wanted) => open.filter(({ severity }) => severity === wanted).length,
    )
    const body = exposition([
      gauge('build_info', 'The version of Belfry.', [[{ version: VERSION }, 1]]),
      gauge('problems', "Faults in Belfry's own set-up, such as a broken file or a full disk.", problems?.().length),
      gauge('alerts_open', 'Open alerts.', bySeverity),
      ...agentMetrics(activity),
      ...checkMetrics(checks.statuses(), fieldNames),
    ])
    return { status: 200, contentType: 'text/plain; version=0.0.4; charset=utf-8', body }
  }
}
