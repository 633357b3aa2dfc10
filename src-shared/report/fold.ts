import type { Incident, ReportAction } from '../api/report'

/** From this many on, incidents with one title are read as one. */
const FOLD_FROM = 3

export type FoldedIncident = Incident & { times: number; lastAt: number }

/** Oldest first. Repeats become one, with the time of the first, and a detail only if they all share it. */
export function foldActions(actions: ReportAction[]): ReportAction[] {
  const byText = new Map<string, ReportAction>()
  for (const action of actions.toSorted((a, b) => a.at - b.at)) {
    const known = byText.get(action.text)
    if (!known) byText.set(action.text, { ...action })
    else {
      known.count += action.count
      if (known.detail !== action.detail) known.detail = null
    }
  }
  return [...byText.values()]
}

const likenessOf = ({ title, detail, hasReason }: Incident) => (hasReason ? `${title}\n${detail}` : title)

/** One that is still going on always stands alone. */
export function foldIncidents(incidents: Incident[]): FoldedIncident[] {
  const groups = new Map<string, Incident[]>()
  for (const incident of incidents) {
    if (incident.resolvedAt === null) continue
    if (!groups.has(likenessOf(incident))) groups.set(likenessOf(incident), [])
    groups.get(likenessOf(incident))!.push(incident)
  }
  return incidents.flatMap((incident) => {
    const alike = incident.resolvedAt === null ? [] : groups.get(likenessOf(incident))!
    if (alike.length < FOLD_FROM) return { ...incident, times: 1, lastAt: incident.raisedAt }
    if (alike[0] !== incident) return []
    return {
      ...incident,
      detail: alike.every(({ detail }) => detail === incident.detail) ? incident.detail : null,
      tone: alike.some(({ tone }) => tone === 'critical') ? 'critical' : incident.tone,
      actions: foldActions(alike.flatMap(({ actions }) => actions)),
      untold: alike.every(({ untold }) => untold),
      times: alike.length,
      lastAt: alike.at(-1)!.raisedAt,
    }
  })
}

/** At most that many, in their order: all that are still going on, and then the latest. */
export function latestIncidents<One extends Incident>(incidents: One[], most: number): One[] {
  const open = incidents.filter(({ resolvedAt }) => resolvedAt === null)
  const over = incidents.filter(({ resolvedAt }) => resolvedAt !== null)
  const kept = new Set([...over, ...open].slice(-most))
  return incidents.filter((incident) => kept.has(incident))
}
