import type { AlertDelivery } from '#shared/api/alerts'
import type { AlertView } from '#shared/api/alerts'
import type { ToldNotice } from '#shared/wire/relay'
import { rank, urgencyOf } from './fault'
import type { Ending, Fault, Steady, Symptom, Trouble, Urgency } from './fault'

/** Why a fault gets no message of its own, in the words of the log. */
export type Excuse =
  | 'this computer has just woken'
  | 'a check that it depends on cannot be read'
  | 'this computer is known to be offline'
  | 'its host is known to be down'
  | 'it is known to be flapping'

/** A fault as part of an alert. It stays after it has ended, to say what is over. */
export interface Member {
  fault: Fault
  ending?: Ending
  /** Since when it has been news that no message has given. */
  owedSince?: Steady
  /** It holds until the fault is seen after `until`. */
  excuse?: { why: Excuse; until: Steady }
  /** The edition of the alert that last named it as news. 0 before the first. */
  edition: number
  /** It was named along with others before it had failed often enough to count. */
  suspect?: boolean
  /** The message that named it stands for its whole host, which has not answered since. */
  tellsOutage?: boolean
  /** It has been seen to fail while its host answered. */
  alone?: boolean
  /** The person has been told that it goes on after the outage that it began with. */
  outlasted?: boolean
  /** The edition that told of its recovery, while the alert went on. */
  backIn?: number
  /** When its last spell before this one ended, what it was like, and how long the longest was. */
  earlier?: { until: Steady; longestMs: number; alone?: boolean; symptom?: Symptom }
}

/** Where one audience stands with one alert. Nothing is queued: what is to be sent follows from this. */
export interface Hearing {
  /** The edition that was last delivered, and the one that is to be. */
  told: number
  due: number
  /** The news that it is over. */
  end?: 'due' | 'done'
  failures: number
}

/** What makes an alert another computer's. It has no members. */
export interface Guest {
  computer: string
  view: AlertView
  /** The latest that its computer asked this one to send, and the audiences that have had it. */
  message?: Omit<ToldNotice, 'alert'> & { isAsked: boolean; sentTo: string[] }
}

export interface Alert extends Urgency {
  id: string
  /** By the key of the fault. */
  members: Record<string, Member>
  count: number
  /** Goes up each time that there is something to say, reminders included. At 0 nobody sees the alert. */
  edition: number
  /** The latest edition that was news, and when it came out. */
  news: { edition: number; at: Steady }
  raisedAt: number
  openedAt: Steady
  /** When it began to wait for an acknowledgement. */
  unansweredSince: Steady
  related: Trouble[]
  acknowledgedAt: number | null
  snoozedUntil: number | null
  muted: boolean
  reminders: number
  remindAt: Steady | null
  /** Until then its faults are expected back: their return is no news, and their end is not told. */
  calmAt: Steady
  resolved: { at: number; steady: Steady; ending: Ending } | null
  /** By the key of the audience. */
  heard: Record<string, Hearing>
  /** The message that another computer is asked to send, or was, and since when. */
  asked?: Omit<ToldNotice, 'alert'> & { viewer: string; told: number; at: Steady; isOpen: boolean }
  wasToldElsewhere?: boolean
  guest?: Guest
  /** For the report. Absent until the first attempt. */
  deliveries?: AlertDelivery[]
}

/** The faults that are in an alert and have not ended, by key. */
export type Standing = ReadonlyMap<string, Member>

export const membersOf = (alert: Alert): Member[] => Object.values(alert.members)
export const activeIn = (alert: Alert): Member[] => membersOf(alert).filter(({ ending }) => !ending)
export const isPressing = ({ owedSince, excuse }: Member): boolean => owedSince !== undefined && !excuse
export const isOpen = ({ edition, resolved }: Alert): boolean => edition > 0 && !resolved

export const isSilenced = ({ muted, acknowledgedAt, snoozedUntil }: Alert): boolean =>
  muted || acknowledgedAt !== null || snoozedUntil !== null

/** Most urgent first, then the latest news, and a check before those that depend on it. */
export const byUrgency = (a: Member, b: Member): number =>
  rank(urgencyOf(b.fault)) - rank(urgencyOf(a.fault)) ||
  b.edition - a.edition ||
  (a.fault.runs?.needs.length ?? 0) - (b.fault.runs?.needs.length ?? 0)

/** Most urgent first, and then the latest. */
export const openAlerts = (alerts: Alert[]): Alert[] =>
  alerts.filter(isOpen).sort((a, b) => rank(b) - rank(a) || b.raisedAt - a.raisedAt)

export const withMembers = (alert: Alert, change: (member: Member) => Member): Alert => ({
  ...alert,
  members: Object.fromEntries(membersOf(alert).map((member) => [member.fault.key, change(member)])),
})
