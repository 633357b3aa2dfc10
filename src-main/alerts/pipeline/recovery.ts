import { MINUTE } from '#shared/time'
import { activeIn, byUrgency, isPressing, membersOf } from '../alert'
import type { Alert, Member } from '../alert'
import { checkOf, hostOf, isUnanswered, isUnread, rank, urgencyOf } from '../fault'
import type { Moment } from '../moment'
import { LASTING, REPEAT_WINDOW } from './calm'

// What it means when some of an alert's faults are over and others are not.

/** A device's services come up one after another. */
const START_UP = MINUTE
const MOST_COMPARED = 20

const isUntoldRecovery = ({ ending, edition, suspect, backIn, fault }: Member) =>
  ending === 'recovered' && edition > 0 && !suspect && !backIn && fault.facts.kind === 'check'

/** Those that the person took for part of an outage, and that are still failing well after it. */
export function outlasting(alert: Alert): Member[] {
  const back = membersOf(alert)
    .filter((member) => isUntoldRecovery(member) && isUnread(member.fault))
    .slice(0, MOST_COMPARED)
  return activeIn(alert).filter(({ fault, edition, outlasted, excuse }) => {
    const { runs } = fault
    if (!edition || outlasted || excuse || !runs?.failed || fault.facts.kind !== 'check' || !isUnread(fault))
      return false
    return back.some(({ fault: { runs: other } }) => {
      const wasOneOutage = other && other.since <= runs.since + LASTING && runs.since <= other.seenAt + other.intervalMs
      return wasOneOutage && runs.seenAt >= other.seenAt + Math.min(other.intervalMs, START_UP) + START_UP
    })
  })
}

/** A host or a check has been well for so long that the person should not have to wait for the rest to hear it. */
export function hasGoodNews(alert: Alert, { steady }: Moment): boolean {
  const members = membersOf(alert)
  const subjectOf = ({ fault }: Member) => (isUnanswered(fault) ? hostOf(fault) : undefined) ?? checkOf(fault)?.key
  const isSettled = ({ ending, backIn, fault: { runs } }: Member) =>
    ending && !backIn && runs && steady - runs.seenAt >= Math.max(REPEAT_WINDOW, 10 * runs.intervalMs)
  if (!members.some(isUntoldRecovery) || !activeIn(alert).some(({ fault }) => fault.facts.kind === 'check'))
    return false
  const unsettled = new Set(members.filter((member) => !isSettled(member)).map(subjectOf))
  return members.some((member) => isUntoldRecovery(member) && !unsettled.has(subjectOf(member)))
}

export const withRecoveryTold = (member: Member, edition: number): Member =>
  isUntoldRecovery(member) ? { ...member, backIn: edition } : member

/** Once its worst fault is over and has been told, an alert is only as severe as the rest. */
export function easeSeverity(alert: Alert, { steady }: Moment): Alert {
  const [worst] = activeIn(alert).sort(byUrgency)
  if (!worst || rank(urgencyOf(worst.fault)) >= rank(alert) || !checkOf(worst.fault)) return alert
  const isSettled =
    !membersOf(alert).some(isPressing) && Object.values(alert.heard).every(({ told, due }) => told >= due)
  return isSettled && alert.calmAt <= steady ? { ...alert, severity: worst.fault.severity } : alert
}
