import type { CheckView, WrittenCheck } from '#shared/api/checks'
import type { CheckStatus } from '#shared/checks/status'
import { excerpt } from '#shared/redact'
import type { Plan } from '../file/plan'
import { maskWritten } from '../file/written-secrets'

const MAX_TARGET_CHARS = 300

/** A check before its first reading. */
export function initialView(plan: Plan, reason: string, now: number): CheckView {
  const { key, id, kind, intervalMs, timeoutMs, alert, dependsOn } = plan
  const off = !plan.enabled && plan.suspended !== 'trustLapsed'
  return {
    key,
    id,
    workspace: plan.source === 'workspace' ? plan.folder : undefined,
    kind,
    state: off ? 'disabled' : 'unknown',
    cause: off ? undefined : (plan.suspended ?? 'pending'),
    observedAt: null,
    since: now,
    durationMs: null,
    data: {},
    reasons: off ? [] : [reason],
    faults: [],
    unstable: false,
    intervalMs,
    timeoutMs,
    link: undefined,
    host: undefined,
    sensors: undefined,
    dependsOn,
    alert,
  }
}

export function toStatus({
  host: _host,
  dependsOn: _dependsOn,
  alert: _alert,
  sensors: _sensors,
  ...status
}: CheckView): CheckStatus {
  return status
}

/** Built from the entry as written, so it shows references and never their values. */
export function describeTarget(written: WrittenCheck): string {
  const { method, url, host, port, topic, path, command, metrics } = maskWritten(written)
  const address = host && port ? `${String(host)}:${String(port)}` : host
  const parts = [method, url, address, topic, path, command, Array.isArray(metrics) && metrics.join(', ')]
  return excerpt(parts.flat().filter(Boolean).join(' '), MAX_TARGET_CHARS)
}
