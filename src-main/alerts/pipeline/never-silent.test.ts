import fc from 'fast-check'
import { expect, it } from 'vitest'
import { play, randomOf, runsOf, saidTo } from '../testing/fleet'
import type { Device, Failure, Incident, Plot, Span } from '../testing/fleet'
import { breachesOf } from '../testing/oracle'
import { MINUTE, SECOND } from '../testing/script'
import { channel, Simulation } from '../testing/simulation'

const LENGTH = 30 * MINUTE
const FAILURES: Failure[] = ['no answer', 'no answer', 'error', 'low battery', 'too hot', 'sensor lost']

function plotOf(random: ReturnType<typeof randomOf>): Plot {
  const pick = <T>(items: T[]) => items[random(0, items.length - 1)]!
  const devices: Device[] = []
  for (const host of ['arm', 'nas', 'rover', undefined]) {
    for (let index = random(1, 3); index > 0; index--) {
      const intervalMs = pick([5, 5, 10, 30, 120]) * SECOND
      const dependsOn = devices.length && random(0, 3) === 0 ? pick(devices).id : undefined
      devices.push({ id: `${host ?? 'own'}-${index}`, host, intervalMs, raiseAfter: pick([1, 2, 3, 3]), dependsOn })
    }
  }

  function spans(): Span[] {
    // Every sensor gets to be read once.
    const from = random(3 * MINUTE, LENGTH - 5 * MINUTE)
    const to = from + pick([random(5, 120), random(120, 900)]) * SECOND
    if (random(0, 2)) return [{ from, to }]
    const [down, up] = [random(5, 90) * SECOND, random(5, 90) * SECOND]
    return Array.from({ length: random(2, 15) }, (_, turn) => from + turn * (down + up)).map((at) => ({
      from: at,
      to: at + down,
    }))
  }
  const incidents = Array.from({ length: random(2, 7) }, (): Incident => {
    const one = pick(devices)
    const reach = pick(['check', 'check', 'host', 'host', 'link'])
    if (reach === 'check' || !one.host) return { failure: pick(FAILURES), hits: [one.id], spans: spans() }
    const hit = devices.filter(({ host }) => (reach === 'link' ? host : host === one.host))
    return { failure: 'no answer', hits: hit.map(({ id }) => id), spans: spans() }
  })
  const from = random(3 * MINUTE, LENGTH - 10 * MINUTE)
  return {
    devices,
    incidents,
    sleeps: random(0, 1) ? [{ from, to: from + random(1, 4) * MINUTE }] : [],
    lengthMs: LENGTH,
  }
}

function nightOf(seed: number) {
  const random = randomOf(seed)
  const plot = plotOf(random)
  const sim = new Simulation({ reminders: 0 })
  const start = sim.now
  sim.channels = [...sim.channels, channel('phone')]
  sim.answer = (to) => ({ ok: true, gapMs: to === 'phone' ? 5 * SECOND : 0 })
  const acts = [
    () => sim.restart(0),
    () => sim.act({ type: 'acknowledge' }),
    () => sim.act({ type: 'mute' }),
    () => sim.act({ type: 'snooze', minutes: 60 }),
  ]
  // Nobody silences an alert before it has reached them.
  const whenTold = (act: () => void) => () => (sim.pass(0), [...sim.engine.queued.values()].some(Boolean) || act())
  const others = Array.from({ length: random(0, 12) }, () => ({
    at: random(0, LENGTH),
    act: whenTold(acts[random(0, 3)]!),
  }))
  play(sim, plot, others)
  return { plot, said: (to: string) => saidTo(sim, to, start, plot) }
}

const breaches = (plot: Plot, said: ReturnType<typeof saidTo>) => breachesOf(runsOf(plot), said, plot.sleeps, LENGTH)

it('names every lasting failure in time, to a webhook and to a phone', { timeout: 600_000 }, () => {
  fc.assert(
    fc.property(fc.noShrink(fc.integer()), (seed) => {
      const { plot, said } = nightOf(seed)
      expect([breaches(plot, said('ops')), breaches(plot, said('phone'))]).toEqual([[], []])
    }),
    { seed: Number(process.env.BELFRY_TEST_SEED ?? 12), numRuns: Number(process.env.BELFRY_TEST_RUNS ?? 40) },
  )
})

it('has an oracle that notices a lost message, and a late one', () => {
  const { plot, said } = nightOf(5)
  const [first] = said('ops')
  const without = said('ops').filter(({ alert }) => alert !== first!.alert)
  const delayed = said('ops').map((message) => ({ ...message, at: message.at + 15 * SECOND }))
  expect(breaches(plot, without)).not.toEqual([])
  expect(breaches(plot, delayed)).not.toEqual([])
})
