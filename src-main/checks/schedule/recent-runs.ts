import type { RecentRun } from '#shared/api/checks'
import type { LinkQuality } from '#shared/checks/status'
import type { RunResult } from '../run/runner'

const KEPT = 30
const STATES = ['ok', 'failing', 'unknown'] as const
/** The numbers of one run. Its latency is NaN when there was no answer. */
const [AT, STATE, DURATION, LATENCY, WIDTH] = [0, 1, 2, 3, 4]
/** One for all checks, since a new one for each run would be memory outside the heap. */
const sorting = new Float64Array(KEPT)

/** A check's last runs, oldest first. As objects they would take more memory than all the rest of the check. */
export class RecentRuns {
  readonly #numbers = new Float64Array(KEPT * WIDTH)
  #count = 0

  add({ observedAt, state, durationMs, latencyMs }: RunResult): void {
    if (this.#count === KEPT) this.#numbers.copyWithin(0, WIDTH)
    else this.#count++
    this.#numbers.set([observedAt, STATES.indexOf(state), durationMs, latencyMs ?? NaN], (this.#count - 1) * WIDTH)
  }

  list(): RecentRun[] {
    return Array.from({ length: this.#count }, (_, run) => ({
      at: this.#get(run, AT),
      state: STATES[this.#get(run, STATE)]!,
      durationMs: this.#get(run, DURATION),
    }))
  }

  linkQuality(): LinkQuality {
    const runs = this.#count
    let answered = 0
    for (let run = 0; run < runs; run++) {
      const latencyMs = this.#get(run, LATENCY)
      if (!Number.isNaN(latencyMs)) sorting[answered++] = latencyMs
    }
    const sorted = sorting.subarray(0, answered).sort()
    return {
      latencyMs: sorted[(sorted.length - 1) >> 1] ?? null,
      maxLatencyMs: sorted.at(-1) ?? null,
      loss: (runs - sorted.length) / runs,
      runs,
    }
  }

  #get(run: number, field: number): number {
    return this.#numbers[run * WIDTH + field]!
  }
}
