import { byUrgency, membersOf } from './alert'
import type { Alert, Member } from './alert'
import { checkOf } from './fault'
import type { CheckFacts, Facts, Fault, Pause, Trouble } from './fault'
import { OVERFLOW } from './pipeline/group'

export const MAX_LISTED = 50

/** All that an alert says, in no language yet. The history keeps it, so add to it and never change what a field means. */
export interface Account {
  /** The most urgent cause. */
  lead: Facts
  checks: CheckFacts[]
  /** For the alert that stands for all those past the limit. */
  overflow?: { count: number; first: Facts[] }
  /** Ids of the checks that have recovered from this, and now pass, or fail in another way. */
  passing: string[]
  otherwise: string[]
  count: number
  pause?: Pause
  related: Pick<Trouble, 'at' | 'what'>[]
}

/** One entry for each check, with the reasons of all its faults. */
function checksOf(faults: Fault[]): CheckFacts[] {
  const byKey = new Map<string, CheckFacts>()
  for (const check of faults.flatMap((fault) => checkOf(fault) ?? [])) {
    const reasons = new Set([...(byKey.get(check.key)?.reasons ?? []), ...check.reasons])
    byKey.set(check.key, { ...check, reasons: [...reasons] })
  }
  return [...byKey.values()]
}

const idsOf = (members: Member[]) => checksOf(members.map(({ fault }) => fault)).map(({ id }) => id)

/** `told` is the edition that the reader has had. What has come and gone since then is named too. */
export function accountOf(alert: Alert, told = Infinity): Account {
  const { count, resolved } = alert
  const all = membersOf(alert).sort((a, b) => Number(Boolean(a.ending)) - Number(Boolean(b.ending)) || byUrgency(a, b))
  const shown = resolved ? all.sort(byUrgency) : all.filter(({ ending, edition }) => !ending || edition > told)
  const faults = shown.map(({ fault }) => fault)
  const failing = new Set(shown.flatMap(({ fault, ending }) => (ending ? [] : checkOf(fault)?.key)))
  const recovered = all.filter(
    ({ ending, fault }) => ending === 'recovered' && checkOf(fault) && !failing.has(checkOf(fault)?.key),
  )
  const isUntold = ({ edition, backIn }: Member) => edition > told || (!resolved && backIn === alert.news.edition)
  const first = () => faults.slice(0, MAX_LISTED).map(({ facts }) => facts)
  return {
    // The latest news leads among faults of one urgency, so that a second agent's alert is about that agent.
    lead: (faults[0] as Fault).facts,
    checks: checksOf(faults),
    overflow: alert.id.endsWith(OVERFLOW) ? { count: faults.length, first: first() } : undefined,
    passing: idsOf(recovered.filter((member) => isUntold(member) && !member.fault.runs?.overall.failed)),
    // Its last runs were failures all the same, of another kind.
    otherwise: idsOf(recovered.filter(({ fault }) => fault.runs?.overall.failed)),
    count,
    pause: faults.find((fault) => fault.pause)?.pause,
    related: alert.related.map(({ at, what }) => ({ at, what })),
  }
}
