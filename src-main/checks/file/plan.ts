import * as z from 'zod/mini'
import type { CheckAlertPolicy, CheckDetail, WrittenCheck } from '#shared/api/checks'
import { alertSchema } from '#shared/checks/fields'
import type { Validated } from './validate'

const DEFAULT_TIMEOUT_MS = 15_000
/** A value beyond these counts as the nearest one within. */
export const LIMITS = { intervalSeconds: [1, 3600], timeoutMs: [500, 24 * 3_600_000] } as const

/** Where a check comes from. */
export interface Origin {
  key: string
  id: string
  source: CheckDetail['source']
  /** Relative paths start here. */
  folder: string
  /** For a workspace's check, the fingerprints of the files that the user trusted, by path. */
  trustedFiles?: Record<string, string>
}

/** Everything that decides how a check runs. While it stays equal, the check is left alone. */
export interface Plan extends Origin, Validated {
  written: WrittenCheck
  enabled: boolean
  /** The user disabled this workspace check, so no agent may run it. */
  switchedOff?: boolean
  suspended?: 'untrusted' | 'trustLapsed'
  intervalMs: number
  timeoutMs: number
  alert: CheckAlertPolicy
  dependsOn: string[]
}

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value))

export function toPlan(origin: Origin, written: unknown, validated: Validated, defaultIntervalSeconds: number): Plan {
  const { definition } = validated
  const intervalMs = Math.round(
    clamp(definition?.intervalSeconds ?? defaultIntervalSeconds, ...LIMITS.intervalSeconds) * 1000,
  )
  const timeoutMs = definition?.timeoutMs ?? Math.min(DEFAULT_TIMEOUT_MS, intervalMs)
  // Each field by name: after a spread, V8 gives every plan a shape of its own, larger than the plan.
  return {
    key: origin.key,
    id: origin.id,
    source: origin.source,
    folder: origin.folder,
    trustedFiles: origin.trustedFiles,
    kind: validated.kind,
    hidden: validated.hidden,
    definition: definition && { ...definition, id: origin.id },
    written: written as WrittenCheck,
    enabled: definition?.enabled ?? (written as WrittenCheck).enabled !== false,
    intervalMs,
    timeoutMs: clamp(timeoutMs, ...LIMITS.timeoutMs),
    alert: definition?.alert ?? z.parse(alertSchema, undefined),
    dependsOn: definition?.dependsOn ?? [],
  }
}
