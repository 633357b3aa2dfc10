import { MINUTE, SECOND } from '#shared/time'
import { activeIn } from '../alert'
import type { Alert } from '../alert'
import { checkOf, hostOf, isUnanswered, isUnread } from '../fault'
import type { Fault, Runs } from '../fault'
import { isRemote } from '../hosts'

const SAME_MOMENT = 3 * SECOND
/** However slow a check is, a failure that it finds later than this is taken as a matter of its own. */
const LATEST_NOTICE = 2 * MINUTE

/** A fault of the link, as far as one check can tell. */
export const isDrop = (fault: Fault): boolean => isUnanswered(fault) && isRemote(hostOf(fault))

/** Both were failing at one time, and neither had a good run after the other began. */
function beganTogether(a: Runs, b: Runs): boolean {
  const [first, second] = a.since <= b.since ? [a, b] : [b, a]
  const apart = second.since - first.since
  return apart <= Math.min(second.intervalMs + SAME_MOMENT, LATEST_NOTICE) && second.since <= first.seenAt + SAME_MOMENT
}

/** Whether two checks' faults of different topics are one matter all the same. */
function isOneMatter(a: Fault, b: Fault): boolean {
  if (!a.runs || !b.runs || isUnread(a) !== isUnread(b)) return false
  const needs = (one: Fault, other: Fault) => one.runs?.needs.includes(checkOf(other)?.key ?? '')
  if (isUnread(a) && (needs(a, b) || needs(b, a))) return true
  const sharePlace = (hostOf(a) !== undefined && hostOf(a) === hostOf(b)) || (isDrop(a) && isDrop(b))
  const isOffline = ({ facts }: Fault) => 'symptom' in facts && facts.symptom === 'offline'
  return (isOffline(a) && isOffline(b)) || (sharePlace && beganTogether(a.runs, b.runs))
}

export const sharesCause = (fault: Fault, alert: Alert): boolean =>
  fault.runs !== undefined && activeIn(alert).some((member) => isOneMatter(fault, member.fault))
