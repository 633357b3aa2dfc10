import type { AlertKind } from '#shared/config/alerts'
import { MINUTE, SECOND } from '#shared/time'
import { isSilenced, membersOf } from '../alert'
import type { Alert, Member } from '../alert'
import { agentOf, hostOf } from '../fault'
import type { Fault, Steady } from '../fault'
import { slot } from '../faults/memory'
import type { Moment } from '../moment'
import type { AlertState } from '../state'
import { isDrop } from './belonging'

// The one answer to flapping. A fault that is likely to come back makes its alert wait for calm: until then its return
// is no news, and nobody is told that it is over.

/** An outage that lasts this long is more than a bad link. */
export const LASTING = 2 * MINUTE
export const REPEAT_WINDOW = 10 * MINUTE
/** Checks miss the drops between their runs, so a link that has long been bad must look calm for longer. */
const LINK_CALM = { least: 3 * MINUTE, most: 6 * MINUTE }
const REPEATER_CALM = 2 * MINUTE

const RECURRING: AlertKind[] = ['error', 'stuck', 'died', 'struggling', 'stalled', 'loss', 'interlock']

export const mayRecur = ({ facts }: Fault): boolean => RECURRING.includes(facts.kind)

/** A slow check may see only the end of a long outage, so the others of its host are asked too. */
function wasBrief({ fault }: Member, lasting: Map<string | undefined, Steady>): boolean {
  return isDrop(fault) && (fault.runs?.since ?? 0) > (lasting.get(hostOf(fault)) ?? -Infinity) + LASTING
}

/** When the alert will count as calm. `stirring` has the faults that are showing but do not count yet, by topic. */
export function calmTime(before: Alert, alert: Alert, stirring: Map<string, Fault>, state: AlertState, moment: Moment) {
  const { steady } = moment
  const members = membersOf(alert)
  const linkCalm = Math.min(Math.max(steady - alert.openedAt, LINK_CALM.least), LINK_CALM.most)
  const lasting = new Map<string | undefined, Steady>()
  for (const { fault } of members) {
    const { since = 0, seenAt = 0 } = fault.runs ?? {}
    if (seenAt - since >= LASTING) lasting.set(hostOf(fault), Math.max(seenAt, lasting.get(hostOf(fault)) ?? 0))
  }

  let { calmAt } = alert
  for (const member of members) {
    const { fault, ending } = member
    const hasJustRecovered = ending === 'recovered' && !before.members[fault.key]?.ending
    const stir = alert.calmAt > steady ? stirring.get(fault.topic) : undefined
    if (fault.facts.kind === 'unstable') calmAt = Math.max(calmAt, ending ? 0 : steady + SECOND)
    else if (hasJustRecovered && wasBrief(member, lasting)) calmAt = Math.max(calmAt, steady + linkCalm)
    else if (hasJustRecovered && (mayRecur(fault) || fault.runs?.relapsing)) calmAt = steady + REPEAT_WINDOW
    if (stir?.runs && isDrop(stir)) calmAt = Math.max(calmAt, stir.runs.seenAt + linkCalm)
  }

  // Once the model answers again, an agent's fault is known to be over.
  const agent = members[0] && agentOf(members[0].fault)
  const workedAt =
    agent && members.every(({ ending }) => ending) ? state.memory.folders[slot(agent.cwd)]?.workedAt : null
  if (workedAt == null || workedAt < (alert.resolved?.steady ?? state.steady)) return calmAt
  return Math.min(calmAt, workedAt + (alert.count > 1 && !isSilenced(alert) ? REPEATER_CALM : 0))
}
