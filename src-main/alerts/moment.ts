import type { SessionView, Spending } from '#shared/api/activity'
import type { CheckView } from '#shared/api/checks'
import type { DeviceAlarm } from '#shared/api/devices'
import type { Absence } from '#shared/computer-absence'
import type { AlertSettings } from '#shared/config/alerts'
import type { Problem } from '#shared/input/problem'
import type { Answered } from '#shared/request-words'
import type { Reach } from '#shared/wire/relay'
import type { SharedAlert } from '#shared/wire/relay-rows'
import type { ChannelEntry } from '../channels'
import type { Listening } from '../channels/listening'
import type { Steady } from './fault'

export interface Presence {
  watching: boolean
  /** When someone last looked at a dashboard, or else when Belfry started. */
  unwatchedSince?: number
  /** Null under `belfry serve`. */
  desktop: { idleMs: number; locked: boolean } | null
}

/** A computer that this one shows. */
export interface OtherComputer {
  id: string
  /** Null while it is in touch. */
  lostForMs: number | null
  alertAfterMs: number
  /** Undefined while they are not known. */
  alerts(): SharedAlert[] | undefined
  absence?: Absence
  /** Why it is lost. Empty until a try has failed. */
  cause(): string
  wasAtWork(): boolean
}

/** All that a decision may read besides its own state. */
export interface World {
  settings(): AlertSettings
  channels(): ChannelEntry[]
  listening(): Listening[]
  hasDesktop: boolean
  presence(): Presence
  checks(): CheckView[]
  deviceAlarms?(): DeviceAlarm[]
  computers?(): OtherComputer[]
  /** The computers that show this one. */
  viewers?(): { hub: string; reach: Reach }[]
  /** Mistakes in the files that the person has written or trusted. */
  problems(): Problem[]
  sessions(): SessionView[]
  session: (id: string) => SessionView | undefined
  /** The id of the request that a session waits for, and how one ended. */
  requestIn(session: string): string | undefined
  answerTo(session: string, request: string): Answered | undefined
  projectName(folder: string): string
  today(): Spending
  /** Whether this computer has any network. */
  isOnline(): boolean
}

/** One moment of deciding. No decision reads a clock or does I/O, so the same moments give the same alerts. */
export interface Moment {
  world: World
  settings: AlertSettings
  now: number
  steady: Steady
}
