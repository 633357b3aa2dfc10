import { expect, it } from 'vitest'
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
