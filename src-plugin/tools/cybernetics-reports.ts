import { formatDuration } from '#shared/format'
import type { ControlToolMessages } from '#shared/messages/control-tools'
import type { ControlState } from '#shared/wire/control-events'
import { GEARS } from '#shared/control'
import type { SessionLoop } from '../control/session-loop'
import type { LogEntry } from '../control/state-log'
import { named } from '../quote'

const MAX_LISTED = 60
const FLAGS = ['stuck', 'struggling', 'diverging', 'oscillating'] as const

const percent = (share: number): string => `${Math.round(share * 100)}%`

export const listed = (items: string[], t: ControlToolMessages): string =>
  items.slice(0, MAX_LISTED).join(', ') + (items.length > MAX_LISTED ? ', …' : '') || t.none

export function describeState(state: ControlState, loop: SessionLoop, t: ControlToolMessages): (string | false)[] {
  const share = (value: number | null) => (value === null ? t.notYet : percent(value))
  const flags = FLAGS.filter((flag) => state[flag])
  const slowest = loop.reliability.slowest().map(({ tool, meanMs }) => `${named(tool)} ${formatDuration(meanMs, 'en')}`)
  return [
    `${t.gear}: ${state.gear}${state.pinned ? ` (${t.pinned(loop.feedback.gear)})` : ''}`,
    `${t.failureRate}: ${state.pHat.toFixed(2)}`,
    `${t.health}: ${state.health}/100`,
    `${t.results}: ${state.results}`,
    `${t.flags}: ${listed(flags, t)}`,
    `${t.valve}: ${state.valve.calls}/${state.valve.limit}`,
    `${t.entropy}: ${state.entropy?.toFixed(2) ?? t.notYet}`,
    `${t.oscillation}: ${share(state.oscillation)}`,
    `${t.redundancy}: ${share(state.redundancy)}`,
    `${t.observationRate}: ${share(state.observationRate)}`,
    `${t.slowest}: ${listed(slowest, t)}`,
    loop.recoveredResults > 0 && `${t.recovered}: ${loop.recoveredResults}`,
  ]
}

export function describeFailures({ tools, faults }: ControlState, t: ControlToolMessages): string[] {
  const byTool = tools.map(
    ({ tool, failures, calls, low, high }) => `${named(tool)} ${failures}/${calls} (${percent(low)}-${percent(high)})`,
  )
  const byKind = Object.entries(faults).map(([kind, count]) => `${kind} ${count}`)
  return [`${t.byTool}: ${listed(byTool, t)}`, `${t.faults}: ${listed(byKind, t)}`]
}

/** The log may be a file that others can write, so only counts and known words are taken from it. */
export function describeLog(entries: LogEntry[], t: ControlToolMessages): string[] {
  const count = (holds: (entry: LogEntry) => boolean) => entries.filter(holds).length
  const lastSwitch = entries.findLast(({ event }) => event === 'mode-switch')
  const [from, to] = [lastSwitch?.from, lastSwitch?.to].map((gear) => GEARS.find((known) => known === gear))
  return [
    t.log(
      entries.length,
      count(({ event }) => event === 'result'),
      count(({ isError }) => isError === true),
      count(({ feedforward }) => feedforward !== undefined),
      count(({ blocked }) => blocked === true),
    ),
    `${t.lastSwitch}: ${from && to ? `${from} -> ${to}` : t.none}`,
  ]
}
