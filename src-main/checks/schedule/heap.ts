import { setFlagsFromString } from 'node:v8'

/** With fewer, the heap is too small for its growth to matter. */
const MANY_CHECKS = 2000
const GROWTH_PERCENT = 15

let isLimited = false

/**
 * Each run replaces a reading that has lived long enough to count as old. V8 lets such garbage grow to three times what
 * is alive before it collects, which with thousands of checks is hundreds of megabytes. This sets no limit on the heap.
 */
export function limitHeapGrowthFor(checks: number): void {
  if (isLimited || checks < MANY_CHECKS) return
  isLimited = true
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`)
}
