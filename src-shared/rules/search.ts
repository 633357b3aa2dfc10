import type { TimeLimit } from './machine'
import { PatternCost } from './pattern-cost'

/** Where a user's pattern first matches in a text, or -1. */
export type Search = (pattern: RegExp, text: string) => number

/** What one call may spend with no time limit: a few milliseconds at the very worst. */
const MAX_UNWATCHED_STEPS = 2_000_000
const COULD_BE_SLOW = Symbol('could be slow')

const costs = new WeakMap<RegExp, PatternCost>()

export const plainSearch: Search = (pattern, text) => text.search(pattern)

/** Runs `work` until it comes to a search that could be slow, and then gives undefined. */
export function whileQuick<T>(work: (search: Search) => T): T | undefined {
  let left = MAX_UNWATCHED_STEPS
  try {
    return work((pattern, text) => {
      let cost = costs.get(pattern)
      if (!cost) costs.set(pattern, (cost = new PatternCost(pattern)))
      left -= cost.stepsOn(text, left)
      if (left < 0) throw COULD_BE_SLOW
      return text.search(pattern)
    })
  } catch (error) {
    if (error === COULD_BE_SLOW) return undefined
    throw error
  }
}

/** A time limit starts a thread, so it is paid for only when a search could be slow. */
export const inTime = <T>(work: (search: Search) => T, timeLimit: TimeLimit): T | undefined =>
  whileQuick(work) ?? timeLimit(() => work(plainSearch))
