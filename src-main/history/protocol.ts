import type { AlertView } from '#shared/api/alerts'
import type { HistoryLimits } from '#shared/config/history'
import type { QueryName } from './queries'
import type { AboutCheck } from './store/check-writer'

export type Write =
  | { kind: 'awake'; from: number; to: number }
  | { kind: 'alert'; alert: AlertView }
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
  /** Check results, each run as JSON. Also the beat by which the worker stores them and prunes. */
  | { op: 'tick'; checks: [key: string, about: AboutCheck, runs: string[]][]; limits: HistoryLimits }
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
  kind: 'full' | 'newer' | 'corrupt' | 'failed'
  reason: string
}

/** A file that has proved newer or corrupt is not touched again. */
export const isLasting = (trouble: Trouble | null): boolean => trouble?.kind === 'newer' || trouble?.kind === 'corrupt'

export type Reply = { id: number; result?: unknown; error?: string } | { trouble: Trouble | null }
