import { callGuarded } from '#shared/signal'

const SLICE_MS = 5

/**
 * Does work in the order given: at once, until a slice of time has gone by, and the rest in later turns of the event
 * loop. So a backlog holds up no timer or socket, and no device's stop, for longer than a slice and one piece of work.
 */
export class Pacer {
  private waiting: (() => void)[] = []
  private sliceEndsAt?: number

  constructor(private readonly name: string) {}

  run(work: () => void): void {
    this.waiting.push(work)
    this.work()
  }

  /** For a caller that does one thing after another. */
  turn(): Promise<void> {
    return new Promise((resolve) => this.run(resolve))
  }

  clear(): void {
    this.waiting = []
  }

  private work() {
    const endsAt = (this.sliceEndsAt ??= this.beginSlice())
    while (this.waiting.length > 0 && performance.now() < endsAt)
      callGuarded(this.name, this.waiting.shift()!, undefined)
  }

  private beginSlice(): number {
    setImmediate(() => {
      this.sliceEndsAt = undefined
      if (this.waiting.length > 0) this.work()
    })
    return performance.now() + SLICE_MS
  }
}
