import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** By then the channels have connected and the first checks have run. */
const START_UP_MS = 4000
/** A larger heap is at work, and collecting it at one go would hold that work up. */
const MAX_HEAP_BYTES = 32 * 2 ** 20

function collect() {
  if (getHeapStatistics().used_heap_size > MAX_HEAP_BYTES) return
  setFlagsFromString('--expose-gc')
  // Only a new context gets `gc`. This flavor also drops the compiled form of code that ran only for the start.
  // Node 20 takes `sync` options for a wish to collect only the young.
  runInNewContext(`gc({ type: 'major', execution: 'async', flavor: 'last-resort' })`)
}

/** Frees, once, what this thread needed only to start. At rest V8 has little cause to, and keeps megabytes of it. */
export function dropStartUpGarbage(): void {
  setTimeout(collect, START_UP_MS).unref()
}
