import { callGuarded } from '#shared/signal'
import type { Clock } from '../../kernel/clock'

/**
 * Checks that start in one turn of the event loop cost less than half the CPU of checks that each wake it. A check
 * starts on the tick before its time, and whole seconds are whole ticks, so a coarse tick makes no check late.
 */
export const TICK_MS = 250

/**
 * A busy computer can leave thousands due at once. Starting them all would open a connection for each and time most of
 * them out, so answers are read between one lot and the next.
 */
const MAX_STARTS_PER_TURN = 64

export interface Job {
  /** `dueAt` is the time that it was set for. */
  onDue(dueAt: number): void
}

/** One timer for all checks, asleep until the next tick that has work. Times are those of `clock.awake()`. */
export interface Timetable {
  /** Replaces the job's earlier time, if it has one. */
  set(job: Job, dueAt: number): void
  delete(job: Job): void
  close(): void
}

export function createTimetable(clock: Pick<Clock, 'awake'>): Timetable {
  const slots = new Map<number, Map<Job, number>>()
  const tickOf = new Map<Job, number>()
  let timer: NodeJS.Timeout | undefined
  let immediate: NodeJS.Immediate | undefined
  let armedTick = Infinity

  function arm(tick: number) {
    armedTick = tick
    // Reading the clock may wake the checks, which then arm an earlier tick.
    const now = clock.awake()
    const waitMs = armedTick * TICK_MS - now
    clearTimeout(timer)
    clearImmediate(immediate)
    // Node runs a chain of overdue timers without reading any socket in between.
    if (waitMs <= 0) immediate = setImmediate(fire)
    // Its timers can be a millisecond early by this clock.
    else if (waitMs < Infinity) timer = setTimeout(fire, Math.ceil(waitMs) + 1)
  }

  function remove(job: Job) {
    const tick = tickOf.get(job)
    if (tick === undefined) return
    tickOf.delete(job)
    const slot = slots.get(tick)
    if (slot?.delete(job) && slot.size === 0) slots.delete(tick)
  }

  function oldestDue(nowTick: number): [Job, number][] {
    const due: [Job, number][] = []
    for (const tick of [...slots.keys()].filter((tick) => tick <= nowTick).sort((a, b) => a - b)) {
      for (const entry of slots.get(tick) ?? []) if (due.push(entry) === MAX_STARTS_PER_TURN) return due
    }
    return due
  }

  function fire() {
    // Keeps `set` from arming the timer for each job that sets itself again.
    armedTick = -Infinity
    const due = oldestDue(clock.awake() / TICK_MS)
    for (const [job] of due) remove(job)
    for (const [job, dueAt] of due) callGuarded('the timetable of checks', () => job.onDue(dueAt), undefined)
    let next = Infinity
    for (const tick of slots.keys()) next = Math.min(next, tick)
    arm(next)
  }

  return {
    set(job, dueAt) {
      remove(job)
      const tick = Math.floor(dueAt / TICK_MS)
      slots.set(tick, (slots.get(tick) ?? new Map<Job, number>()).set(job, dueAt))
      tickOf.set(job, tick)
      if (tick < armedTick) arm(tick)
    },
    delete: remove,
    close() {
      slots.clear()
      tickOf.clear()
      arm(Infinity)
    },
  }
}
