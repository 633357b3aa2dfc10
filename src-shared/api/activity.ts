import * as z from 'zod/mini'
import type { Budgets, PauseCause } from '../budgets'
import { cardList, MAX_REFRESH_MS, MAX_WINDOW_SEC, MIN_WINDOW_SEC } from '../config/board'
import type { BoardOptions } from '../config/board'
import type { Currency } from '../config/prices'
import type { Outcome, OutcomeCounts } from '../outcome'
import type { ControlState } from '../wire/control-events'
import type { SandboxMode } from '../wire/events'
import { name } from '../wire/fields'
import { method } from './method'
import { everywhere } from './whereabouts'
import type { Whereabouts } from './whereabouts'
import { MAX_SEEN_AT_ONCE } from './progress'
import type { SessionProgress, SessionWork } from './progress'

export interface Tokens {
  input: number
  cacheRead: number
  cacheWrite: number
  output: number
}

/** An estimate. `amount` covers the priced models only, and is null when nothing that was used has a price. */
export interface Cost {
  amount: number | null
  currency: Currency
  unpricedModels: string[]
}

/**
 * `running` also when only a subagent is. `waiting` is for a person. `pausing` until the hold has begun. `background`: only
 * a job of it is running. `lost`: its DSH went away during a turn. `unknown`: it is on a computer that is lost.
 */
export type SessionStatus =
  | 'running'
  | 'waiting'
  | 'waitingForCheck'
  | 'pausing'
  | 'paused'
  | 'background'
  | 'idle'
  | 'ended'
  | 'lost'
  | 'unknown'

export interface CheckWait {
  checks: string[]
  since: number
  /** Null when the session has ended its turn, and will be woken. */
  until: number | null
}

export interface RunningCall {
  tool: string
  summary: string
  startedAt: number
  deadlineMs?: number
  /** It goes on in the background. */
  job?: boolean
  /** What the model said that it is for. */
  description?: string
}

/** The subagent at work, at any depth, that a person most needs to know of. */
export interface Delegate {
  id: string
  title: string | null
  waiting: boolean
  stuck: boolean
  struggling: boolean
  call: RunningCall | null
  /** How many subagents are at work. */
  working: number
}

export interface SessionView extends SessionProgress, Whereabouts {
  id: string
  title: string | null
  cwd: string
  model: string | null
  sandboxMode: SandboxMode | null
  parent: string | null
  subagent: boolean
  status: SessionStatus
  startedAt: number
  lastActiveAt: number
  turnStartedAt: number | null
  waiting: { kind: 'approval' | 'question'; tool: string; summary: string; since: number } | null
  waitingFor: CheckWait | null
  /** A person has stopped it, and not prompted it since. */
  stopped: boolean
  /** Null when it is not paused, is held with its parent, or has a plugin of version 0.1.0. */
  pausedBy: PauseCause | null
  /** The call that it keeps repeating, or was repeating when it ended. */
  stuckOn: string | null
  inFlight: RunningCall[]
  delegate: Delegate | null
  /** Outcomes, tokens and cost include its subagents'. */
  outcomes: OutcomeCounts
  tokens: Tokens
  cost: Cost
  control: ControlState | null
}

/** Since the last reset, across restarts. */
export interface ActivityTotals {
  calls: number
  outcomes: OutcomeCounts
  tokens: Tokens
  cost: Cost
  droppedEvents: number
}

export interface Spending {
  tokens: Tokens
  cost: Cost
}

/** Since local midnight. The rate is that of the last 15 to 30 minutes, or since spending began. */
export interface DaySpend {
  today: Spending
  perHour: Spending
  budgets: Budgets
}

/** The `spanMs` that end at `to`, or now. */
export const timeRange = z.object({
  spanMs: z.number().check(z.gte(1000), z.lte(366 * 86_400_000)),
  to: z.optional(z.number().check(z.gte(0), z.lte(8e15))),
})

export type TimeRange = z.output<typeof timeRange>

/** One value for each time in `t`. Null is a gap, or no sample: never draw it as 0. */
export type Series = (number | null)[]

/** A range as it was read, `from` up to but not including `to`, and the start of each step of its charts. */
export interface Frame {
  from: number
  to: number
  stepMs: number
  t: number[]
}

/** In milliseconds. */
export interface Latency {
  mean: number
  p50: number
  p95: number
  p99: number
  max: number
  samples: number
}

export interface ToolStats {
  name: string
  calls: number
  failed: number
  /** Blocked, cancelled or timed out. */
  lost: number
  blocked: number
  meanMs: number | null
  bytes: number
}

export interface CodeCount {
  code: string
  count: number
}

export interface CallView {
  id: number
  /** When it ended. */
  at: number
  session: string | null
  sessionTitle: string | null
  /** Its session's folder. */
  cwd: string | null
  tool: string
  summary: string
  outcome: Outcome
  code: string | null
  error: string | null
  /** The outcome rests on DSH's guess that the sandbox refused a command. */
  inferred: boolean
  latencyMs: number | null
  bytesIn: number
  bytesOut: number
}

/** Counts are per step. They are 0 while Belfry ran and nothing happened, and null while it did not run. */
export type BoardSeries = Record<
  | 'calls'
  | 'failed'
  | 'lost'
  | 'blocked'
  | 'tokens'
  | 'bytes'
  | 'execMs'
  | 'meanMs'
  | 'p50Ms'
  | 'p95Ms'
  | 'maxMs'
  /** From 0 to 1. */
  | 'lossRate'
  | 'errorRate'
  /** Of all DSH processes together, whichever session is chosen. */
  | 'cpuPercent'
  | 'rssBytes',
  Series
>

/** What a range adds up to. `lossRate` and `errorRate` in outcome.ts take its `outcomes`. */
export interface RangeStats extends Frame {
  /** The figures count from here: the last reset if that is after `from`. The series cover the whole frame. */
  countedFrom: number
  calls: number
  outcomes: OutcomeCounts
  agentErrors: number
  latency: Latency | null
  /** The sum of the latencies. */
  execMs: number
  callsPerMinute: number
  bytesIn: number
  bytesOut: number
  bytesPerSecond: number
  tokens: Tokens
  /** Most frequent first. */
  tools: ToolStats[]
  /** Of failed and timed-out calls, and of agent errors. */
  errorCodes: CodeCount[]
  /** Of blocked and cancelled calls. */
  blockCodes: CodeCount[]
  series: BoardSeries
  /** The latest 30 calls since the reset, even from before the range. Newest first. */
  recent: CallView[]
}

/** All connected DSH processes together. 100% is one core. */
export interface ProcessLoad {
  cpuPercent: number
  rssBytes: number
  heapBytes: number
  processes: number
  cores: number
}

export interface Board extends RangeStats {
  /** Oldest first, 100 at most. */
  inFlight: (RunningCall & { session: string | null; cwd: string | null; waitsFor: 'approval' | 'question' | null })[]
  inFlightCount: number
  process: ProcessLoad | null
  /** Of the chosen session, or else of the one last active. */
  sandboxMode: SandboxMode | null
  root: string | null
  /** Of the longest-running DSH; null when there is none. */
  uptimeMs: number | null
  resetAt: number | null
}

const nothing = z.object({})
const between = (min: number, max: number) => z.optional(z.int().check(z.gte(min), z.lte(max)))

export const activityApi = {
  /** Live and recent ones, latest first. `history.sessions` has them all. */
  'activity.sessions': method<SessionView[]>()('link', z.object(everywhere)),
  /** Of any session that is kept. */
  'activity.work': method<SessionWork>()('user', z.object({ session: name })),
  /** The person has seen how these sessions' turns ended, so it is no longer "Your turn". */
  'activity.seen': method()('user', z.object({ sessions: z.array(name).check(z.maxLength(MAX_SEEN_AT_ONCE)) })),
  /** The latest 1,000 that sessions have worked in. */
  'activity.folders': method<string[]>()('user', nothing),
  'activity.totals': method<ActivityTotals & DaySpend & { resetAt: number | null }>()('link', nothing),
  'activity.board': method<Board>()(
    'link',
    z.object({
      /** By default, the board's own window. */
      range: z.optional(timeRange),
      /** With its subagents. By default, all sessions. */
      session: z.optional(name),
      /** About the most steps wanted in its series: 180 by default. */
      points: between(10, 360),
      /** Counts the whole range, also what came before the last reset. */
      ignoreReset: z.optional(z.boolean()),
    }),
  ),
  'activity.options': method<BoardOptions>()('link', nothing),
  'activity.setOptions': method<BoardOptions>()(
    'link',
    z.object({
      enabled: z.optional(cardList),
      refreshMs: between(0, MAX_REFRESH_MS),
      windowSec: between(MIN_WINDOW_SEC, MAX_WINDOW_SEC),
    }),
  ),
  /** Starts the board's counters again. History, sessions, budgets and alerts stay. */
  'activity.reset': method<{ resetAt: number }>()('link', nothing),
}
