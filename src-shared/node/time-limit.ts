import { createContext, Script } from 'node:vm'
import type { TimeLimit } from '../rules/machine'

const LIMIT_MS = 100
const MAX_TRIES = 20

/** A script's timeout is the one thing in Node that interrupts a regular expression. */
export function createTimeLimit(): TimeLimit {
  let runner: { context: { work?: () => unknown }; script: Script } | undefined
  return <T>(work: () => T) => {
    runner ??= { context: createContext({}), script: new Script('work()') }
    runner.context.work = work
    try {
      for (let tries = 0, totalMs = 0; tries < MAX_TRIES && totalMs < 1.5 * LIMIT_MS; tries++) {
        const before = process.cpuUsage()
        try {
          return runner.script.runInContext(runner.context, { timeout: LIMIT_MS }) as T
        } catch {
          // The limit is in wall time, so on a busy machine it can pass before the work has had its turn.
          const usedMs = process.cpuUsage(before).user / 1000
          if (usedMs > LIMIT_MS / 2) break
          totalMs += usedMs
        }
      }
      return undefined
    } finally {
      runner.context.work = undefined
    }
  }
}
