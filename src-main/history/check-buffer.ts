import { freshForMs } from '#shared/checks/status'
import type { CheckState, CheckStatus } from '#shared/checks/status'
import { entryOf } from '../model/bounded-names'
import type { CheckRuns } from './store/check-log'
import type { Run } from './store/check-summary'

const MAX_REMEMBERED = 20_000

/** Gathers check results between two messages to the worker. */
export class CheckBuffer {
  private readonly latest = new Map<string, { observedAt: number | null; state: CheckState }>()
  private waiting = new Map<string, { status: CheckStatus; runs: string[] }>()

  /** What the status has that is new: another state, only another run, or nothing. */
  add(status: CheckStatus, now: number): 'state' | 'run' | undefined {
    const { key, state, observedAt, durationMs, reasons, data, cause } = status
    const before = this.latest.get(key)
    const observed = observedAt !== null && observedAt !== before?.observedAt
    const ran = observed && state !== 'disabled' && (cause === undefined || cause === 'unavailable')
    if (!ran && (state === before?.state || state === 'ok' || state === 'failing' || cause === 'pending'))
      return undefined
    if (this.latest.size >= MAX_REMEMBERED) this.latest.clear()
    this.latest.set(key, { observedAt, state })

    const run: Run = ran
      ? [Math.floor(observedAt), state, durationMs && Math.round(durationMs * 100) / 100, reasons, data]
      : [now, state, null, reasons, null]
    const entry = entryOf(this.waiting, key, () => ({ status, runs: [] }))
    entry.status = status
    entry.runs.push(JSON.stringify(run))
    return state === before?.state ? 'run' : 'state'
  }

  take(): CheckRuns[] {
    const { waiting } = this
    this.waiting = new Map()
    return Array.from(waiting, ([key, { status, runs }]) => {
      const { id, workspace = null, kind } = status
      return [key, { id, workspace, kind, holdMs: freshForMs(status) }, runs]
    })
  }
}
