import type * as z from 'zod/mini'
import { integerBetween, section } from './fields'

/** Of the size limit. The margin is for the log, free pages, and what arrives before the next pass. */
export const PRUNED_FROM = 0.9

export const historySchema = section({
  keepDays: integerBetween(1, 366, 30),
  /** Past this size, detail goes before summaries, and old before new. */
  maxMegabytes: integerBetween(16, 65_536, 1024),
})

export type HistoryLimits = z.output<typeof historySchema>
