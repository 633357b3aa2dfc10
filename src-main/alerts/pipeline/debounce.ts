import { SECOND } from '#shared/time'
import type { Standing } from '../alert'
import { checkOf } from '../fault'
import type { Fault, Runs, Steady, Streak } from '../fault'
import type { Moment } from '../moment'

export interface Debounced {
  /** Those that count. */
  confirmed: Fault[]
  /** Faults that the latest run of a check had, but not yet for long enough. */
  suspected: Fault[]
  firstSeen: Record<string, Steady>
}

type RunFault = Fault & { runs: Runs }

const isOfRuns = (fault: Fault): fault is RunFault => fault.facts.kind === 'check' && fault.runs !== undefined

export const hasLasted = ({ failed, since }: Streak, { policy }: Runs, steady: Steady): boolean =>
  failed >= policy.raiseAfter && steady - since >= policy.afterSeconds * SECOND

/** Which of one check's faults count. */
function countingOf(faults: RunFault[], standing: Standing, steady: Steady): RunFault[] {
  const own = faults.filter(({ key, runs }) => {
    return standing.has(key) ? runs.passed < runs.policy.clearAfter : hasLasted(runs, runs, steady)
  })
  const { runs } = faults[0] as RunFault
  const isNamed = ({ key }: Fault) => Boolean(standing.get(key)?.edition)
  if (!runs.overall.failed || own.some((fault) => fault.runs.failed || isNamed(fault))) return own
  // A check that is failing never loses its alert, and runs that fail in different ways still add up.
  const fading = faults.filter(isNamed)
  if (fading.length || !hasLasted(runs.overall, runs, steady)) return [...own, ...fading]
  const mostSeen = faults.toSorted((a, b) => b.runs.failed - a.runs.failed || b.runs.seenAt - a.runs.seenAt)
  return [...own, ...mostSeen.slice(0, 1)]
}

/** A fault counts once it has lasted, and until it has been gone for a while. Each is judged by itself. */
export function debounce(
  faults: Fault[],
  standing: Standing,
  seenBefore: Record<string, Steady>,
  { steady }: Moment,
): Debounced {
  const byCheck = new Map<string | undefined, RunFault[]>()
  for (const fault of faults.filter(isOfRuns)) {
    const key = checkOf(fault)?.key
    byCheck.set(key, [...(byCheck.get(key) ?? []), fault])
  }
  const counting = new Set<Fault>([...byCheck.values()].flatMap((its) => countingOf(its, standing, steady)))

  const result: Debounced = { confirmed: [], suspected: [], firstSeen: {} }
  for (const fault of faults) {
    const since = seenBefore[fault.key] ?? steady
    const delayMs = fault.delayMs ?? (fault.runs?.policy.afterSeconds ?? 0) * SECOND
    if (isOfRuns(fault)) {
      if (counting.has(fault)) result.confirmed.push(fault)
      else if (fault.runs.failed) result.suspected.push(fault)
    } else if (standing.has(fault.key) || steady - since >= delayMs) result.confirmed.push(fault)
    else result.firstSeen[fault.key] = since
  }
  return result
}
