import * as z from 'zod/mini'
import { described } from '../checks/connections'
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
  toasts: described('Show desktop notifications. Without them, the channels get each alert at once.', flag(true)),
  ignore: described('Kinds of alert that are never raised.', z._default(kinds, [])),
  awayAfterMinutes: described(
    'You are away after this long without input, or when the screen is locked. Wayland may never report idle time.',
    numberBetween(0, DAY_MINUTES, 5),
  ),
  escalateAfterMinutes: described(
    'An alert that is not acknowledged for this long goes to the channels.',
    numberBetween(0, DAY_MINUTES, 5),
  ),
  reminders: described('How many times a warning or critical alert is repeated.', integerBetween(0, 2, 2)),
  remindAfterMinutes: described('The time before each reminder.', numberBetween(1, DAY_MINUTES, 30)),
  quietHours: described(
    'Local times, such as "22:00", which may span midnight. Only critical alerts and the kinds in "except" are sent.',
    z.optional(
      z.strictObject({ enabled: z.optional(z.boolean()), from: timeOfDay, to: timeOfDay, except: z.optional(kinds) }),
    ),
  ),
  reportAt: described('The local time at which the channels get the daily report.', z.optional(timeOfDay)),
  finishedAfterSeconds: described(
    'A shorter turn raises no "finished" alert. Nor does a subagent, or a turn that you stop.',
    numberBetween(0, DAY_MINUTES * 60, 30),
  ),
  stalledAfterMinutes: described(
    'How long a session and its subagents may be silent. A call or wait that is within its deadline is not a stall.',
    numberBetween(0.1, DAY_MINUTES, 10),
  ),
  highLossPercent: described(
    "The share of a session's last 10 to 20 calls that were blocked, cancelled or timed out. The alert closes at half of it.",
    numberBetween(1, 100, 40),
  ),
  budgets: described(
    "A session includes its subagents, and a day starts at local midnight. Cached tokens count. Costs are in the price table's currency, and leave out models that have no price.",
    section({ sessionTokens: limit, dayTokens: limit, sessionCost: limit, dayCost: limit }),
  ),
  pauseWhenStuck: described('Pause an agent that is stuck.', flag(false)),
  pauseWhenOverBudget: described(
    'Pause each agent that a spent budget covers. Resume on the alert lets them go on past it. A higher budget or a new day resumes them too, but never one that you paused.',
    flag(false),
  ),
  heartbeatUrl: described(
    'Belfry sends a GET to this URL regularly, so that an outside monitor can tell you when it stops.',
    z.optional(url),
  ),
  heartbeatMinutes: described('The time between heartbeats.', numberBetween(0.1, DAY_MINUTES, 1)),
})

export type AlertSettings = z.output<typeof alertsSchema>
