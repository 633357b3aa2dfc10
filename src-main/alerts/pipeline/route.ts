import { isAtLeast } from '#shared/severity'
import type { Severity } from '#shared/severity'
import { DAY, MINUTE } from '#shared/time'
import { isPressing, isSilenced, membersOf, openAlerts } from '../alert'
import type { Alert, Hearing } from '../alert'
import type { Steady } from '../fault'
import { isAgentRunning, isAwaitingChecks } from '../faults/sessions'
import type { Moment } from '../moment'
import { ELSEWHERE, keyOfChannel, TOAST } from '../recipients'
import type { Recipient } from '../recipients'
import { isAway } from './away'
import { mayRecur, REPEAT_WINDOW } from './calm'
import { eventFor } from './guests'
import { quietUntil } from './quiet-hours'

/** Longer than any back-off, so that one outage of the network does not have each channel report the others. */
const CHANNEL_SOUND_FOR = 10 * MINUTE

export interface Audience {
  key: string
  /** A program gets every raise and its resolve, one alert to a message. A person is spared what is no news. */
  reader: 'desk' | 'person' | 'program'
  minSeverity: Severity
}

export interface Notice {
  alert: Alert
  event: 'raised' | 'reminder' | 'resolved'
  /** The edition that this audience had before. */
  told: number
}

export interface Owed {
  audience: Audience
  notices: Notice[]
}

type Recipients = Record<string, Recipient>

function audiencesOf(recipients: Recipients, { world, settings }: Moment): Audience[] {
  const channels = world.channels().flatMap(({ id, kind, enabled, minSeverity }): Audience[] => {
    const key = keyOfChannel(recipients, id)
    return enabled && key ? [{ key, reader: kind === 'webhook' ? 'program' : 'person', minSeverity }] : []
  })
  return world.hasDesktop && settings.toasts
    ? [{ key: TOAST, reader: 'desk', minSeverity: 'info' }, ...channels]
    : channels
}

const hasKind = (alert: Alert, kinds: readonly string[]) =>
  alert.guest
    ? kinds.includes(alert.guest.view.kind)
    : membersOf(alert).some(({ fault }) => kinds.includes(fault.facts.kind))

export const isHushed = (alert: Alert, { settings, now }: Moment): boolean =>
  alert.severity !== 'critical' &&
  quietUntil(settings, now) !== null &&
  !hasKind(alert, settings.quietHours?.except ?? [])

const isLooking = (moment: Moment) => moment.world.presence().watching && !isAway(moment)

function mayToast(alert: Alert, moment: Moment): boolean {
  if (alert.severity === 'critical' || alert.waitingOnPerson) return true
  // A budget is spent while an agent runs, so this cannot wait until none does.
  if (hasKind(alert, ['budget'])) return true
  const { world } = moment
  return alert.severity === 'warning' && (!isAgentRunning(world) || isAwaitingChecks(world) || isAway(moment))
}

/** A channel has gone on failing after another recovered, so it was not one outage of the network that took both. */
function hasOutlasted(broken: Recipient | undefined, other: Recipient | undefined, steady: Steady): boolean {
  const { failedAt = null, recent = [] } = other ?? {}
  if (failedAt === null || steady - failedAt >= CHANNEL_SOUND_FOR) return true
  return (broken?.failedAt ?? -Infinity) > (recent.find((at) => at > failedAt) ?? Infinity)
}

function mayEscalate(alert: Alert, { key }: Audience, recipients: Recipients, moment: Moment): boolean {
  const { world, settings, steady } = moment
  const broken = hasKind(alert, ['channel']) ? Object.keys(alert.members).filter((other) => other in recipients) : []
  if (broken.some((other) => other === key || !hasOutlasted(recipients[other], recipients[key], steady))) return false
  if (!world.hasDesktop || !settings.toasts || alert.heard[TOAST]?.failures) return true
  return steady - alert.unansweredSince >= settings.escalateAfterMinutes * MINUTE || isAway(moment)
}

/** The first delivery of an edition starts the time to the next reminder. */
export const remindAtAfter = (alert: Alert, edition: number, { steady, settings }: Moment) =>
  edition === alert.edition ? (alert.remindAt ?? steady + settings.remindAfterMinutes * MINUTE) : alert.remindAt

function isEndNews(alert: Alert, { reader }: Audience, hearing: Hearing, moment: Moment): boolean {
  if (reader === 'program') return true
  const isWait = hasKind(alert, ['waiting'])
  if (alert.resolved?.ending === 'expired' && hearing.told && !isWait) return false
  if (reader === 'desk') return !alert.waitingOnPerson && !hearing.failures && !isLooking(moment)
  return !hasKind(alert, ['finished']) && (!isWait || hearing.told > 0)
}

/** It has ended, has told all its news, and is not expected back. */
export const isOver = (alert: Alert, steady: Steady): boolean =>
  alert.resolved !== null && alert.calmAt <= steady && !membersOf(alert).some(isPressing)

/** Marks what has become due to one audience. */
function address(alert: Alert, audience: Audience, recipients: Recipients, moment: Moment): Alert {
  if (alert.guest && audience.reader !== 'desk') return alert
  const { edition, resolved } = alert
  const { [audience.key]: hearing, ...others } = alert.heard
  const { told = 0, due = 0, failures = 0 } = hearing ?? {}
  const hearingAs = (next: Hearing) => ({ ...alert, heard: { ...others, [audience.key]: next } })

  if (isSilenced(alert) && hearing && due > told)
    return told ? hearingAs({ ...hearing, due: told }) : { ...alert, heard: others }
  const isCurrent = !resolved || alert.news.at === moment.steady
  const isWanted = isCurrent && edition > due && !isSilenced(alert) && isAtLeast(alert.severity, audience.minSeverity)
  if (isWanted && !isHushed(alert, moment)) {
    if (audience.reader === 'desk' && isLooking(moment)) {
      // It is in front of them. They will also see it end, or be told if they hear a reminder first.
      const seen = hearingAs({ told: edition, due: edition, failures, end: told ? hearing?.end : 'done' })
      return { ...seen, remindAt: remindAtAfter(alert, edition, moment) }
    }
    const mayHear =
      audience.reader === 'desk' ? mayToast(alert, moment) : hearing || mayEscalate(alert, audience, recipients, moment)
    // Whoever was told that it is over hears of it as of something new.
    if (mayHear) return hearingAs({ told: hearing?.end === 'done' ? 0 : told, due: edition, failures })
  }
  if (!isOver(alert, moment.steady) || !hearing || hearing.end) return alert
  return hearingAs({ ...hearing, end: isEndNews(alert, audience, hearing, moment) ? 'due' : 'done' })
}

function noticeOf(alert: Alert, { key, reader, minSeverity }: Audience, moment: Moment): Notice[] {
  if (alert.guest && reader !== 'desk') {
    const event = key !== ELSEWHERE && isAtLeast(alert.severity, minSeverity) && eventFor(alert, key)
    return event && !isHushed(alert, moment) ? [{ alert, event, told: 0 }] : []
  }
  const hearing = alert.heard[key]
  if (!hearing) return []
  const { told, due } = hearing
  const end = alert.resolved ? hearing.end : undefined
  const hasNews = told < due && told < alert.news.edition
  if (end === 'done' || !(end || told < due) || isHushed(alert, moment)) return []
  if (hasNews && (!end || reader === 'program')) return [{ alert, event: 'raised', told }]
  if (end) return [{ alert, event: 'resolved', told }]
  return alert.resolved ? [] : [{ alert, event: 'reminder', told }]
}

/** Decides who is to hear of each alert, and lists what each audience is owed now. */
export function route(before: Alert[], recipients: Recipients, moment: Moment, isViewed = false) {
  const audiences = audiencesOf(recipients, moment)
  if (isViewed) audiences.push({ key: ELSEWHERE, reader: 'person', minSeverity: 'info' })
  const alerts = before.map((alert) => {
    return alert.edition
      ? audiences.reduce((next, audience) => address(next, audience, recipients, moment), alert)
      : alert
  })
  // What is over goes first, so that a relapse is not followed by the news of the recovery before it.
  const ordered = [...alerts.filter(({ resolved }) => resolved), ...openAlerts(alerts)]
  const owed = audiences.map((audience) => {
    // A message that a service keeps refusing must not block the others.
    const failures = ({ alert }: Notice) => alert.heard[audience.key]?.failures ?? 0
    const notices = ordered.flatMap((alert) => noticeOf(alert, audience, moment))
    return { audience, notices: notices.sort((a, b) => failures(a) - failures(b)) }
  })
  return { alerts, owed }
}

/** It is over, cannot reopen, and has told everyone or given up on them. */
export function isSpent(alert: Alert, { steady }: Moment): boolean {
  const members = membersOf(alert)
  if (!alert.resolved || members.some(isPressing)) return false
  const overFor = steady - alert.resolved.steady
  if (alert.edition === 0 || overFor >= DAY) return true
  const mayReopen = alert.calmAt > steady || (overFor < REPEAT_WINDOW && members.some(({ fault }) => mayRecur(fault)))
  return !mayReopen && Object.values(alert.heard).every(({ end }) => end === 'done')
}
