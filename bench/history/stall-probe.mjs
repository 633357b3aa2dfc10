// Loaded into the app. On SIGUSR2 it prints the main thread's longest stall since the last signal, by the clock and in
// the thread's own CPU time. Other programs on a busy computer stretch only the first.
import { openSync, readSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { isMainThread } from 'node:worker_threads'

if (isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: 2 })
  const [schedstat, buffer] = [openSync('/proc/thread-self/schedstat', 'r'), Buffer.alloc(64)]
  const cpuNs = () => parseInt(buffer.latin1Slice(0, readSync(schedstat, buffer, 0, buffer.length, 0)))
  let [count, lastNs, longestNs] = [0, undefined, 0]
  delays.enable()
  setInterval(() => {
    const ns = cpuNs()
    longestNs = Math.max(longestNs, ns - (lastNs ?? ns))
    lastNs = ns
  }, 4).unref()
  process.on('SIGUSR2', () => {
    console.log(`stall ${++count}: ${delays.max / 1e6} ms, ${longestNs / 1e6} ms of CPU`)
    delays.reset()
    longestNs = 0
  })
}
