import * as z from 'zod/mini'
import { stopActionSchema } from '../config/stop-action'
import type { StopReason } from '../wire/device-events'
import { name } from '../wire/fields'
import { method } from './method'
import { everywhere } from './whereabouts'
import type { Whereabouts } from './whereabouts'

/** The latest stop of a device, finished or not. */
export interface StopView extends StopReason {
  /** When it was called for. */
  at: number
  attempts: number
  /** When the action succeeded, with no matching call left running. Null until then. */
  stoppedAt: number | null
  /** Why the latest attempt failed. */
  error: string | null
  /** The action succeeded, but a call may have left something running where Belfry cannot look. */
  unseen?: boolean
}

/** What an interlock guards. It has the interlock's id. */
export interface DeviceView extends Whereabouts {
  id: string
  /** The ids of the checks in `unless`. */
  needs: string[]
  hasStop: boolean
  /** `stopping`: the action is being tried. `notStopped`: it may be moving, and Belfry is not trying. `unknown`: its computer is lost. */
  state: 'idle' | 'inUse' | 'stopping' | 'notStopped' | 'unknown'
  /** The sessions that are using it, or were when a stop was called for. */
  sessions: string[]
  lastStop: StopView | null
}

export interface HaltResult extends Whereabouts {
  id: string
  /** `trying`: not confirmed yet, and Belfry goes on. `notStopped`: there is no action, or Belfry has given up. */
  outcome: 'stopped' | 'trying' | 'notStopped'
  /** The same as a sentence in the user's language, with the cause of a failure. */
  text: string
}

/** Why a person must know that a device may be moving. */
export interface DeviceAlarm {
  device: string
  /** `noStop`: there never was an action. `actionGone`: it has left the file. `stray`: it succeeded, but a script may undo it. */
  stage: 'trying' | 'gaveUp' | 'actionGone' | 'noStop' | 'stray'
  critical: boolean
  stop?: StopView
}

/** One run of a stop action, as the history keeps it. */
export interface StopAttempt extends StopReason {
  type: 'stop-attempt'
  at: number
  device: string
  session?: string
  /** Counts from 1 within one stop. */
  attempt: number
  durationMs: number
  /** Null when the action succeeded. */
  error: string | null
  /** With this one, the device counts as stopped. */
  stopped: boolean
  unseen?: boolean
}

export const devicesApi = {
  'devices.list': method<DeviceView[]>()('link', z.object(everywhere)),
  /**
   * Stops one device, or each that has a stop action or is in use. Answers when they are stopped, an attempt has
   * failed, or five seconds have passed.
   */
  'devices.halt': method<HaltResult[]>()('user', z.object({ id: z.optional(name), ...everywhere })),
  /** What became of the devices of a session that was stopped at or after `since`. Waits like `devices.halt`. */
  'devices.afterStop': method<HaltResult[]>()('link', z.object({ session: name, since: z.number() })),
  /** The person has seen that the device is still. It ends the attempts and the alert, and opens the interlock. */
  'devices.markStopped': method()('user', z.object({ id: name })),
  /** Runs an action once, for real. With `id`, secrets that were shown masked are taken from that interlock's action. */
  'devices.tryStop': method<{ ok: boolean; error: string | null; durationMs: number }>()(
    'user',
    z.object({ stop: stopActionSchema, id: z.optional(name) }),
  ),
}
