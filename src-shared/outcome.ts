export const OUTCOMES = ['ok', 'failed', 'blocked', 'cancelled', 'timedOut'] as const
export type Outcome = (typeof OUTCOMES)[number]
export type OutcomeCounts = Record<Outcome, number>

/** The code of a call whose result had a form that the plugin does not know. It counts as `cancelled`: the result is lost. */
export const UNREAD_RESULT = 'unread-result'

export const noOutcomes = (): OutcomeCounts => ({ ok: 0, failed: 0, blocked: 0, cancelled: 0, timedOut: 0 })

export function sumOfOutcomes(all: OutcomeCounts[]): OutcomeCounts {
  const sum = noOutcomes()
  for (const counts of all) for (const outcome of OUTCOMES) sum[outcome] += counts[outcome]
  return sum
}

export const lostCalls = (counts: OutcomeCounts): number => counts.blocked + counts.cancelled + counts.timedOut
export const finishedCalls = (counts: OutcomeCounts): number => counts.ok + counts.failed + lostCalls(counts)

const shareOfFinished = (part: number, counts: OutcomeCounts): number | null =>
  finishedCalls(counts) === 0 ? null : part / finishedCalls(counts)

/** From 0 to 1, or null before any call has finished. */
export const lossRate = (counts: OutcomeCounts): number | null => shareOfFinished(lostCalls(counts), counts)
export const errorRate = (counts: OutcomeCounts): number | null => shareOfFinished(counts.failed, counts)
