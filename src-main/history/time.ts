import type { Frame, TimeRange } from '#shared/api/activity'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step
export const ceilTo = (time: number, step: number): number => Math.ceil(time / step) * step

/** Summaries by the second are kept this long, and read for one hour less. */
export const SECONDS_KEPT_MS = 3 * HOUR

const STEPS = [
  ...[1, 2, 5, 10, 15].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 20].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7].map((count) => count * DAY),
]

export const stepFor = (spanMs: number, points: number, least = 0): number =>
  STEPS.find((step) => step >= least && spanMs / step <= points) ?? STEPS.at(-1)!

/** The coarsest summary from which steps of this length can be built. */
export const tierFor = (tiers: readonly number[], stepMs: number): number | undefined =>
  tiers.findLast((tier) => stepMs % tier === 0)

/** The range with both ends on a multiple of `grain`, taking in its last moment. */
export function frameOf({ spanMs, to }: TimeRange, now: number, stepMs: number, grain: number): Frame {
  const end = ceilTo(to ?? now + 1, grain)
  const from = end - ceilTo(spanMs, grain)
  const t: number[] = []
  for (let time = floorTo(from, stepMs); time < end; time += stepMs) t.push(time)
  return { from, to: end, stepMs, t }
}

/** A frame for calls: to the second where those summaries reach, and to the minute before that. */
export function activityFrame(range: TimeRange, now: number, points = 180): Frame {
  const grain = (range.to ?? now) - range.spanMs > now - SECONDS_KEPT_MS + HOUR ? SECOND : MINUTE
  return frameOf(range, now, stepFor(range.spanMs, points, grain), grain)
}

export const stepIndex = ({ t, stepMs }: Frame, time: number): number => Math.floor((time - t[0]!) / stepMs)

/** With no range, all time. */
export const boundsOf = (range: TimeRange | undefined, now: number): [from: number, to: number] =>
  range ? [(range.to ?? now) - range.spanMs, range.to ?? Number.MAX_SAFE_INTEGER] : [0, Number.MAX_SAFE_INTEGER]
