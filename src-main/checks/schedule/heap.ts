import { setFlagsFromString } from 'node:v8'

/** Each V8 flag, with the number of checks from which it matters. */
const FLAGS = new Map([
  // Runs are all under way at once, so V8 takes their objects for long-lived and makes the next ones among the old.
  // From there they keep each finished run, with its socket and reply, until a full collection.
  ['--no-allocation-site-pretenuring', 100],
  // Each run replaces a reading that has lived long enough to count as old. V8 lets such garbage grow to three times
  // what is alive before it collects, which would be hundreds of megabytes. This sets no limit on the heap.
  ['--heap-growing-percent=15', 2000],
])

export function tuneHeapFor(checks: number): void {
  for (const [flag, least] of FLAGS) if (checks >= least && FLAGS.delete(flag)) setFlagsFromString(flag)
}
