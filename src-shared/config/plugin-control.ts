import * as z from 'zod/mini'
import { described } from '../checks/connections'
import { flag, integerBetween, numberBetween, section } from './fields'
import { rulesSchema } from './rules'

const callsPerStep = z.optional(z.int().check(z.gte(1), z.lte(1000)))

/** The control loop and its rules. */
export const controlSettings = {
  stateLog: z.optional(z.string().check(z.minLength(1))),
  feedforward: z._default(rulesSchema, []),
  stability: section({
    maxToolCallsPerTurn: described(
      'Calls in one model reply, in the fast gear. Each higher gear allows one fewer, unless "limits" names it.',
      integerBetween(1, 1000, 5),
    ),
    limits: section({ fast: callsPerStep, deep: callsPerStep, conservative: callsPerStep }),
    enforce: described(
      'Above the fast gear, refuse the extra calls. These refusals do not count as failures.',
      flag(false),
    ),
  }),
  control: section({
    enabled: described(
      'False leaves only your own rules and interlocks, so that it never unlocks a device.',
      flag(true),
    ),
    builtInRule: flag(true),
    alpha: described(
      'Each result moves the failure rate this share of the way to 1 or to 0.',
      numberBetween(0.01, 1, 0.2),
    ),
    escalateAt: described(
      'Each failure that leaves the failure rate this high raises the gear.',
      numberBetween(0.01, 1, 0.6),
    ),
    deescalateAt: numberBetween(0, 1, 0.15),
    deescalateStreak: described(
      'This many results in a row at or below "deescalateAt" lower the gear.',
      integerBetween(1, 1000, 5),
    ),
    divergenceStreak: integerBetween(1, 1000, 3),
    oscillationWindow: integerBetween(2, 200, 10),
    oscillationRatio: numberBetween(0.01, 1, 0.7),
    redundantWindow: integerBetween(2, 200, 20),
    entropyWarnAt: numberBetween(0, 8, 1),
    entropyRecoverAt: numberBetween(0, 8, 1.5),
    manualModeMs: numberBetween(0, 86_400_000, 60_000),
  }),
  // dsh-cybernetics took these two. Nothing here needs them, but its settings must load as they are.
  modes: z.optional(z.unknown()),
  observedToolsFile: z.optional(z.string()),
}
