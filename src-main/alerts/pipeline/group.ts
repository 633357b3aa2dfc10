import { activeIn, isPressing, isSilenced, membersOf } from '../alert'
import type { Alert, Member } from '../alert'
import { rank, symptomOf, urgencyOf } from '../fault'
import type { Ending, Fault } from '../fault'
import { withAnswer } from '../faults/sessions'
import type { Moment } from '../moment'
import type { AlertState } from '../state'
import { sharesCause } from './belonging'
import { calmTime, mayRecur, REPEAT_WINDOW } from './calm'
import { hasLasted } from './debounce'

/** Past this many, new faults share one alert. */
export const MAX_OPEN = 200
export const OVERFLOW = 'overflow'

interface Found {
  /** Also those that do not count, or no longer do. */
  all: ReadonlyMap<string, Fault>
  confirmed: Fault[]
  suspected: Fault[]
  endingOf(fault: Fault): Ending
}

function newAlert(id: string, fault: Fault, { now, steady }: Moment): Alert {
  const unsaid = { edition: 0, news: { edition: 0, at: steady }, related: [], heard: {}, count: 1 }
  const untouched = { acknowledgedAt: null, snoozedUntil: null, muted: false, reminders: 0, remindAt: null }
  const times = { raisedAt: now, openedAt: steady, unansweredSince: steady, calmAt: steady, resolved: null }
  return { id, members: {}, ...urgencyOf(fault), ...unsaid, ...untouched, ...times }
}

/** Gives each member the latest of its fault, or ends it. What is no longer watched leaves an alert that goes on. */
function follow(alert: Alert, current: Map<string, Fault>, { all, endingOf }: Found, moment: Moment): Alert {
  const members = membersOf(alert).map((member): Member => {
    const fault = member.ending ? undefined : current.get(member.fault.key)
    if (member.ending || fault) return fault && !fault.occurrence ? { ...member, fault } : member
    const { runs } = member.fault
    const longestMs = Math.max(member.earlier?.longestMs ?? 0, runs ? runs.seenAt - runs.since : 0)
    const earlier = runs && { until: runs.seenAt, longestMs, alone: member.alone, symptom: symptomOf(member.fault) }
    const last = withAnswer(member.fault, moment)
    // Whether its check now passes shows only in the run that ended it.
    const overall = runs && all.get(last.key)?.runs?.overall
    const ended = overall ? { ...last, runs: { ...runs, overall } } : last
    return { ...member, fault: ended, ending: endingOf(last), earlier }
  })
  const goesOn = members.some(({ ending }) => !ending)
  const kept = members.filter(({ ending }) => !goesOn || ending !== 'withdrawn')
  return { ...alert, members: Object.fromEntries(kept.map((member) => [member.fault.key, member])) }
}

/** An agent's fault that has been told, happening again, only adds to the count, unless the agent has worked between. */
function isRepeat(alert: Alert, fault: Fault, { steady }: Moment): boolean {
  if (alert.edition === 0 || !mayRecur(fault) || (alert.resolved && alert.calmAt <= steady)) return false
  if (fault.occurrence?.afterWork && (isSilenced(alert) || steady - alert.news.at > REPEAT_WINDOW)) return false
  const isEarlier = (member: Member) => member.ending || member.fault.source === fault.source
  return membersOf(alert).some((member) => isEarlier(member) && rank(urgencyOf(member.fault)) >= rank(urgencyOf(fault)))
}

/** Adds a fault to an alert that this stage has made or copied. */
function join(alert: Alert, fault: Fault, moment: Moment): void {
  const known = alert.members[fault.key]
  const isNews = !isRepeat(alert, fault, moment)
  if (mayRecur(fault)) {
    const times = (fault.occurrence?.times ?? 1) - (known && !known.ending ? (known.fault.occurrence?.times ?? 0) : 0)
    const isAgain = membersOf(alert).some((member) => member.fault.facts.kind === fault.facts.kind)
    alert.count += Math.max(1, times) - Number(!isAgain)
  }
  // Sessions come and go without end, and only the latest is worth keeping. So is a device's latest stage.
  if (fault.source || fault.facts.kind === 'device')
    for (const member of membersOf(alert)) if (member.ending) delete alert.members[member.fault.key]
  const { earlier, owedSince } = known ?? {}
  // A check that was expected back counts as named. Any other fault is new to the reader.
  const edition = !isNews ? alert.edition : fault.runs && alert.calmAt > moment.steady ? (known?.edition ?? 0) : 0
  alert.members[fault.key] = { fault, edition, earlier, owedSince: owedSince ?? (isNews ? moment.steady : undefined) }
}

function settle(alert: Alert, before: Alert | undefined, { now, steady }: Moment): Alert {
  const members = membersOf(alert)
  if (members.some(({ ending }) => !ending)) return { ...alert, resolved: null }
  if (alert.resolved) return alert
  const last = members.filter(({ fault }) => !before?.members[fault.key]?.ending).map(({ ending }) => ending)
  const ending = (['withdrawn', 'recovered'] as const).find((one) => last.includes(one)) ?? last[0] ?? 'recovered'
  return { ...alert, resolved: { at: now, steady, ending }, calmAt: ending === 'recovered' ? alert.calmAt : steady }
}

/** The topics that an alert takes: of its faults, and of those that it expects back. */
export function topicsOf(alert: Alert, { steady }: Moment): string[] {
  const isRecent = !alert.resolved || steady - alert.resolved.steady < REPEAT_WINDOW
  const isExpected = (member: Member) =>
    !member.ending || alert.calmAt > steady || isPressing(member) || (isRecent && mayRecur(member.fault))
  return membersOf(alert).flatMap((member) => (isExpected(member) ? member.fault.topic : []))
}

/** A device's next stage stays in its alert, whose end would say that the device has stopped. */
const devicesIn = (alert: Alert): string[] =>
  activeIn(alert).flatMap(({ fault }) => (fault.facts.kind === 'device' ? fault.topic : []))

/** Puts each fault that counts into an alert: that of its host or topic, else one with the same cause, else a new one. */
export function group(state: AlertState, found: Found, moment: Moment): Pick<AlertState, 'alerts' | 'serial'> {
  const current = new Map(found.confirmed.map((fault) => [fault.key, fault]))
  const stirring = new Map(found.suspected.map((fault) => [fault.topic, fault]))
  const before = new Map(state.alerts.map((alert) => [alert.id, alert]))
  const alerts = state.alerts.map((alert) => {
    const followed = follow(alert, current, found, moment)
    return { ...followed, calmAt: calmTime(alert, followed, stirring, state, moment) }
  })
  const takenBy = (alert: Alert) => [...topicsOf(alert, moment), ...devicesIn(before.get(alert.id) ?? alert)]
  const byTopic = new Map(alerts.flatMap((alert) => takenBy(alert).map((topic) => [topic, alert] as const)))
  const byKey = new Map(alerts.flatMap((alert) => activeIn(alert).map(({ fault }) => [fault.key, alert] as const)))
  const open = [...new Set(byKey.values())]
  let { serial } = state

  function homeFor(fault: Fault): Alert {
    const home = byTopic.get(fault.topic) ?? open.findLast((alert) => sharesCause(fault, alert))
    if (home) return home
    const isFull = open.length >= MAX_OPEN
    const overflow = isFull && open.find(({ id }) => id.endsWith(OVERFLOW))
    if (overflow) return overflow
    const alert = newAlert(`${moment.now.toString(36)}-${isFull ? OVERFLOW : (++serial).toString(36)}`, fault, moment)
    alerts.push(alert)
    open.push(alert)
    return alert
  }

  for (const fault of found.confirmed) {
    const holder = byKey.get(fault.key)
    const member = holder?.members[fault.key]
    if (!holder || !member) {
      const home = homeFor(fault)
      byTopic.set(fault.topic, home)
      join(home, fault, moment)
    } else if (fault.occurrence?.serial !== member.fault.occurrence?.serial) join(holder, fault, moment)
    else {
      const suspect = member.suspect && !(fault.runs && hasLasted(fault.runs, fault.runs, moment.steady))
      holder.members[fault.key] = { ...member, fault, suspect }
    }
  }
  return { serial, alerts: alerts.map((alert) => settle(alert, before.get(alert.id), moment)) }
}
