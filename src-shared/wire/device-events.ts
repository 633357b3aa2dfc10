import * as z from 'zod/mini'
import { amount, event, name, path } from './fields'

const names = z.array(name).check(z.maxLength(600))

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
    /** The process group of its command, on Linux, once that has started. */
    group: z.optional(amount),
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
  stop?: StopReason & { at: number; state: 'stopping' | 'stopped' | 'notStopped'; sessions: string[] }
}
