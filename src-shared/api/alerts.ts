import * as z from 'zod/mini'
import type { AlertKind } from '../config/alerts'
import type { ChannelKind } from '../config/channels'
import type { Severity } from '../severity'
import { winner } from './conflicts'
import type { MayConflict } from './conflicts'
import { method } from './method'
import { everywhere } from './whereabouts'
import type { Whereabouts } from './whereabouts'

export interface AlertView extends Whereabouts {
  id: string
  kind: AlertKind
  severity: Severity
  /** Title and lines are in the user's language. */
  title: string
  lines: string[]
  /** Where an agent's alert comes from. `project` is the folder's path. */
  place?: { session: string; project: string; computer: string }
  /** What else went wrong in the minutes before an agent's alert, oldest first. */
  related: { at: number; text: string }[]
  /** An agent cannot go on, or has finished, until the person comes. */
  waitingOnPerson: boolean
  raisedAt: number
  resolvedAt: number | null
  /** How it ended: `withdrawn` is no longer watched, and `expired` is old news. Absent in records of version 0.1.0. */
  ending?: 'recovered' | 'withdrawn' | 'expired' | null
  acknowledgedAt: number | null
  snoozedUntil: number | null
  /** Silent until it recovers or another fault joins it. */
  muted: boolean
  /** How often its cause has recurred. */
  count: number
  session: string | null
  /** The id of the request that a `waiting` alert is about. Absent when only DSH can answer it. */
  request?: string
  /** The sessions that a `budget` alert keeps paused. */
  paused?: string[]
  /** Keys of the checks that it covers. */
  checks: string[]
}

/** How telling one place of an alert went: its first success, or else its latest failure. */
export interface AlertDelivery {
  /** Null for a toast. */
  channel: string | null
  at: number
  failures: number
  error: string | null
}

/** The latest time away in which an alert was raised or resolved. `report.get` says what happened in it. */
export interface AwaySummary {
  from: number
  to: number
  dismissed: boolean
}

/** Whether presses on a phone reach Belfry. */
export interface ListeningView {
  state: 'connecting' | 'listening' | 'failing'
  error: string | null
  /** Something to mend that is no failure. */
  caution: string | null
  /** Why its buttons can only reject, pause and stop. */
  limit: string | null
  /** Recent signs that something else is using the bot. */
  meddling: string[]
}

export interface ChannelView {
  id: string
  kind: ChannelKind
  /** As saved, less each secret that was written out. A `${env:NAME}` reference stays. */
  values: Record<string, unknown>
  /** The fields left out of `values`. */
  hidden: string[]
  health: 'unused' | 'ok' | 'retrying' | 'dead' | 'disabled'
  lastDeliveredAt: number | null
  lastError: string | null
  /** Null for a channel that only sends, or is off. */
  listening: ListeningView | null
  queued: number
}

export interface Delivery {
  channels: ChannelView[]
  /** Null with no heartbeat URL. */
  heartbeat: { lastOkAt: number | null; error: string | null } | null
  /** When the present quiet hours end. */
  quietUntil: number | null
}

export interface ChannelTest {
  id: string
  /** Null once the service has accepted the message. */
  error: string | null
}

/** How many alerts a choice changed. One for all of them leaves those that are snoozed or muted as they are. */
interface Chosen {
  count: number
  left: number
  /** With `all`: that a computer with open alerts is lost, as a sentence. */
  unreached?: string
}

export const MAX_SNOOZE_MINUTES = 7 * 24 * 60

const nothing = z.object({})
const id = z.string().check(z.maxLength(200))
/** With no `id`, every open alert. */
const target = { id: z.optional(id), ...everywhere }
/** A channel as typed. It keeps the `keep` fields of the saved channel that it `replaces`. */
export const channelDraft = z.object({
  values: z.record(z.string(), z.unknown()),
  replaces: z.optional(id),
  keep: z._default(z.array(id).check(z.maxLength(20)), []),
  opened: z.optional(
    z.object({ values: z.record(z.string(), z.unknown()), hidden: z.array(id).check(z.maxLength(20)) }),
  ),
  winner,
})

export type ChannelDraft = z.output<typeof channelDraft>

export const alertsApi = {
  /** Most urgent first. */
  'alerts.open': method<AlertView[]>()('user', z.object(everywhere)),
  'alerts.acknowledge': method<Chosen>()('user', z.object(target)),
  'alerts.snooze': method<Chosen>()(
    'user',
    z.object({ ...target, minutes: z.number().check(z.gt(0), z.lte(MAX_SNOOZE_MINUTES)) }),
  ),
  'alerts.mute': method<Chosen>()('user', z.object(target)),
  /** Ends a snooze or a mute. */
  'alerts.unmute': method<Chosen>()('user', z.object(target)),
  /** Resumes every session that the alert keeps paused. Resolves once DSH has confirmed. */
  'alerts.resume': method()('user', z.object({ id: z.string() })),
  'alerts.away': method<AwaySummary | null>()('user', nothing),
  'alerts.dismissAway': method()('user', nothing),
  'alerts.delivery': method<Delivery>()('user', nothing),
  /** Resolves with the mistakes by field name, and saves only when there are none. */
  'alerts.saveChannel': method<{ mistakes: Record<string, string> } & MayConflict>()('user', channelDraft),
  'alerts.removeChannel': method()('user', z.object({ id })),
  /** Tests one saved channel, or with no `id` every enabled one. */
  'alerts.testChannel': method<ChannelTest[]>()('user', z.object({ id: z.optional(id) })),
  /** Tests a channel that is not saved, if it has no mistakes. */
  'alerts.testDraft': method<{ mistakes: Record<string, string>; error: string | null }>()('user', channelDraft),
}
