import * as z from 'zod/mini'
import { mustBe } from '../messages/channels'
import { url } from './channels'
import { flag, integerBetween, numberBetween, section } from './fields'

export const ALERT_KINDS = [
  'check',
  'unstable',
  'stale',
  'file',
  'trust',
  'waiting',
  'finished',
  'error',
  'stuck',
  'died',
  'struggling',
  'stalled',
  'loss',
  'budget',
  'interlock',
  'device',
  'channel',
  'computer',
] as const
export type AlertKind = (typeof ALERT_KINDS)[number]

const DAY_MINUTES = 24 * 60
export const isTimeOfDay = (text: string): boolean => /^(([01]?\d|2[0-3])[:：][0-5]\d|24[:：]00)$/.test(text)
const timeOfDay = z.string().check(z.trim(), z.refine(isTimeOfDay, mustBe('timeOfDay')))
const kinds = z.array(z.enum(ALERT_KINDS))
const limit = z.optional(z.number().check(z.gt(0)))

export const alertsSchema = section({
  toasts: flag(true),
  /** Kinds of alert that are never raised. */
  ignore: z._default(kinds, []),
  /** Without input for this long, the person is away. */
  awayAfterMinutes: numberBetween(0, DAY_MINUTES, 5),
  /** An alert that nobody has acknowledged for this long goes to the channels. */
  escalateAfterMinutes: numberBetween(0, DAY_MINUTES, 5),
  reminders: integerBetween(0, 2, 2),
  remindAfterMinutes: numberBetween(1, DAY_MINUTES, 30),
  /** Local time, as "22:00". Critical alerts, and the kinds in `except`, are told all the same. */
  quietHours: z.optional(
    z.strictObject({ enabled: z.optional(z.boolean()), from: timeOfDay, to: timeOfDay, except: z.optional(kinds) }),
  ),
  /** Local time at which the channels get the day's report. */
  reportAt: z.optional(timeOfDay),
  finishedAfterSeconds: numberBetween(0, DAY_MINUTES * 60, 30),
  stalledAfterMinutes: numberBetween(0.1, DAY_MINUTES, 10),
  /** Of a session's last 20 calls. */
  highLossPercent: numberBetween(1, 100, 40),
  /** Costs are in the price table's currency. */
  budgets: section({ sessionTokens: limit, dayTokens: limit, sessionCost: limit, dayCost: limit }),
  pauseWhenStuck: flag(false),
  pauseWhenOverBudget: flag(false),
  heartbeatUrl: z.optional(url),
  heartbeatMinutes: numberBetween(0.1, DAY_MINUTES, 1),
})

export type AlertSettings = z.output<typeof alertsSchema>
