import type { Frame } from '#shared/api/activity'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import type { Format } from './format'

const TICK_STEPS = [
  ...[5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 5, 10].map((count) => count * DAY),
]

const offsetAt = (at: number) => new Date(at).getTimezoneOffset() * MINUTE

/** At most `count` round local times between `from` and `to`, and how to write them. */
export function timeTicks(from: number, to: number, count: number, format: Format, leastStepMs = 0) {
  const step = TICK_STEPS.find((candidate) => candidate >= leastStepMs && (to - from) / candidate < count) ?? 15 * DAY
  const ticks: number[] = []
  for (let local = Math.ceil((from - offsetAt(from)) / step) * step; ; local += step) {
    // Each tick has its own offset, so that midnight stays midnight when the clocks change.
    const at = local + offsetAt(local + offsetAt(from))
    if (at > to) break
    if (at >= from && at !== ticks.at(-1)) ticks.push(at)
  }
  function label(at: number) {
    if (step < MINUTE) return format.time(at)
    return step >= DAY || (at - offsetAt(at)) % DAY === 0 ? format.date(at) : format.clock(at)
  }
  return { ticks, label }
}

/** The start of a step, as exactly as the steps are long. */
export function stepLabel({ t, stepMs }: Frame, step: number, format: Format): string {
  if (stepMs >= DAY) return format.date(t[step])
  return stepMs < MINUTE ? format.time(t[step]) : format.dateTime(t[step])
}

/** Where the first step starts, which may be a little before `from`. */
export const startOf = ({ t, from }: Frame): number => t[0] ?? from

/** Where the last step ends, which may be a little after `to`. */
export const endOf = ({ t, to, stepMs }: Frame): number => Math.max(to, (t.at(-1) ?? 0) + stepMs)
