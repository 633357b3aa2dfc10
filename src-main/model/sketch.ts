import type { Latency } from '#shared/api/activity'

/** A histogram whose bins are each 1% wider than the last. Merging two loses nothing, whatever their sizes. */
export interface Sketch {
  count: number
  sum: number
  min: number
  max: number
  /** The count in each bin, from bin `offset` on. They reach from `min` to `max`. */
  bins: number[]
  offset: number
}

const LOG_GROWTH = Math.log(1.01)
const SMALLEST_MS = 0.001

const binOf = (ms: number) => Math.ceil(Math.log(Math.max(ms, SMALLEST_MS)) / LOG_GROWTH) | 0
const middleOf = (bin: number) => Math.exp((bin - 0.5) * LOG_GROWTH)

export const emptySketch = (): Sketch => ({ count: 0, sum: 0, min: 0, max: 0, bins: [], offset: 0 })

function makeRoom(sketch: Sketch, first: number, last: number) {
  const { bins } = sketch
  if (!bins.length) sketch.offset = first
  while (sketch.offset + bins.length <= last) bins.push(0)
  if (first >= sketch.offset) return
  sketch.bins = Array<number>(sketch.offset - first)
    .fill(0)
    .concat(bins)
  sketch.offset = first
}

function widen(sketch: Sketch, count: number, sum: number, min: number, max: number) {
  sketch.min = sketch.count ? Math.min(sketch.min, min) : min
  sketch.max = Math.max(sketch.max, max)
  sketch.count += count
  sketch.sum += sum
}

export function addSample(sketch: Sketch, ms: number): void {
  const bin = binOf(ms)
  widen(sketch, 1, ms, ms, ms)
  makeRoom(sketch, bin, bin)
  sketch.bins[bin - sketch.offset]!++
}

/** Count, sum, min, max, first bin and number of bins; then their counts, with -n for n empty ones. */
export function packSketch({ count, sum, min, max, bins, offset }: Sketch): number[] {
  if (!count) return []
  const packed = [count, sum, min, max, offset, bins.length]
  let empty = 0
  for (const samples of bins) {
    if (!samples) empty++
    else if (empty) packed.push(-empty, samples)
    else packed.push(samples)
    if (samples) empty = 0
  }
  return packed
}

export function mergeSketch(sketch: Sketch, packed: number[]): void {
  if (!packed.length) return
  const [count, sum, min, max, first, length] = packed as [number, number, number, number, number, number]
  widen(sketch, count, sum, min, max)
  makeRoom(sketch, first, first + length - 1)
  const { bins } = sketch
  for (let index = 6, bin = first - sketch.offset; index < packed.length; index++) {
    const samples = packed[index]!
    if (samples < 0) bin -= samples
    else bins[bin++]! += samples
  }
}

export const countUpTo = ({ bins, offset }: Sketch, ms: number): number =>
  bins.slice(0, Math.max(0, binOf(ms) - offset + 1)).reduce((count, samples) => count + samples, 0)

/** Percentiles are by nearest rank. */
export function latencyOf({ count, sum, min, max, bins, offset }: Sketch): Latency | null {
  if (!count) return null
  let passed = 0
  let index = -1
  // Called with rising percentiles, so that one walk serves them all.
  const percentile = (percent: number) => {
    while (passed < Math.ceil((count * percent) / 100) && index < bins.length - 1) passed += bins[++index]!
    if (index === bins.length - 1) return max
    return index === 0 ? min : middleOf(offset + index)
  }
  return { mean: sum / count, p50: percentile(50), p95: percentile(95), p99: percentile(99), max, samples: count }
}
