import { UNREAD_RESULT } from '#shared/outcome'
import type { Outcome } from '#shared/outcome'

export const ERROR_CHARS = 240

export interface Verdict {
  outcome: Outcome
  code?: string
  error?: string
  inferred?: true
  exitCode?: number
  byPerson?: boolean
  /** Its duration says nothing about the tool: the work goes on elsewhere, or never began. */
  untimed?: true
  /** How the work ended is not known, or not yet. */
  unknown?: true
  /** The work goes on as this job, whose end gives the call its outcome. `overdue` if it was moved there at its deadline. */
  job?: { id: string; overdue: boolean }
}

/** A result in a form that is not known here is a lost one, and never a success. */
export const UNREAD: Verdict = { outcome: 'cancelled', code: UNREAD_RESULT, unknown: true }
export const TIMED_OUT: Verdict = { outcome: 'timedOut', code: 'TIMEOUT' }
