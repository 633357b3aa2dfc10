import * as z from 'zod/mini'
import { FAULT_KINDS, GEARS, MAX_REPORTED_TOOLS } from '../control'
import { amount, event, name, text } from './fields'

export { GEARS }
export type { Gear } from '../control'

/** `low` and `high` bound the failure rate, 0 to 1, with 95% confidence. */
const toolReliability = z.object({ tool: name, calls: amount, failures: amount, low: amount, high: amount })

export const controlState = z.object({
  /** The gear in force. */
  gear: z.enum(GEARS),
  /** The model chose that gear for a while. */
  pinned: z.boolean(),
  /** Smoothed failure rate, 0 to 1. */
  pHat: amount,
  /** 0 to 100. */
  health: amount,
  stuck: z.boolean(),
  struggling: z.boolean(),
  /** Calls that succeeded or failed. One that a person refused or cancelled is neither. */
  results: amount,
  /** Failures in a row. */
  streak: amount,
  diverging: z.boolean(),
  /** Share of recent results that differ from the one before, 0 to 1. Null until there are enough. */
  oscillation: z.nullable(amount),
  oscillating: z.boolean(),
  /** Share of recent calls that repeat an earlier one, 0 to 1. */
  redundancy: amount,
  /** Variety of recent tools, in bits. Null until there are enough calls. */
  entropy: z.nullable(amount),
  lowEntropy: z.boolean(),
  /** Share of finished calls whose result is known, 0 to 1. Null before the first. */
  observationRate: z.nullable(amount),
  /** Calls in the latest step that made any, against the gear's limit. */
  valve: z.object({ calls: amount, limit: amount, enforced: z.boolean() }),
  /** The settings of the profile that this session runs in. */
  thresholds: z.object({ escalateAt: amount, deescalateAt: amount, oscillationRatio: amount, entropyWarnAt: amount }),
  /** Those with the most failures first. */
  tools: z.array(toolReliability).check(z.maxLength(MAX_REPORTED_TOOLS)),
  faults: z.partialRecord(z.enum(FAULT_KINDS), amount),
})

export type ControlState = z.output<typeof controlState>

export const controlEvents = [
  /** A session's latest gauges. Only the newest in a batch is sent. */
  event('control', { session: name, state: controlState }),
  event('gear', { session: name, from: z.enum(GEARS), to: z.enum(GEARS) }),
  /** A verdict began or ended, with the call that shows it. */
  event('verdict', {
    session: name,
    verdict: z.enum(['stuck', 'struggling']),
    active: z.boolean(),
    tool: name,
    summary: text,
  }),
  /** `recorded`: the built-in rule would have asked, but nobody could be asked, so the call ran. */
  event('rule-hit', {
    session: z.optional(name),
    rule: name,
    effect: z.enum(['allowed', 'advised', 'asked', 'denied', 'recorded']),
    /** The check that it depends on, when the rule is an interlock. */
    interlock: z.optional(name),
    tool: name,
    summary: text,
    reason: z.optional(text),
  }),
  /** What the control loop told the model. */
  event('notice', { session: name, text }),
] as const
