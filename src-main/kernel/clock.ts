import { BEAT_MS, onTheBeat } from '#shared/node/on-the-beat'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'
import { SHORTEST_SLEEP_MS } from '#shared/sleep'
import { followTimeZone } from './time-zone'

const ZONE_EVERY_MS = 6 * BEAT_MS
const MAX_SLEEPS = 100

/** The computer slept, or this process was frozen, between two wall-clock times. */
export interface Sleep {
  from: number
  to: number
}

/**
 * Each method first notices a sleep that has just ended, as its caller may be the first to wake. All the answers
 * include that sleep before any listener hears of it, so whoever hears of its effects first can still ask.
 */
export interface Clock {
  /** Wall time. */
  now(): number
  /** Milliseconds since the start that stand still during sleep and never run backwards. */
  awake(): number
  /** The latest sleeps, oldest first. */
  sleeps(): readonly Sleep[]
  /** How much of this span of wall time was slept. */
  sleptBetween(from: number, to: number): number
  /** Fires after each sleep, within a second of waking. */
  onWake: Subscribe<Sleep>
  /** The system's time zone has changed, and `Date` and `Intl` already go by the new one. */
  onZoneChange: Subscribe
}

export const overlap = (sleeps: readonly Sleep[], from: number, to: number): number =>
  sleeps.reduce((sum, sleep) => sum + Math.max(0, Math.min(to, sleep.to) - Math.max(from, sleep.from)), 0)

/** A sleep is a hole in the wall clock. That needs no desktop, and also covers a frozen process or a paused VM. */
export function startClock(): Clock & { close(): void } {
  const woke = createSignal<Sleep>()
  const zoneChanged = createSignal()
  let sleeps: readonly Sleep[] = []
  let wall = Date.now()
  let steady = performance.now()
  let awake = 0
  const hasZoneChanged = followTimeZone()
  const lookAtZone = () => hasZoneChanged() && zoneChanged.emit()

  function now(): number {
    const from = wall
    const steadyBefore = steady
    wall = Date.now()
    steady = performance.now()
    // The monotonic clock stands still during sleep on some systems and runs on in others.
    if (wall - from < SHORTEST_SLEEP_MS) awake += steady - steadyBefore
    else {
      const sleep = { from, to: wall }
      sleeps = [...sleeps.slice(1 - MAX_SLEEPS), sleep]
      // A laptop often wakes somewhere else.
      const moved = hasZoneChanged()
      woke.emit(sleep)
      if (moved) zoneChanged.emit()
    }
    return wall
  }

  const afterLooking =
    <Args extends unknown[], T>(answer: (...args: Args) => T) =>
    (...args: Args): T => {
      now()
      return answer(...args)
    }

  const stops = [onTheBeat(BEAT_MS, now), onTheBeat(ZONE_EVERY_MS, lookAtZone)]
  return {
    now,
    awake: afterLooking(() => awake),
    sleeps: afterLooking(() => sleeps),
    sleptBetween: afterLooking((from, to) => overlap(sleeps, from, to)),
    onWake: woke.on,
    onZoneChange: zoneChanged.on,
    close: () => stops.forEach((stop) => stop()),
  }
}
