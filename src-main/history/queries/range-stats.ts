import type { BoardSeries, Frame, RangeStats, Series, TimeRange } from '#shared/api/activity'
import { errorRate, finishedCalls, lossRate, lostCalls } from '#shared/outcome'
import { HOUR, MINUTE, SECOND } from '#shared/time'
import { LOAD_HOLD_MS } from '../../model/live-state'
import { latencyOf } from '../../model/sketch'
import { codesOf, emptyTally, mergeTally, outcomesOf, tokenCount, tokensOf, toolsOf } from '../../model/tally'
import type { Tally } from '../../model/tally'
import { ALL, familyOf } from '../store/records'
import { cover, readSpecial, RESET_MINUTE, sumOf, TIERS } from '../store/tallies'
import type { Detail } from '../store/tallies'
import { activityFrame, ceilTo, stepIndex, tierFor } from '../time'
import { calls } from './calls'
import { awakeSteps } from './source'
import type { Source } from './source'

const RECENT_CALLS = 30

export const scopesOf = ({ db }: Source, session: string | undefined): number[] =>
  session === undefined ? [ALL] : familyOf(db, session)

/** A tally for each step, and none for a gap. Late events fill the gap that they fall in. */
export function stepTallies(
  source: Source,
  scopes: number[],
  frame: Frame,
  awake: boolean[],
  detail: Detail,
): (Tally | undefined)[] {
  const steps = awake.map((ran) => (ran ? emptyTally() : undefined))
  for (const [t, figures] of cover(source.db, scopes, frame.from, frame.to, tierFor(TIERS, frame.stepMs)!, detail))
    mergeTally((steps[stepIndex(frame, t)] ??= emptyTally()), figures)
  return steps
}

/** Samples come less often than the shortest steps, so each holds for a while. */
function loadSeries(steps: (Tally | undefined)[], { stepMs }: Frame, field: 'cpuPercent' | 'rssBytes'): Series {
  let held = { value: 0, until: -1 }
  return steps.map((tally, index) => {
    if (tally?.sums.loadSamples)
      held = { value: tally.sums[field] / tally.sums.loadSamples, until: index + LOAD_HOLD_MS / stepMs }
    return tally && index <= held.until ? held.value : null
  })
}

function seriesOf(steps: (Tally | undefined)[], allSessions: (Tally | undefined)[], frame: Frame): BoardSeries {
  const of = (read: (sums: Tally['sums']) => number | null) => steps.map((tally) => (tally ? read(tally.sums) : null))
  const latencies = steps.map((tally) => tally && latencyOf(tally.latency))
  const latency = (field: 'mean' | 'p50' | 'p95' | 'max') => latencies.map((step) => step?.[field] ?? null)
  return {
    calls: of(finishedCalls),
    failed: of((sums) => sums.failed),
    lost: of(lostCalls),
    blocked: of((sums) => sums.blocked),
    tokens: of(tokenCount),
    bytes: of((sums) => sums.bytesIn + sums.bytesOut),
    execMs: steps.map((tally) => tally?.latency.sum ?? null),
    meanMs: latency('mean'),
    p50Ms: latency('p50'),
    p95Ms: latency('p95'),
    maxMs: latency('max'),
    lossRate: of(lossRate),
    errorRate: of(errorRate),
    cpuPercent: loadSeries(allSessions, frame, 'cpuPercent'),
    rssBytes: loadSeries(allSessions, frame, 'rssBytes'),
  }
}

export interface RangeQuery {
  range: TimeRange
  session?: string
  ignoreReset?: boolean
  /** The most steps, and how many of the latest calls. */
  points?: number
  recent?: number
}

export function rangeStats(source: Source, query: RangeQuery): RangeStats {
  const { range, session, ignoreReset, points, recent = RECENT_CALLS } = query
  const { db, now } = source
  const frame = activityFrame(range, now, points)
  const scopes = scopesOf(source, session)
  const lastReset = db.meta<number>('resetAt') ?? 0
  const resetAt = ignoreReset || range.to !== undefined || lastReset > now ? 0 : lastReset
  const countedFrom = Math.max(frame.from, resetAt)
  const tally =
    resetAt >= frame.from && resetAt
      ? sumOf(
          readSpecial(db, scopes, RESET_MINUTE),
          cover(db, scopes, ceilTo(resetAt, MINUTE), frame.to, HOUR, 'whole'),
        )
      : sumOf(cover(db, scopes, frame.from, frame.to, HOUR, 'whole'))

  const awake = awakeSteps(source, frame)
  const steps = stepTallies(source, scopes, frame, awake, 'figures')
  const { sums } = tally
  const countedMs = Math.max(SECOND, frame.to - countedFrom)
  const latest = calls(source, {
    session,
    limit: recent,
    cursor: range.to === undefined ? undefined : `${frame.to}_0`,
  })
  return {
    ...frame,
    countedFrom,
    calls: finishedCalls(sums),
    outcomes: outcomesOf(tally),
    agentErrors: sums.agentErrors,
    latency: latencyOf(tally.latency),
    execMs: tally.latency.sum,
    callsPerMinute: (finishedCalls(sums) * MINUTE) / countedMs,
    bytesIn: sums.bytesIn,
    bytesOut: sums.bytesOut,
    bytesPerSecond: ((sums.bytesIn + sums.bytesOut) * SECOND) / countedMs,
    tokens: tokensOf(sums),
    tools: toolsOf(tally),
    errorCodes: codesOf(tally.errorCodes),
    blockCodes: codesOf(tally.blockCodes),
    series: seriesOf(steps, session === undefined ? steps : stepTallies(source, [ALL], frame, awake, 'sums'), frame),
    recent: latest.items.filter(({ at }) => at >= resetAt),
  }
}
