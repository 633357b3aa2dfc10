const WINDOW_RUNS = 20
const FLIPS_TO_RAISE = 8
const STEADY_RUNS_TO_CLEAR = 10
/** How soon a change is looked at again, until enough runs agree to raise or clear the alert. */
const CONFIRM_MS = 30_000
const FAILING_RETRY_MS = 5 * 60_000

/** What a check's last passes and failures add up to. */
export interface Stability {
  /** Undefined before the first verdict. */
  passing?: boolean
  /** How many runs in a row gave that verdict. */
  streak: number
  /** One bit for each recent run, the newest lowest: set when it differed from the run before. */
  flips: number
  everFailed: boolean
  unstable: boolean
}

export const NO_RUNS: Stability = { streak: 0, flips: 0, everFailed: false, unstable: false }

function countBits(bits: number): number {
  let count = 0
  for (let rest = bits; rest; rest &= rest - 1) count++
  return count
}

export function afterRun(before: Stability, passing: boolean): Stability {
  const streak = passing === before.passing ? before.streak + 1 : 1
  const flipped = streak === 1 && before.passing !== undefined
  const steady = streak >= STEADY_RUNS_TO_CLEAR
  const flips = steady ? 0 : ((before.flips << 1) | Number(flipped)) & (2 ** WINDOW_RUNS - 1)
  const unstable = !steady && (before.unstable || countBits(flips) >= FLIPS_TO_RAISE)
  return { passing, streak, flips, everFailed: before.everFailed || !passing, unstable }
}

/** The time to the next run. An hourly check would otherwise need hours to raise its alert, and to clear it. */
export function nextRunInMs(
  { passing, streak, everFailed }: Stability,
  intervalMs: number,
  alert: { raiseAfter: number; clearAfter: number; afterSeconds: number },
): number {
  if (!everFailed) return intervalMs
  const confirmMs = Math.min(intervalMs, CONFIRM_MS)
  const toRaise = Math.max(alert.raiseAfter, 1 + (alert.afterSeconds * 1000) / confirmMs)
  if (streak < (passing ? alert.clearAfter : toRaise)) return confirmMs
  return passing ? intervalMs : Math.min(intervalMs, FAILING_RETRY_MS)
}
