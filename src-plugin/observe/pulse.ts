import { SHORTEST_SLEEP_MS } from '#shared/sleep'
import { contained } from '../contain'
import type { Link } from '../services'

const SAMPLE_MS = 5000

export interface Pulse {
  /** Milliseconds that neither jump with the wall clock nor pass during sleep. Starts the sampling if it had stopped. */
  now(): number
  stop(): void
}

/** Samples DSH's CPU and memory while there is work, and once after it. An idle DSH has no timer. */
export function createPulse(link: Pick<Link, 'report'>, isBusy: () => boolean): Pulse {
  let timer: NodeJS.Timeout | undefined
  let sleptMs = 0
  let lastSeen = 0
  let used = false
  let previous = { at: 0, cpuUs: 0 }

  function awake(): number {
    const at = performance.now()
    if (timer && at - lastSeen >= SHORTEST_SLEEP_MS) sleptMs += at - lastSeen
    lastSeen = at
    return at - sleptMs
  }

  function sample() {
    const { user, system } = process.cpuUsage()
    const { rss, heapUsed } = process.memoryUsage()
    const current = { at: awake(), cpuUs: user + system }
    const share = (current.cpuUs - previous.cpuUs) / 1000 / Math.max(1, current.at - previous.at)
    previous = current
    const cpuPercent = Math.round(share * 1000) / 10
    link.report({ type: 'process', at: Date.now(), cpuPercent, rssBytes: rss, heapBytes: heapUsed })
  }

  function stop() {
    clearInterval(timer)
    timer = undefined
  }

  const tick = contained('sampling DSH', () => {
    sample()
    if (!used && !isBusy()) stop()
    used = false
  })

  return {
    now() {
      used = true
      if (!timer) {
        sample()
        timer = setInterval(tick, SAMPLE_MS).unref()
      }
      return awake()
    },
    stop,
  }
}
