import * as z from 'zod/mini'
import type { CheckState } from '../checks/status'
import type { PriceRow } from '../config/prices'
import { MOMENT_EVENTS } from '../moments'
import { OUTCOMES } from '../outcome'
import type { ControlState } from '../wire/control-events'
import type { EventOf } from '../wire/events'
import { name, path, text } from '../wire/fields'
import { timeRange } from './activity'
import type { CallView, Frame, Series, SessionView, Spending } from './activity'
import type { AlertView } from './alerts'
import type { StopAttempt } from './devices'
import { method } from './method'
import type { EndingMoment } from './progress'

/** Pass `next` as the `cursor` of the same request for more. It is null on the last page. */
export interface Paged<Item> {
  items: Item[]
  next: string | null
}

export interface CostReport {
  total: Spending
  /** Every local day of the range, as `2026-01-31`, oldest first. */
  days: (Spending & { day: string })[]
  /** The 100 dearest of each. A session includes its subagents. */
  projects: (Spending & { cwd: string })[]
  sessions: (Spending & { id: string; title: string | null; cwd: string })[]
  models: (Spending & { model: string })[]
}

const MOMENT_TYPES = [...MOMENT_EVENTS, 'turn-end', 'ending', 'stop-attempt'] as const
export type MomentType = (typeof MOMENT_TYPES)[number]

/** Something that happened to a session, as the plugin reported it. A `turn-end` is kept only for an error. */
export type Moment = (
  | EventOf<Exclude<MomentType, 'session-lost' | 'ending' | 'stop-attempt'>>
  | StopAttempt
  | EndingMoment
  | { type: 'session-lost'; at: number; session: string }
) & { id: number; sessionTitle: string | null }

export interface CheckRun {
  at: number
  state: CheckState
  durationMs: number | null
  /** Its first reason, when it was not ok. */
  reason: string | null
}

export interface CheckHistory {
  key: string
  /** Its latest 60 runs, whatever the range. Oldest first. */
  recent: CheckRun[]
  /** The share of ok among its ok and failing runs in the frame, from 0 to 1. */
  uptime: number | null
  runs: number
  /** The worst state in each step. A reading holds until the next is overdue; null is a gap. */
  states: (CheckState | null)[]
  durationMs: Series
  /** The mean in each step, for every number in its data, by path (`memory.usedPercent`, `disks[0].freeGB`). */
  fields: Record<string, Series>
}

/** A check began failing, or recovered. */
export interface CheckChange {
  key: string
  id: string
  state: 'failing' | 'ok'
  at: number
  /** False only in what version 0.1.0 stored, once its single results are gone. */
  exact: boolean
  reason: string | null
}

export interface Timeline extends Frame {
  calls: Series
  failed: Series
  lost: Series
  /** This computer's, from its hardware check. */
  cpuPercent: Series
  memoryPercent: Series
  /** 24 at most, those that failed in the range first. `moreChecks` counts the rest. */
  checks: { key: string; id: string; workspace: string | null; states: (CheckState | null)[] }[]
  moreChecks: number
  /** For the latest 250 times that a check failed, oldest first. */
  checkChanges: CheckChange[]
  /** How the checks that were failing at `from` began to. */
  failingBefore: CheckChange[]
  /** Those that failed, timed out or were blocked: the latest 300, oldest first. */
  failedCalls: CallView[]
  /** Gear changes, verdicts, agent errors, failed turns and lost sessions: the latest 500, oldest first. */
  moments: Moment[]
  /** Those open at some time in the range, but for other sessions': the latest 500, oldest first. */
  alerts: AlertView[]
  /** Older changes, calls, moments or alerts were left out. */
  truncated: boolean
  /** When Belfry was not running or the computer slept. */
  gaps: { from: number; to: number }[]
}

export interface ControlHistory extends Frame {
  /** The session's state at the end of each step. It holds until it changes; null before the first and in a gap. */
  states: (ControlState | null)[]
}

export interface HistoryInfo {
  file: string
  bytes: number
  /** The time of the oldest call that can still be listed. */
  oldestCallAt: number | null
  builtInPrices: PriceRow[]
}

/** Join the `text` of every page to get the file. */
export interface ExportPage {
  text: string
  rows: number
  next: string | null
}

const cursor = z.optional(z.string().check(z.maxLength(200)))
const paging = { cursor, limit: z._default(z.int().check(z.gte(1), z.lte(500)), 100) }
const format = z.enum(['csv', 'json'])
const checkKeys = z.array(z.string().check(z.maxLength(5000))).check(z.maxLength(1000))

/** A session always includes its subagents. With no range, all that is kept. */
const scope = { range: z.optional(timeRange), session: z.optional(name) }

const callFilter = {
  ...scope,
  /** Every word must be in the tool, summary, code or error. */
  search: z.optional(text),
  tool: z.optional(name),
  outcomes: z.optional(z.array(z.enum(OUTCOMES))),
}

/** Lists are newest first. Every method stops when its caller cancels. */
export const historyApi = {
  /** Live and past sessions. With `parent`, its subagents; without, those that are nobody's subagent. */
  'history.sessions': method<Paged<SessionView & { subagents: number }>>()(
    'user',
    z.object({
      ...paging,
      range: scope.range,
      search: z.optional(text),
      cwd: z.optional(path),
      parent: z.optional(name),
    }),
  ),
  'history.session': method<SessionView | null>()('user', z.object({ id: name })),
  'history.calls': method<Paged<CallView>>()('user', z.object({ ...callFilter, ...paging })),
  /** The last `days` local days, today included. */
  'history.cost': method<CostReport>()('user', z.object({ days: z._default(z.int().check(z.gte(1), z.lte(366)), 30) })),
  'history.timeline': method<Timeline>()('user', z.object({ range: timeRange, session: scope.session })),
  /** `points` is about the most steps wanted: 30 suits a list of 200 checks, 180 the charts of one. */
  'history.checks': method<Frame & { checks: CheckHistory[] }>()(
    'user',
    z.object({ keys: checkKeys, range: timeRange, points: z._default(z.int().check(z.gte(10), z.lte(360)), 30) }),
  ),
  'history.control': method<ControlHistory>()('user', z.object({ session: name, range: timeRange })),
  'history.moments': method<Paged<Moment>>()(
    'user',
    z.object({ ...scope, ...paging, types: z.array(z.enum(MOMENT_TYPES)) }),
  ),
  /** By the time they were raised. */
  'history.alerts': method<Paged<AlertView>>()(
    'user',
    z.object({ ...paging, range: scope.range, resolvedOnly: z.optional(z.boolean()) }),
  ),
  'history.exportCalls': method<ExportPage>()('user', z.object({ ...callFilter, format, cursor })),
  /** With no `keys`, every check. */
  'history.exportChecks': method<ExportPage>()(
    'user',
    z.object({ keys: z.optional(checkKeys), range: scope.range, format, cursor }),
  ),
  'history.info': method<HistoryInfo>()('user', z.object({})),
}
