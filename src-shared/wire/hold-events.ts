import * as z from 'zod/mini'
import { PAUSE_CAUSES } from '../budgets'
import { amount, event, name } from './fields'

export const MAX_AWAITED_NAMES = 20

const checks = z.array(name).check(z.maxLength(MAX_AWAITED_NAMES))

/** `prompted`: a person has written to the agent. `gone`: a check was removed or disabled. */
const waitEnding = z.enum(['ok', 'timedOut', 'cancelled', 'prompted', 'gone'])
export type CheckWaitEnding = z.output<typeof waitEnding>

/** What keeps an agent from going on, other than a request to a person. */
export const holdEvents = [
  /** The agent is paused, or was let go. `pending` while it or a subagent has yet to reach its next step. */
  event('hold', {
    session: name,
    paused: z.boolean(),
    pending: z.optional(z.boolean()),
    /** Absent for a subagent that is held with its parent, and from version 0.1.0. */
    by: z.optional(z.enum(PAUSE_CAUSES)),
  }),
  /** A person has stopped the session. Nothing of it runs until a person prompts it. */
  event('stop', { session: name }),
  /** A call waits for these checks to be ok. */
  event('check-wait', { session: name, call: amount, checks, until: amount }),
  event('check-wait-end', { session: name, call: amount, checks, waitedMs: amount, ending: waitEnding }),
  /** The session has ended its turn, and will be woken when these checks are ok. With none, it no longer will. */
  event('wake-due', { session: name, checks }),
  event('woken', { session: name, rule: name }),
] as const
