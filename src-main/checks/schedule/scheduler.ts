import type { Plan } from '../file/plan'
import { tuneHeapFor } from './heap'
import { LiveCheck } from './live-check'
import type { Surroundings } from './live-check'
import { inBatches, startOffsetMs } from './spread'
import { createTimetable } from './timetable'

export interface Scheduler {
  get(key: string): LiveCheck | undefined
  /** In the order of their files, the user's first. */
  all(): LiveCheck[]
  /** Makes these the checks of one file. Those whose plan is the same are not disturbed. */
  apply(file: string, plans: Plan[]): void
  run(keys: string[], byAgent: boolean): Promise<void>
  close(): Promise<void>
}

export function createScheduler(
  outside: Omit<Surroundings, 'timetable'> & { onRemoved(key: string): void },
): Scheduler {
  const { clock } = outside
  const timetable = createTimetable(clock)
  const around = { ...outside, timetable }
  const byKey = new Map<string, LiveCheck>()
  const byFile = new Map<string, LiveCheck[]>()
  let closed = false

  function spread(checks: LiveCheck[]) {
    const now = clock.awake()
    const scheduled = checks.filter((check) => check.scheduled)
    for (const [index, check] of scheduled.entries()) {
      check.scheduleAt(now + startOffsetMs(index, scheduled.length, check.plan.intervalMs))
    }
  }

  const stopWaking = clock.onWake(() => {
    const checks = [...byKey.values()]
    for (const check of checks) check.wake()
    spread(checks)
  })

  function get(key: string) {
    const check = byKey.get(key)
    check?.expire(clock.awake())
    return check
  }

  return {
    get,
    all() {
      const now = clock.awake()
      const checks = [...byFile.values()].flat()
      for (const check of checks) check.expire(now)
      return checks
    },
    apply(file, plans) {
      if (closed) return
      const fresh: LiveCheck[] = []
      const checks = plans.map((plan) => {
        const existing = byKey.get(plan.key)
        if (existing?.adopt(plan)) return existing
        void existing?.close()
        const check = new LiveCheck(plan, around)
        byKey.set(plan.key, check)
        fresh.push(check)
        return check
      })
      const keys = new Set(plans.map((plan) => plan.key))
      const removed = byFile.get(file)?.filter((check) => !keys.has(check.plan.key)) ?? []
      if (checks.length) byFile.set(file, checks)
      else byFile.delete(file)
      for (const check of removed) {
        void check.close()
        byKey.delete(check.plan.key)
      }
      tuneHeapFor(byKey.size)
      spread(fresh)
      for (const check of removed) outside.onRemoved(check.plan.key)
      for (const check of fresh) outside.onChange(check.view)
    },
    async run(keys, byAgent) {
      // A disabled check runs only when it is asked for alone.
      const checks = [...new Set(keys)].flatMap((key) => byKey.get(key) ?? [])
      const askedAt = Date.now()
      await inBatches(
        checks.filter((check) => check.plan.enabled || keys.length === 1),
        (check) => check.runNow(byAgent, askedAt),
      )
    },
    async close() {
      closed = true
      stopWaking()
      timetable.close()
      await Promise.all([...byKey.values()].map((check) => check.close()))
    },
  }
}
