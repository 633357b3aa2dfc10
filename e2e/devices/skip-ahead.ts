import type { Scratch } from '../support/scratch'

/** Moves this process's steady clock forward until the test ends. */
export function skipAhead(scratch: Scratch, ms: number): void {
  const now = performance.now.bind(performance)
  performance.now = () => now() + ms
  scratch.defer(() => void (performance.now = now))
}
