import type { EventOf } from '#shared/wire/events'

/** How long a DSH process's sample of its own load counts for. */
export const LOAD_HOLD_MS = 20_000
const MAX_PROCESSES = 1000

/** The latest load of each DSH process. */
export class ProcessLoads {
  private readonly samples = new Map<string, EventOf<'process'>>()

  note(instance: string, sample: EventOf<'process'>): void {
    this.samples.delete(instance)
    this.samples.set(instance, sample)
    if (this.samples.size > MAX_PROCESSES) this.forget(this.samples.keys().next().value!)
  }

  forget(instance: string): void {
    this.samples.delete(instance)
  }

  /** Of all the processes that reported around that time. */
  total(at: number) {
    const total = { cpuPercent: 0, rssBytes: 0, heapBytes: 0, processes: 0 }
    for (const sample of this.samples.values()) {
      if (Math.abs(at - sample.at) > LOAD_HOLD_MS) continue
      total.cpuPercent += sample.cpuPercent
      total.rssBytes += sample.rssBytes
      total.heapBytes += sample.heapBytes
      total.processes++
    }
    return total
  }
}
