import type { AlertView } from '#shared/api/alerts'
import type { StopAttempt } from '#shared/api/devices'
import type { HistoryLimits } from '#shared/config/history'
import type { QueryName } from './queries'
import type { CheckRuns } from './store/check-log'

export type Write =
  | { kind: 'awake'; from: number; to: number }
  | { kind: 'alert'; alert: AlertView; unproven?: boolean }
  | { kind: 'stop-attempt'; attempt: StopAttempt; unproven: boolean }
  | { kind: 'check-renamed'; from: string; to: string }
  | { kind: 'open-alerts'; ids: string[]; at: number }

/** The worker has no clock of its own. */
interface Clock {
  now: number
  /** Since when the app has run without a break. */
  awakeSince: number
}

export type Task =
  /** Answered by the next commit, which also covers all that came before. */
  | { op: 'write'; write?: Write }
  | { op: 'query'; name: QueryName; params: unknown }
  /** Check results, each run as JSON. Also the beat by which the worker sums them up, prunes, and looks for its file. */
  | { op: 'tick'; checks: CheckRuns[]; limits: HistoryLimits }
  | { op: 'close' }

export interface Request {
  id: number
  task: Task
  clock: Clock
  /** Each `Change` since the last request, as JSON. */
  changes: string[]
}

/** Why nothing is being stored. */
export interface Trouble {
  kind: 'full' | 'newer' | 'corrupt' | 'gone' | 'failed'
  reason: string
}

/** A file that has proved newer, corrupt or gone is not touched again. */
export const isLasting = (trouble: Trouble | null): boolean =>
  ['newer', 'corrupt', 'gone'].includes(trouble?.kind ?? '')

export type Reply = { id: number; result?: unknown; error?: string } | { trouble: Trouble | null } | { overQuota: true }
