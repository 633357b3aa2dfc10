import * as z from 'zod/mini'
import type { PauseCause } from '../budgets'
import type { Severity } from '../severity'
import type { ChangedFile, Commit, Todo } from '../wire/progress-events'
import type { Cost } from './activity'
import { method } from './method'
import type { Changes, EndingFacts, SessionEnding } from './progress'

export const REPORT_LIMITS = { days: 366, sessions: 200, incidents: 1000, files: 50, commits: 20, todos: 20 }

export interface Span {
  from: number
  to: number
}

/** What a session was doing at the end of the range. `over`: its turn had ended. `lost`: its DSH died in a turn. */
export type ReportState = 'working' | 'waiting' | 'waitingForCheck' | 'paused' | 'over' | 'lost'

export type ReportTone = Severity | 'ok' | 'waiting' | 'working' | 'paused' | 'off' | 'idle' | 'unknown'

/** A session that a person started, with its subagents, as it stood at the end of the range. */
export interface ReportSession {
  id: string
  title: string | null
  cwd: string
  project: string
  subagents: number
  startedAt: number
  state: ReportState
  /** Why, while its state is `paused`. */
  pausedBy: PauseCause | null
  /** Null during a turn, and in records of version 0.1.0. */
  ending: SessionEnding | null
  endingFacts: EndingFacts | null
  lastMessage: string | null
  /** `left` has the first of those that are not done, unless a later turn has replaced the list. */
  todos: { done: number; total: number; current: string | null; left: Todo[] } | null
  /** For a person or a device, within the range. Waits that overlap count once. */
  waitedMs: number
  waitedFor: { personMs: number; deviceMs: number }
  pausedMs: number
  /** That time by its cause. */
  pauses: { by: PauseCause | null; ms: number }[]
  cost: Cost
  /** Those changed or made in the range. `changes` counts the ones that are not listed too. */
  files: ChangedFile[]
  commits: Commit[]
  /** `wider`: the figures take in work from outside the range. */
  changes: (Changes['totals'] & Pick<Changes, 'source' | 'partial'> & { commits: number; wider: boolean }) | null
}

/** Something that Belfry did, or that a person did through it. Repeats are one entry, dated by the first. */
export interface ReportAction {
  at: number
  kind: 'told' | 'notDelivered' | 'stop' | 'stopFailed' | 'refusal' | 'pause' | 'wake' | 'wait' | 'answer' | 'seen'
  text: string
  detail: string | null
  count: number
}

export interface Incident {
  id: string
  title: string
  /** Its cause, in one line. */
  detail: string | null
  tone: ReportTone
  raisedAt: number
  /** Null while it goes on. The same as `raisedAt` for what took no time, such as a refusal. */
  resolvedAt: number | null
  /** `withdrawn` and `expired` were not seen to recover. */
  ending: 'recovered' | 'withdrawn' | 'expired' | null
  session: string | null
  actions: ReportAction[]
  /** It is an alert that no toast or channel was given. */
  untold: boolean
  /** Its detail is why it happened, so it is read as one only with those that share that. */
  hasReason?: boolean
}

export interface Need {
  tone: ReportTone
  text: string
  detail: string | null
  since: number
  session: string | null
}

/** Its words are in the caller's language. */
export interface Report extends Span {
  /** What the range adds up to, in one line. */
  verdict: { tone: ReportTone; text: string }
  /** What is in this report and still waits for the person now. The gravest first. */
  needs: Need[]
  /** When Belfry was not running or the computer slept: the longest, oldest first. */
  gaps: Span[]
  unwatchedMs: number
  /** Why it may be incomplete. */
  cautions: string[]
  /** Those that need the person first, then those that are going on, and then the latest. */
  sessions: ReportSession[]
  /** Oldest first. */
  incidents: Incident[]
  /** Of all sessions, listed or not. */
  cost: Cost
  leftOut: { sessions: number; incidents: number; gaps: number }
}

const time = z.number().check(z.gte(0), z.lte(8e15))

export const reportApi = {
  /** Up to `to`, or now. With no `from`, the `spanMs` before that: 12 hours by default. */
  'report.get': method<Report>()(
    'user',
    z.object({ from: z.optional(time), to: z.optional(time), spanMs: z.optional(time) }),
  ),
}
