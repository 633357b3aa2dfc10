import { HOUR, MINUTE, SECOND } from '#shared/time'
import { randomOf } from '../../src-main/alerts/testing/fleet'
import type { Device, Failure, Incident, Plot, Span } from '../../src-main/alerts/testing/fleet'

const NIGHT = 8 * HOUR

/** What goes wrong in one night. It is written down here, before any alert code runs. */
export interface Night extends Plot {
  /** The agent's two calls for help, by their kind of alert. */
  agent: Record<'stuck' | 'waiting', Span>
  /** When an approval is asked for and refused by policy at once. */
  refusals: number[]
}

/** With `flapsAllNight`, the host that comes and goes for about an hour does so from the evening to the morning. */
export function nightOf(seed: number, flapsAllNight = false): Night {
  const random = randomOf(seed)
  const device = (id: string, host: string | undefined, ...seconds: number[]): Device => {
    return { id, host, intervalMs: seconds[random(0, seconds.length - 1)]! * SECOND, raiseAfter: 3 }
  }
  const jetson = Array.from({ length: 10 }, (_, index) => device(`jetson-${index}`, 'jetson', 5, 10, 15, 30, 60, 300))
  const robot = [device('robot-battery', 'robot', 10, 30, 60), device('robot-arm', 'robot', 5, 10)]
  const remote = [...jetson, ...robot, device('nas-share', 'nas', 10, 30)]
  const ids = (devices: Device[]) => devices.map(({ id }) => id)

  const asleepFrom = random(HOUR, NIGHT - 2 * HOUR)
  const sleep = { from: asleepFrom, to: asleepFrom + random(30, 70) * MINUTE }
  /** Anywhere in the night but the sleep, whatever else is going on then. */
  function awake(shortest: number, longest: number, avoid = [sleep]): Span {
    for (;;) {
      const from = random(10 * MINUTE, NIGHT - 90 * MINUTE)
      const span = { from, to: from + random(shortest, longest) }
      if (!avoid.some((other) => span.from < other.to + 5 * MINUTE && other.from < span.to + 5 * MINUTE)) return span
    }
  }
  function onAndOff({ from, to }: Span, down: [number, number], up: [number, number]): Span[] {
    const spans = []
    for (let at = from; at < to; at = spans.at(-1)!.to + random(...up) * SECOND) {
      spans.push({ from: at, to: at + random(...down) * SECOND })
    }
    return spans
  }
  const lasting = (failure: Failure, hits: string[], most: number): Incident => {
    return { failure, hits, spans: [awake(10 * MINUTE, most * MINUTE)] }
  }

  const wifi = onAndOff(awake(30 * MINUTE, 70 * MINUTE), [3, 30], [15, 90])
  // Nobody should be woken for these, nor for the network's return after the sleep.
  const hiccups = Array.from({ length: 12 }, () => awake(SECOND, 8 * SECOND))
  const anHour = awake(30 * MINUTE, 70 * MINUTE)
  const flapping = onAndOff(flapsAllNight ? { from: 10 * MINUTE, to: NIGHT - HOUR } : anHour, [40, 100], [20, 200])
  const stuck = awake(5 * MINUTE, 20 * MINUTE)
  return {
    lengthMs: NIGHT,
    sleeps: [sleep],
    devices: [...remote, device('hardware', undefined, 10)],
    incidents: [
      {
        failure: 'no answer',
        hits: ids(remote),
        spans: [...wifi, ...hiccups, { from: sleep.to, to: sleep.to + 20 * SECOND }],
      },
      {
        failure: 'no answer',
        hits: ['nas-share'],
        spans: flapping,
      },
      lasting('no answer', ids(jetson), 70),
      lasting('low battery', ['robot-battery'], 40),
      lasting('too hot', ['robot-arm'], 40),
    ],
    agent: { stuck, waiting: awake(10 * MINUTE, 40 * MINUTE, [sleep, stuck]) },
    refusals: Array.from({ length: 5 }, () => awake(0, 0).from),
  }
}
