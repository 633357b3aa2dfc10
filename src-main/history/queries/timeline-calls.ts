import type { CallView, Frame } from '#shared/api/activity'
import { finishedCalls } from '#shared/outcome'
import type { Outcome, OutcomeCounts } from '#shared/outcome'
import { calls } from './calls'
import type { Source } from './source'

const MAX_LISTED = 300
/** Calls looked through, which keeps a month of few failures quick. */
const MAX_SCANNED = 60_000
/** A call that was cancelled is told by what cancelled it. */
const WENT_WRONG: Outcome[] = ['failed', 'timedOut', 'blocked']

/** The latest calls that went wrong, oldest first. The `counts` of each step say where it is worth looking. */
export function failedCalls(source: Source, frame: Frame, counts: (OutcomeCounts | undefined)[], session?: string) {
  const items: CallView[] = []
  let scanned = 0
  let truncated = false
  for (const [step, start] of [...frame.t.entries()].reverse()) {
    const count = counts[step]
    if (!count || !WENT_WRONG.some((outcome) => count[outcome])) continue
    truncated ||= items.length >= MAX_LISTED || scanned >= MAX_SCANNED
    if (truncated) break
    const [from, to] = [Math.max(start, frame.from), Math.min(start + frame.stepMs, frame.to)]
    const range = { spanMs: to - from, to }
    const page = calls(source, { range, session, outcomes: WENT_WRONG, limit: MAX_LISTED - items.length })
    items.push(...page.items)
    scanned += finishedCalls(count)
    truncated = page.next !== null
  }
  return { items: items.reverse(), truncated }
}
