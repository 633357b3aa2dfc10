import type { Frame } from '#shared/api/activity'
import type { CheckChange } from '#shared/api/history'
import type { CheckState } from '#shared/checks/status'
import { OUTAGE_COLUMNS, outagesAfter } from '../store/outages'
import type { Outage } from '../store/outages'
import { knownChecks } from './checks'
import type { KnownCheck } from './checks'
import type { Source } from './source'
import { changesInResults } from './timeline-old-changes'

const MAX_OUTAGES = 250

/** Those that touch the frame, with what is not stored yet, oldest first. One more than the limit shows that there are more. */
function outagesIn(source: Source, { from, to }: Frame): { check: KnownCheck; outage: Outage }[] {
  const read = (where: string, ...values: number[]) =>
    source.db.all<[number, ...Outage]>(`SELECT n, ${OUTAGE_COLUMNS} FROM outages ${where}`, ...values)
  const open = new Map(read("INDEXED BY outages_open WHERE state = 'failing'").map(([n, ...outage]) => [n, outage]))
  const over = read(
    "WHERE t >= ? AND began < ? AND state != 'failing' ORDER BY t DESC LIMIT ?",
    from,
    to,
    MAX_OUTAGES + 1,
  )
  const checks = knownChecks(source)
  const byNumber = new Map(checks.map((check) => [check.n, check]))
  return [
    ...over.flatMap(([n, ...outage]) => (byNumber.has(n) ? { check: byNumber.get(n)!, outage } : [])),
    ...checks.flatMap((check) => outagesAfter(open.get(check.n!), check.unstored).map((outage) => ({ check, outage }))),
  ]
    .filter(
      ({ check, outage: [began, t, state] }) =>
        began < to && t + (state === 'failing' ? check.about.holdMs : 0) >= from,
    )
    .sort((a, b) => a.outage[0] - b.outage[0])
}

/** When the checks began failing and recovered in the frame, and which were failing when it began. */
export function checkChanges(
  source: Source,
  frame: Frame,
  lanes: { check: KnownCheck; states: (CheckState | null)[] }[],
) {
  const outages = outagesIn(source, frame)
  const items: CheckChange[] = []
  const failingBefore: CheckChange[] = []
  for (const { check, outage } of outages.slice(-MAX_OUTAGES)) {
    const [began, t, state, reason, inherited] = outage
    const about = { key: check.key, id: check.about.id }
    const start = { ...about, state: 'failing', at: began, exact: !inherited, reason } as const
    if (began < frame.from) failingBefore.push(start)
    else if (!inherited) items.push(start)
    if (state === 'ok' && t < frame.to) items.push({ ...about, state, at: t, exact: true, reason: null })
  }

  const oldUntil = source.db.meta<number>('outagesFrom') ?? -1
  const old = frame.from <= oldUntil ? changesInResults(source, frame, lanes) : undefined
  for (const { check, states } of old ? lanes : []) {
    if (states[0] === 'failing' && !failingBefore.some(({ key }) => key === check.key))
      failingBefore.push({
        key: check.key,
        id: check.about.id,
        state: 'failing',
        at: frame.from,
        exact: false,
        reason: null,
      })
  }
  return {
    items: [...(old?.items.filter(({ at }) => at <= oldUntil) ?? []), ...items].sort((a, b) => a.at - b.at),
    failingBefore,
    truncated: outages.length > MAX_OUTAGES || old?.truncated === true,
  }
}
