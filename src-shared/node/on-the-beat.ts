import { callGuarded } from '../signal'
import type { Dispose } from '../signal'

/** For polls that must notice something within a second. As rare as that allows, since each beat wakes the process. */
export const BEAT_MS = 750

interface Poll {
  periodMs: number
  dueAt: number
  listener(): void
}

const polls = new Set<Poll>()
let timer: NodeJS.Timeout | undefined

/** Rounded, because a timer may fire a moment before its beat. */
const nextBeat = (periodMs: number, now: number) => (Math.round(now / periodMs) + 1) * periodMs

function arm() {
  clearTimeout(timer)
  let dueAt = Infinity
  for (const poll of polls) dueAt = Math.min(dueAt, poll.dueAt)
  if (polls.size > 0) timer = setTimeout(beat, Math.max(1, Math.ceil(dueAt - performance.now())), dueAt).unref()
}

function beat(dueAt: number) {
  const now = Math.max(dueAt, performance.now())
  for (const poll of polls) {
    if (poll.dueAt > now) continue
    poll.dueAt = nextBeat(poll.periodMs, now)
    callGuarded('a poll', poll.listener, undefined)
  }
  arm()
}

/**
 * Calls back at every multiple of `periodMs`, without keeping the process alive. All polls share one timer, since at
 * rest waking is most of what they cost, and timers that are set for the same moment still fire apart.
 */
export function onTheBeat(periodMs: number, listener: () => void): Dispose {
  const poll = { periodMs, listener, dueAt: nextBeat(periodMs, performance.now()) }
  polls.add(poll)
  arm()
  return () => void (polls.delete(poll) && arm())
}
