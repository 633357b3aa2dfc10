import type { Whereabouts } from '../api/whereabouts'

export const CHECK_KINDS = ['hardware', 'http', 'tcp', 'file', 'command', 'ssh', 'mqtt'] as const
export type CheckKind = (typeof CHECK_KINDS)[number]

export type CheckState = 'ok' | 'failing' | 'unknown' | 'disabled'

/** Why a check is `unknown`. */
type UnknownCause = 'pending' | 'stale' | 'untrusted' | 'trustLapsed' | 'unavailable'

/** How well a remote check has been getting through. */
export interface LinkQuality {
  /** The median of the runs that got an answer; null when none did. */
  latencyMs: number | null
  maxLatencyMs: number | null
  /** The share of runs that got no answer, from 0 to 1. */
  loss: number
  /** How many recent runs the figures cover. */
  runs: number
}

/** The latest that is known of one check. Its text and data are bounded and redacted. */
export interface CheckStatus extends Whereabouts {
  /** Unique across files, and stable across restarts. For the user's own checks it is the id. */
  key: string
  id: string
  /** The folder whose file defines it. Absent for the user's own checks. */
  workspace?: string
  kind: CheckKind
  state: CheckState
  cause?: UnknownCause
  /** When the reading was collected, in epoch milliseconds; null before the first. */
  observedAt: number | null
  /** When it entered this state. */
  since: number
  durationMs: number | null
  data: Record<string, unknown>
  /** What is wrong, with the actual values. */
  reasons: string[]
  /** The same without the values (`battery:min`, `unreachable`), so a new fault can be told from a drifting one. */
  faults: string[]
  /** It keeps changing between ok and failing. */
  unstable: boolean
  intervalMs: number
  timeoutMs: number
  /** For a check that reaches another host, once it has run. */
  link?: LinkQuality
}

/** How long a reading counts for. */
export const freshForMs = (check: Pick<CheckStatus, 'intervalMs' | 'timeoutMs'>): number =>
  2 * check.intervalMs + check.timeoutMs
