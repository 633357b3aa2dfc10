import type { StopView } from '#shared/api/devices'
import type { Shell, StopReason } from '#shared/wire/device-events'

/** One session's use of a device. Times are wall times. */
export interface Use {
  instance: string
  /** The session, then those above it. Empty for a call with no agent. */
  line: string[]
  workspace?: string
  /** Its matching calls and jobs that have not ended. */
  running: number[]
  /** The latest moment at which one is known to have been running. */
  seenAt: number
  /** Checks that a person overruled, until they recover. */
  despite: string[]
  /** Its plugin may be the agent itself, posing as one. */
  unproven: boolean
  /** It was read from the file, and its plugin has not spoken of it since. */
  restored?: boolean
  /** Its DSH has said farewell. */
  left?: boolean
}

/** A call that is running, or may have left something that is. */
export interface Trace {
  instance: string
  drive: number
  session?: string
  shell?: Shell
  /** Not all that it starts can be found from `shell`. */
  unseen?: boolean
  /** And some of that is likely to be running. */
  stray?: boolean
}

export interface Stop extends StopView {
  sessions: string[]
  /** Only plugins that have not proved themselves called for it. */
  unproven: boolean
  /** Earlier attempts began before the last news of a call, so their success proves nothing. */
  countsFrom: number
  /** No alarm is raised before this. It only ever moves earlier, as an alarm that ends says that the device has stopped. */
  quietUntil: number
}

export interface Attempt {
  /** Counts through all of a device's stops. */
  serial: number
  /** On the clock that stands still during sleep. */
  startedAt: number
  outcome: 'pending' | 'ok' | 'failed'
}

/** All that is known of one device. It is plain data, and is replaced, never changed. */
export interface Device {
  uses: Use[]
  /** The latest. It is owed until it has `stoppedAt`. */
  stop?: Stop
  attempt?: Attempt
  /** They outlast `uses`, since a script may run for hours after its call. */
  traces?: Trace[]
  /** When a call last ended that may have left something out of sight. */
  unseenAt?: number
  /** The same, for one that is likely to have. It is forgotten once a person has looked. */
  strayAt?: number
  /** When a stop was done that such a call may undo. It stands until a person has looked, or the device is in use again. */
  doubtedAt?: number
  /** A person stopped its agent, and there was no action to stop the device with. */
  unstopped?: { at: number; sessions: string[]; wasDriving: boolean }
}

export const UNUSED: Device = { uses: [] }

/** All that a decision may read besides the device. */
export interface Moment {
  now: number
  steady: number
  hasStop: boolean
  /** A needed check that has been failing or unread for longer than its grace, other than those in `use.despite`. */
  failingFor(use: Use): Pick<StopReason, 'check' | 'reading'> | undefined
  isOk(use: Use, check: string): boolean
}

export const owedBy = ({ stop }: Device): Stop | undefined => (stop?.stoppedAt === null ? stop : undefined)

export const isDriven = ({ uses }: Device): boolean => uses.some(({ running }) => running.length > 0)

export const sessionsOf = (uses: Use[]): string[] => [...new Set(uses.flatMap(({ line }) => line))]
