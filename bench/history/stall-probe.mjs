// Loaded into the app. On SIGUSR2 it prints the main thread's longest stall since the last signal: by the clock, the
// same less the time that the thread was ready and had no core, and in its own CPU time. Other programs on a busy
// computer stretch mostly the first.
import { openSync, readSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { isMainThread } from 'node:worker_threads'

if (isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: 2 })
  const [schedstat, buffer] = [openSync('/proc/thread-self/schedstat', 'r'), Buffer.alloc(64)]
  let [count, last, longest] = [0, undefined, [0, 0]]
  delays.enable()
  setInterval(() => {
    const [cpuNs, queuedNs] = buffer.latin1Slice(0, readSync(schedstat, buffer, 0, buffer.length, 0)).split(' ')
    const now = [performance.now() - queuedNs / 1e6, cpuNs / 1e6]
    if (last) longest = longest.map((ms, index) => Math.max(ms, now[index] - last[index]))
    last = now
  }, 4).unref()
  process.on('SIGUSR2', () => {
    console.log(`stall ${++count}: ${delays.max / 1e6} ms, ${longest[0]} ms with a core, ${longest[1]} ms of CPU`)
    delays.reset()
    longest = [0, 0]
  })
}
