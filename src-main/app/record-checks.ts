import type { CheckView } from '#shared/api/checks'
import type { Checks } from '../checks'
import type { History } from '../history'

/** Gives the history every result and change, and ends the series of a check that is removed. */
export function recordChecks(checks: Checks, history: Pick<History, 'recordCheck' | 'renameCheck'>): void {
  const latest = new Map<string, CheckView>()
  function record(view: CheckView) {
    latest.set(view.key, view)
    history.recordCheck(view)
  }
  checks.onResult(record)
  checks.onChange(record)
  checks.onRenamed(({ from, to }) => {
    latest.delete(from)
    history.renameCheck(from, to)
  })
  checks.onRemoved((key) => {
    const last = latest.get(key)
    latest.delete(key)
    // Otherwise its last reading would hold on the timeline until it was overdue.
    if (last) history.recordCheck({ ...last, state: 'disabled', reasons: [] })
  })
}
