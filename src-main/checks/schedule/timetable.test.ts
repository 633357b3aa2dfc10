import { expect, it } from 'vitest'
import { testClock, testLog } from '../../kernel/testing/context'
import { createTimetable } from './timetable'

it('lets the event loop turn between the lots of a backlog, however long each takes', async () => {
  const timetable = createTimetable({ awake: () => performance.now() })
  const lots: number[] = []
  let started = 0
  const job = () => ({
    onDue() {
      started++
      const until = performance.now() + 0.1
      queueMicrotask(() => {
        while (performance.now() < until);
      })
    },
  })
  for (let count = 0; count < 640; count++) timetable.set(job(), 0)
  for (let seen = 0; seen < 640; seen += lots.at(-1)!) {
    await new Promise(setImmediate)
    lots.push(started - seen)
  }
  expect(Math.max(...lots)).toBe(64)
})

it('carries on after a job that throws', async () => {
  const log = testLog()
  const timetable = createTimetable(testClock())
  const ran: string[] = []
  timetable.set({ onDue: () => JSON.parse('{') }, 0)
  timetable.set({ onDue: () => ran.push('same tick') }, 0)
  timetable.set({ onDue: () => ran.push('later') }, performance.now() + 300)
  await expect.poll(() => ran, { timeout: 5000 }).toEqual(['same tick', 'later'])
  expect(log.errors.splice(0)).toEqual([expect.any(SyntaxError)])
})
