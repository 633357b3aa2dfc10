import * as z from 'zod/mini'
import { amount, event, name, path } from './fields'

const names = z.array(name).check(z.maxLength(600))

/** The process that DSH started for a command. From `from` to `until`, in wall time, the number was surely its own. */
export const shell = z.object({
  pid: z.int().check(z.gt(1)),
  from: amount,
  until: amount,
  hasEnded: z.optional(z.boolean()),
})
export type Shell = z.output<typeof shell>

export const deviceEvents = [
  /** A call that matches interlocks, or its job: as it starts, every half minute, and as it ends. Sent at once. */
  event('drive', {
    session: z.optional(name),
    /** Numbers it within its plugin instance. */
    drive: amount,
    interlocks: names,
    state: z.enum(['running', 'returned', 'cancelled', 'timedOut']),
    /** Set when a needed check is a workspace's. */
    workspace: z.optional(path),
    /** The checks that were not ok when a person allowed it. */
    despite: z.optional(names),
    shell: z.optional(shell),
    /** Its command has no known shell, or may start something that does not descend from it. */
    unseen: z.optional(z.boolean()),
    /** What is out of sight is likely to be running: the call has not ended by itself, or has put it in the background. */
    stray: z.optional(z.boolean()),
  }),
  /** A DSH that has driven a device is ending in good order. Without this, its end is a death. */
  event('farewell', {}),
] as const

/** `agent`: a person stopped the agent. `died`: its DSH did. `halt`: a person asked for the stop itself. */
export const STOP_CAUSES = ['check', 'agent', 'cancelled', 'timedOut', 'died', 'halt'] as const

/** Why a device is to be stopped. */
export interface StopReason {
  cause: (typeof STOP_CAUSES)[number]
  /** The check's id, and what was wrong with it. */
  check?: string
  reading?: string
}

/** What a plugin is told of a device that has a stop action, or is owed a stop. */
export interface DeviceNews {
  id: string
  /** Until it is `stopped` the interlock is shut. While it is `stopping`, matching calls are cancelled too. */
  stop?: StopReason & { at: number; state: 'stopping' | 'stopped' | 'notStopped'; sessions: string[]; unseen?: boolean }
}
