import { isLoopback } from '../../net/loopback'
import { MINUTE } from './state'
import type { Alert, Steady } from './state'
import type { Step } from './step'

// Bad Wi-Fi looks like many short outages of many hosts. These rules make it one alert: after a short outage the news
// of the recovery waits for the link to stay calm, and until then only an outage that lasts is news again.

/** An outage that lasts this long is more than a bad link. */
export const LASTING = 2 * MINUTE
/** Checks miss the drops between their runs, so a link that has long been bad must look calm for longer. */
const CALM_FOR = { least: 3 * MINUTE, most: 6 * MINUTE }

export const isRemote = (host: string | undefined): boolean => host !== undefined && !isLoopback(host)

/** The alert that stands for a bad link, open or held, while the link is not yet calm. */
export function shakyAlert({ state: { shaky, open, closed }, steady }: Step): Alert | undefined {
  if (!shaky || shaky.until <= steady) return undefined
  return open[shaky.group] ?? closed.findLast(({ group }) => group === shaky.group)
}

/** The link has dropped, or come back from a drop. That makes it shaky if `alert` told of the drop. */
export function noteDrop(step: Step, alert?: Alert): void {
  const told = shakyAlert(step) ?? alert
  if (!told) return
  const calmFor = Math.min(Math.max(step.steady - told.onset, CALM_FOR.least), CALM_FOR.most)
  step.state.shaky = { group: told.group, until: step.steady + calmFor }
  awaitCalm(step)
}

/** Whether a bad link has calmed down since this time, which makes a drop at that time old news. */
export const hasCalmedSince = ({ state: { shaky }, steady }: Step, at: Steady): boolean =>
  shaky !== null && at < shaky.until && shaky.until <= steady

export function awaitCalm(step: Step): void {
  const resolved = shakyAlert(step)?.resolved
  if (resolved?.ending === 'recovered') resolved.tellAt = step.state.shaky?.until ?? resolved.tellAt
}

/** A host is down for good, so it must not be said to have recovered from the drops before. */
export function supersede(step: Step, host: string | undefined): void {
  const { resolved, ended = {} } = shakyAlert(step) ?? {}
  if (!resolved || !Object.values(ended).some(({ facts }) => 'check' in facts && facts.check.host === host)) return
  Object.assign(resolved, { tellAt: step.steady, ending: 'expired' })
  step.state.shaky = null
}
