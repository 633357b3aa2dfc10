import { isAtLeast } from '#shared/severity'
import { SECOND } from '#shared/time'
import { activeIn, byUrgency, isPressing, isSilenced, membersOf, withMembers } from '../alert'
import type { Alert, Member } from '../alert'
import { agentOf, checkOf, hostOf, isUnread, rank, urgencyOf } from '../fault'
import type { Fault } from '../fault'
import { troublesBefore } from '../faults/memory'
import type { Memory } from '../faults/memory'
import type { Moment } from '../moment'
import { sharesCause } from './belonging'
import { REPEAT_WINDOW } from './calm'
import { topicsOf } from './group'
import { isHostSilent } from './inhibit'
import { easeSeverity, hasGoodNews, outlasting, withRecoveryTold } from './recovery'

/** Time for the other checks that an outage hits to notice it, so that one message names them. */
const GATHER = 2 * SECOND
/** The least time between two pieces of news about the checks of one alert. */
const NEWS_GAP = 20 * SECOND

interface Company {
  suspects: Set<Fault>
  /** The topics that have an alert. */
  taken(): Set<string>
}

const isHeldByWake = ({ excuse }: Member) => excuse?.why === 'this computer has just woken'
/** It has been named, and has not been gone for long since. */
const isKnown = ({ edition, earlier, fault: { runs } }: Member) =>
  edition > 0 && !(earlier && runs && runs.since - earlier.until >= REPEAT_WINDOW)
const isWorse = (alert: Alert, member: Member) => !isHeldByWake(member) && rank(urgencyOf(member.fault)) > rank(alert)

function isReady(alert: Alert, member: Member, { steady }: Moment): boolean {
  const { fault, owedSince = steady } = member
  const mayHaveCompany = isUnread(fault) && (hostOf(fault) !== undefined || Boolean(fault.runs?.needs.length))
  if (mayHaveCompany && steady < owedSince + GATHER) return false
  return alert.edition === 0 || !checkOf(fault) || steady >= alert.news.at + NEWS_GAP
}

/** Checks that have just begun to fail for what looks like the same reason are named at once, and not one by one. */
function withSuspects(alert: Alert, { suspects, taken }: Company, moment: Moment): Alert {
  const topics = new Set(topicsOf(alert, moment))
  const next = { ...alert, members: { ...alert.members } }
  const mayJoin = (fault: Fault) =>
    isUnread(fault) && !fault.runs?.policy.afterSeconds && isAtLeast(alert.severity, fault.severity)
  // Each that joins may bring the check that it depends on.
  for (let left = Infinity; !alert.resolved && suspects.size < left;) {
    left = suspects.size
    for (const fault of suspects) {
      if (!mayJoin(fault) || !(taken().has(fault.topic) ? topics.has(fault.topic) : sharesCause(fault, next))) continue
      next.members[fault.key] = { fault, edition: 0, owedSince: moment.steady, suspect: true }
      suspects.delete(fault)
    }
  }
  return next
}

function publish(before: Alert, company: Company, memory: Memory, moment: Moment): Alert {
  const { now, steady } = moment
  const edition = before.edition + 1
  const sayable = membersOf(before).filter((member) => !isHeldByWake(member) && (!member.ending || isPressing(member)))
  const outlasted = new Set(outlasting(before))
  const urgencies = [...sayable.map(({ fault }) => urgencyOf(fault)), ...(before.edition ? [before] : [])]
  const { severity } = urgencies.reduce((a, b) => (rank(b) > rank(a) ? b : a))
  const waitingOnPerson = urgencies.some((urgency) => urgency.waitingOnPerson)
  const news = { ...before, severity, waitingOnPerson, edition, news: { edition, at: steady }, remindAt: null }
  const named = (member: Member): Member => {
    if (outlasted.has(member)) return { ...member, edition, owedSince: undefined, outlasted: true }
    if (member.owedSince === undefined || (member.ending && member.excuse)) return withRecoveryTold(member, edition)
    if (isHeldByWake(member)) return member
    return { ...member, edition, owedSince: undefined, excuse: undefined, tellsOutage: isHostSilent(member.fault) }
  }

  // A mute is for the faults that the person knows of, also if they get worse. The others stay owed.
  if (before.muted && !sayable.some((member) => isPressing(member) && !isKnown(member))) {
    return withMembers(news, (member) => (isKnown(member) || outlasted.has(member) ? named(member) : member))
  }
  const { fault: lead } = sayable.sort(byUrgency)[0] as Member
  return {
    ...withMembers(withSuspects(news, company, moment), named),
    ...(before.edition === 0 && { raisedAt: Math.min(now, before.resolved?.at ?? now) }),
    ...((before.edition === 0 || isSilenced(before)) && { unansweredSince: steady }),
    related: agentOf(lead) ? troublesBefore(memory, now, lead) : [],
    acknowledgedAt: null,
    snoozedUntil: null,
    muted: false,
  }
}

/** Good news wakes nobody who has silenced the alert. */
function update(alert: Alert, { steady }: Moment): Alert {
  const edition = alert.edition + 1
  return {
    ...withMembers(alert, (member) => withRecoveryTold(member, edition)),
    edition,
    news: { edition, at: steady },
  }
}

function remind(alert: Alert, { now, steady, settings }: Moment): Alert {
  const again = { edition: alert.edition + 1, remindAt: null }
  if (alert.resolved) return alert
  if (alert.snoozedUntil !== null && alert.snoozedUntil <= now) return { ...alert, ...again, snoozedUntil: null }
  const isWanted = alert.severity !== 'info' && alert.reminders < settings.reminders && !isSilenced(alert)
  const isDue = isWanted && alert.remindAt !== null && alert.remindAt <= steady
  return isDue ? { ...alert, ...again, reminders: alert.reminders + 1 } : alert
}

/** Brings out a new edition of each alert that has news or is due a reminder. News lifts what silenced the alert. */
export function announce(alerts: Alert[], suspected: Fault[], memory: Memory, moment: Moment): Alert[] {
  let topics: Set<string> | undefined
  const taken = () => (topics ??= new Set(alerts.flatMap((alert) => topicsOf(alert, moment))))
  const company = { suspects: new Set(suspected), taken }
  return alerts.map((alert) => {
    const hasNews =
      membersOf(alert).some((member) => isPressing(member) && isReady(alert, member, moment)) ||
      (alert.edition > 0 && activeIn(alert).some((member) => isWorse(alert, member))) ||
      outlasting(alert).length > 0
    if (hasNews) return publish(alert, company, memory, moment)
    return hasGoodNews(alert, moment) ? update(alert, moment) : remind(easeSeverity(alert, moment), moment)
  })
}
