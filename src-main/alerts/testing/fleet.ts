import { afterRun, nextRunInMs, NO_RUNS } from '#shared/checks/stability'
import { SECOND } from '#shared/time'
import type { Said } from './oracle'
import { checkView } from './simulation'
import type { Simulation } from './simulation'

/** Milliseconds from the start. */
export interface Span {
  from: number
  to: number
}

export interface Device {
  id: string
  host?: string
  intervalMs: number
  raiseAfter: number
  dependsOn?: string
}

export type Failure = 'no answer' | 'error' | 'low battery' | 'too hot' | 'sensor lost'

/** While any of its spans lasts, the checks that it hits fail in this way. */
export interface Incident {
  failure: Failure
  hits: string[]
  spans: Span[]
}

export interface Run {
  at: number
  device: Device
  failures: Failure[]
}

export interface Plot {
  devices: Device[]
  incidents: Incident[]
  sleeps: Span[]
  lengthMs: number
}

const FAULTS = { 'no answer': 'unreachable', error: 'status', 'low battery': 'battery:min', 'too hot': 'heat:max' }

export const within = ({ from, to }: Span, at: number): boolean => at >= from && at < to

/** Mulberry32. */
export function randomOf(seed: number) {
  return (low: number, high: number) => {
    seed = (seed + 0x6d2b79f5) | 0
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return low + Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * (high - low + 1))
  }
}

function failuresAt({ incidents }: Plot, { id }: Device, at: number): Failure[] {
  const all = incidents.filter(({ hits, spans }) => hits.includes(id) && spans.some((span) => within(span, at)))
  const has = (failure: Failure) => all.some((incident) => incident.failure === failure)
  // With no reading, nothing is seen of the values.
  const hiding = (['no answer', 'error', 'sensor lost'] as const).find(has)
  return hiding ? [hiding] : (['low battery', 'too hot'] as const).filter(has)
}

/** Every run of every check, in order, at the times that the app's scheduler would choose. */
export function runsOf(plot: Plot): (Run & { unstable: boolean })[] {
  const runs = plot.devices.flatMap((device, index) => {
    const its = []
    const policy = { raiseAfter: device.raiseAfter, clearAfter: 2, afterSeconds: 0 }
    let stability = NO_RUNS
    for (let at = (index * 1700) % device.intervalMs; at < plot.lengthMs;) {
      const failures = failuresAt(plot, device, at)
      stability = afterRun(stability, failures.length === 0)
      its.push({ at, device, failures, unstable: stability.unstable })
      const next = at + nextRunInMs(stability, device.intervalMs, policy)
      const sleep = plot.sleeps.find(({ from, to }) => from <= next && at < to)
      at = sleep ? sleep.to + 1 + ((index * 170) % (2 * SECOND)) : next
    }
    return its
  })
  return runs.sort((a, b) => a.at - b.at)
}

function viewOf({ device, failures, unstable }: ReturnType<typeof runsOf>[number]) {
  const { id, host, intervalMs, raiseAfter, dependsOn } = device
  const isLost = failures[0] === 'sensor lost'
  return checkView(id, {
    host,
    intervalMs,
    unstable,
    state: isLost ? 'unknown' : failures.length ? 'failing' : 'ok',
    faults: failures.flatMap((failure) => FAULTS[failure as keyof typeof FAULTS] ?? []),
    reasons: failures,
    sensors: failures[0] === 'no answer' || failures[0] === 'error' ? undefined : { gpu: !isLost || 'sensor lost' },
    dependsOn: dependsOn ? [dependsOn] : [],
    alert: { raiseAfter } as never,
  })
}

/** Plays the runs, the sleeps and whatever else is to happen through the engine. */
export function play(sim: Simulation, plot: Plot, others: { at: number; act(): void }[] = []): void {
  const start = sim.now
  const sleeps = plot.sleeps.map(({ from, to }) => ({
    at: from,
    act() {
      sim.sleep(to - from)
      for (const view of sim.checks.values()) sim.result({ ...view, state: 'unknown', cause: 'stale' }, 'change')
    },
  }))
  const runs = runsOf(plot).map((run) => ({ at: run.at, act: () => sim.result(viewOf(run)) }))
  const awake = others.filter(({ at }) => !plot.sleeps.some((sleep) => within(sleep, at)))
  for (const { at, act } of [...sleeps, ...runs, ...awake].sort((a, b) => a.at - b.at)) {
    sim.pass(Math.max(0, start + at - sim.now))
    act()
  }
  sim.pass(start + plot.lengthMs - sim.now)
}

/** What reached one audience. A check counts as named only if the text of the message has its id. */
export const saidTo = (sim: Simulation, to: string, start: number, { devices }: Plot): Said[] =>
  sim.delivered
    .filter((message) => message.to === to)
    .flatMap(({ at, title, lines, notices }) => {
      const words = new Set([title, ...lines].join(' ').split(/[^\w-]+/))
      return notices.map(({ event, alert }) => ({
        at: at - start,
        alert: alert.id,
        isOver: event === 'resolved',
        names: devices.map(({ id }) => id).filter((id) => words.has(id) && alert.checks.includes(id)),
      }))
    })
