import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '#shared/time'
import type { ChannelEntry } from '../../channels'
import { reachOf } from '../reach'
import { createSharing } from '../sharing'
import { channel, checkView, Simulation } from '../testing/simulation'

const WAYS = {
  none: [],
  webhook: [channel('hook', { kind: 'webhook' })],
  oneWay: [channel('ntfy')],
  twoWay: [channel('tg', { kind: 'telegram' })],
}
type Way = keyof typeof WAYS
const FAILS = () => ({ ok: false, error: 'down', permanent: false }) as const

function computerWith(channels: ChannelEntry[]) {
  const sim = new Simulation({ reminders: 0 })
  sim.listening = channels.flatMap(({ id, kind }) =>
    kind === 'telegram' ? { channel: id, state: 'listening', meddling: [] } : [],
  ) as never
  sim.channels = channels
  return sim
}

/** A laptop that shows a server. Asleep, it does nothing while the server still counts on it. */
function pair(there: Way, here: Way) {
  const [far, near] = [computerWith(WAYS[there]), computerWith(WAYS[here])]
  const laptop = { is: 'awake' as 'awake' | 'asleep' | 'gone' }
  const shared = () => createSharing({} as never, far.engine, {} as never, 'build').sharedWith('laptop', 'en')
  const told = (_id: string, notices: never, to: string) => void far.engine.toldElsewhere(notices, to)
  const computers = { told, viewers: { list: () => [] } }
  far.world.viewers = () => (laptop.is === 'gone' ? [] : [{ hub: 'laptop', reach: reachOf(near.world) }])
  near.world.computers = () => [
    { id: 'build', lostForMs: null, alertAfterMs: 0, alerts: shared, cause: () => '', wasAtWork: () => false },
  ]

  function pass(ms: number) {
    for (let left = ms; left > 0; left -= SECOND) {
      far.feed({ type: 'problems' })
      far.pass(SECOND)
      if (laptop.is !== 'awake') continue
      near.feed({ type: 'problems' })
      near.pass(SECOND)
      createSharing({} as never, near.engine, { computers } as never, 'laptop').keepUp()
    }
  }
  function set(state: 'ok' | 'failing') {
    const fault = state === 'ok' ? {} : { reasons: ['too hot'], faults: ['heat:max'] }
    far.result(checkView('motor', { state, ...fault, alert: { raiseAfter: 1, clearAfter: 1 } as never }))
  }
  const sentBy = (side: string, sim: Simulation) =>
    sim.delivered.flatMap(({ to, notices }) =>
      notices.flatMap(({ event, alert }) => (alert.kind === 'check' ? `${side} ${to} ${event}` : [])),
    )
  pass(SECOND)
  return { far, near, laptop, pass, set, sent: () => [...sentBy('far', far), ...sentBy('near', near)] }
}

test.each<[Way, Way, string[]]>([
  ['oneWay', 'none', ['far ntfy']],
  ['none', 'oneWay', ['near ntfy']],
  ['oneWay', 'oneWay', ['far ntfy']],
  ['twoWay', 'twoWay', ['far tg']],
  ['oneWay', 'twoWay', ['near tg']],
  ['webhook', 'webhook', ['far hook']],
  ['none', 'webhook', ['near hook']],
  ['webhook', 'oneWay', ['far hook', 'near ntfy']],
])('with %s there and %s here, an alert and its end go by %j', (there, here, ways) => {
  const { pass, set, sent } = pair(there, here)
  set('failing')
  pass(MINUTE)
  set('ok')
  pass(MINUTE)
  expect(sent()).toEqual(ways.flatMap((way) => [`${way} raised`, `${way} resolved`]))
})

test('a dead channel on either side leaves it to the other', () => {
  for (const [here, dead, expected] of [
    ['oneWay', 'far', 'near ntfy'],
    ['twoWay', 'near', 'far ntfy'],
  ] as const) {
    const both = pair('oneWay', here)
    both[dead].answer = FAILS
    both.set('failing')
    both.pass(MINUTE)
    both[dead].answer = () => ({ ok: true, gapMs: 0 })
    both.pass(6 * MINUTE)
    expect(both.sent()).toEqual([`${expected} raised`])
  }
})

test('the end is told while the laptop that told the beginning sleeps', () => {
  const { laptop, pass, set, sent } = pair('oneWay', 'twoWay')
  set('failing')
  pass(5 * SECOND)
  laptop.is = 'asleep'
  set('ok')
  pass(MINUTE)
  laptop.is = 'awake'
  pass(MINUTE)
  expect(sent()).toEqual(['far ntfy resolved', 'near tg raised'])
})

test('it is toasted here once, also across a restart, whoever sends it on', () => {
  const { near, pass, set, sent } = pair('oneWay', 'oneWay')
  near.desktop = {}
  set('failing')
  pass(5 * SECOND)
  near.restart()
  pass(10 * MINUTE)
  expect(sent()).toEqual(['far ntfy raised', 'near toast raised'])
  expect(near.delivered[0]?.title).toMatch(/^\[build\] motor/)
  expect(near.open()).toEqual([])
})

test('whatever the laptop and the channels do, a person hears of a fault exactly once', () => {
  const way = fc.constantFrom<Way>('none', 'oneWay', 'twoWay')
  const step = fc.record({
    laptop: fc.constantFrom('awake', 'asleep', 'gone'),
    farFails: fc.boolean(),
    nearFails: fc.boolean(),
    restart: fc.constantFrom('far', 'near', undefined, undefined),
    seconds: fc.integer({ min: 1, max: 25 }),
  })
  const property = fc.property(way, way, fc.array(step, { maxLength: 5 }), (there, here, steps) => {
    fc.pre(there !== 'none' || here !== 'none')
    const both = pair(there, here)
    const works = () => ({ ok: true, gapMs: 0 }) as const
    both.set('failing')
    for (const { laptop, farFails, nearFails, restart, seconds } of steps) {
      both.laptop.is = laptop
      both.far.answer = farFails ? FAILS : works
      both.near.answer = nearFails ? FAILS : works
      if (restart === 'far' || (restart && laptop === 'awake')) both[restart].restart(0)
      both.pass(seconds * SECOND)
    }
    both.laptop.is = 'awake'
    both.far.answer = both.near.answer = works
    both.pass(3 * MINUTE)
    expect(both.sent()).toHaveLength(1)
  })
  fc.assert(property, { seed: 19, numRuns: 60 })
})

test('a lasting loss is one alert, its end is told, and a sleep of this computer is none', () => {
  const near = computerWith(WAYS.oneWay)
  let lostAt: number | null = null
  near.world.computers = () => [
    {
      id: 'build',
      lostForMs: lostAt && near.now - lostAt,
      alertAfterMs: 30 * SECOND,
      alerts: () => undefined,
      cause: () => 'Gone.',
      wasAtWork: () => true,
    },
  ]
  function lostFor(ms: number) {
    lostAt = near.now
    near.feed({ type: 'problems' })
    near.pass(ms)
    lostAt = null
    near.feed({ type: 'problems' })
    near.pass(2 * MINUTE)
    return near.delivered.splice(0).map(({ title }) => title)
  }
  expect(lostFor(20 * SECOND)).toEqual([])
  near.sleep(60 * MINUTE)
  expect(lostFor(50 * SECOND)).toEqual([])
  expect(lostFor(20 * MINUTE)).toEqual(['Contact with build is lost', expect.stringMatching(/^Resolved/)])
})
