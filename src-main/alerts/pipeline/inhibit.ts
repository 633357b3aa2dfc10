import { MINUTE, SECOND } from '#shared/time'
import { activeIn, membersOf, withMembers } from '../alert'
import type { Alert, Excuse, Member } from '../alert'
import { checkOf, hostOf, isUnanswered, isUnread, symptomOf } from '../fault'
import type { Fault, Runs, Steady } from '../fault'
import type { Memory } from '../faults/memory'
import { isThisComputer, onsetSlack } from '../hosts'
import type { Moment } from '../moment'
import { LASTING, REPEAT_WINDOW } from './calm'

/** The most that a check gets to recover in, once what explained its failure is over. */
const LINGER = 30 * SECOND
/** This computer is plainly up, so its services share an outage only if they stop within this time. */
const LOCAL_OUTAGE = MINUTE

/** No check has had an answer from its host since this one began to fail. */
export const isHostSilent = (fault: Fault): boolean =>
  isUnanswered(fault) &&
  hostOf(fault) !== undefined &&
  fault.runs !== undefined &&
  fault.runs.failed > 0 &&
  (fault.runs.hostAnsweredAt ?? -Infinity) <= fault.runs.since + onsetSlack(hostOf(fault))

/** It is no outage of its host, or the host answered between two of its failures. */
function isAlone(fault: Fault): boolean {
  const { seenAt = 0, hostAnsweredAt, failed } = fault.runs ?? {}
  const isHostUp = hostAnsweredAt != null && hostAnsweredAt <= seenAt
  return Boolean(failed) && !isHostSilent(fault) && (!isUnanswered(fault) || !hostOf(fault) || isHostUp)
}

/** What the alert's messages have already said, as far as it still holds. */
function knownFrom(alert: Alert) {
  const named = membersOf(alert).filter(({ edition }) => edition > 0)
  const failing = activeIn(alert).filter(({ edition, fault }) => edition > 0 && fault.runs?.failed)
  const outages = failing.filter(({ tellsOutage, fault }) => tellsOutage && isHostSilent(fault))
  const keysOf = (members: Member[]) => new Set(members.map(({ fault }) => checkOf(fault)?.key))
  const droppedAt = new Map<string | undefined, Steady>()
  for (const { fault, earlier } of named) {
    if (fault.facts.kind !== 'check' || symptomOf(fault) !== 'silent' || !hostOf(fault)) continue
    droppedAt.set(hostOf(fault), Math.max(earlier?.until ?? -Infinity, droppedAt.get(hostOf(fault)) ?? -Infinity))
  }
  return {
    unreadChecks: keysOf(failing.filter(({ fault }) => isUnread(fault))),
    offline: failing.some(({ fault }) => symptomOf(fault) === 'offline'),
    outageSince: new Map(outages.map(({ fault }) => [hostOf(fault), fault.runs?.since ?? 0])),
    checks: keysOf(named),
    droppedAt,
  }
}

type Known = ReturnType<typeof knownFrom>

function isFlapping(alert: Alert, member: Member, runs: Runs, known: Known, { steady }: Moment): boolean {
  const { fault, edition, earlier } = member
  const droppedAt = isUnanswered(fault) ? known.droppedAt.get(hostOf(fault)) : undefined
  if (fault.facts.kind === 'unstable') return droppedAt !== undefined || known.checks.has(checkOf(fault)?.key)
  const follows = (at = -Infinity) => runs.since - at < REPEAT_WINDOW
  if (alert.calmAt <= runs.since) return false
  const isSameAgain = edition > 0 && follows(earlier?.until) && earlier?.symptom === symptomOf(fault)
  // Staying down for longer than it ever has is news again.
  const isBrief = steady - runs.since < Math.max(LASTING, 2 * (earlier?.longestMs ?? 0))
  if (isHostSilent(fault) ? isSameAgain || follows(droppedAt) : isSameAgain && earlier?.alone) return isBrief
  // A slow check can meet one drop after another, with answers in between. One more run tells that from a fault of its own.
  return edition > 0 && follows(droppedAt) && runs.failed <= runs.policy.raiseAfter && runs.intervalMs <= LINGER
}

function explain(alert: Alert, member: Member, runs: Runs, known: Known, moment: Moment): Excuse | undefined {
  const { fault } = member
  const host = hostOf(fault)
  if (isUnread(fault) && runs.needs.some((key) => known.unreadChecks.has(key))) {
    return 'a check that it depends on cannot be read'
  }
  if (member.owedSince === undefined) return undefined
  if (known.offline && symptomOf(fault) === 'offline') return 'this computer is known to be offline'
  const outageSince = isUnanswered(fault) ? known.outageSince.get(host) : undefined
  if (
    host &&
    outageSince !== undefined &&
    !member.tellsOutage &&
    (!isThisComputer(host) || runs.since - outageSince < LOCAL_OUTAGE)
  ) {
    return 'its host is known to be down'
  }
  return isFlapping(alert, member, runs, known, moment) ? 'it is known to be flapping' : undefined
}

/** Holds back the news of a fault that something else explains. Each excuse needs evidence, and ends with it. */
export function inhibit(alert: Alert, { wokeAt, graceUntil }: Memory, moment: Moment): Alert {
  if (alert.resolved || !membersOf(alert).some(({ fault }) => checkOf(fault))) return alert
  const { steady } = moment
  const known = knownFrom(alert)
  return withMembers(alert, (before) => {
    const { fault, excuse, owedSince } = before
    const { runs } = fault
    const member = {
      ...before,
      tellsOutage: before.tellsOutage && isHostSilent(fault),
      alone: before.alone || isAlone(fault),
    }
    if (member.ending || fault.facts.kind === 'trust') return member
    if (owedSince !== undefined && !member.edition && steady < graceUntil && owedSince >= wokeAt) {
      return { ...member, excuse: { why: 'this computer has just woken', until: graceUntil - 1 } }
    }
    const why = runs && explain(alert, member, runs, known, moment)
    if (why) {
      const until = steady + Math.min(LINGER, (runs.policy.raiseAfter - 1) * runs.intervalMs)
      return { ...member, owedSince: owedSince ?? steady, excuse: { why, until } }
    }
    // Only a run since then shows that it is still failing.
    const isUnproven = excuse && runs && (runs.seenAt <= excuse.until || (!runs.failed && fault.facts.kind === 'check'))
    return !excuse || isUnproven ? member : { ...member, excuse: undefined }
  })
}
