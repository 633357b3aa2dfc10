import { callGuarded } from '../signal'
import type { Dispose } from '../signal'

/**
 * Calls back at every multiple of `periodMs`, without keeping the process alive. Polls that share a beat wake the
 * process once between them, and at rest waking is most of what they cost.
 */
export function onTheBeat(periodMs: number, listener: () => void): Dispose {
  let timer: NodeJS.Timeout
  function arm() {
    // Rounded, because a timer may fire a moment before its beat.
    const now = performance.now()
    timer = setTimeout(beat, (Math.round(now / periodMs) + 1) * periodMs - now).unref()
  }
  function beat() {
    arm()
    callGuarded('a poll', listener, undefined)
  }
  arm()
  return () => clearTimeout(timer)
}
