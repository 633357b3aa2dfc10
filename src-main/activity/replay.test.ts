import fc from 'fast-check'
import { expect, test } from 'vitest'
import { OUTCOMES } from '#shared/outcome'
import type { PluginEvent } from '#shared/wire/events'
import { DAY } from '#shared/time'
import { call, openRig, session, setClock, usage } from './testing/rig'
import type { Rig } from './testing/rig'

const NOW = Date.parse('2026-11-04T12:00:00Z')
const NAMES = ['a', 'a\0b', '__proto__', '会话'] as const

const name = fc.constantFrom(...NAMES)
const at = fc.integer({ min: NOW - DAY, max: NOW })
const number = fc.nat(3)
const plain = (type: string, more = {}) =>
  fc.record({ type: fc.constant(type), at, session: name, ...more }) as fc.Arbitrary<PluginEvent>

const event = fc.oneof(
  fc.tuple(name, at).map(([id, at]) => {
    const parent = NAMES[NAMES.indexOf(id) - 1]
    return session(id, { at, parent, subagent: parent !== undefined, title: id })
  }),
  fc
    .record({ at, session: name, call: number, tool: name, summary: name, outcome: fc.constantFrom(...OUTCOMES) })
    .map(call),
  fc.tuple(name, fc.record({ at, model: name, input: number })).map(([id, more]) => usage(id, more)),
  plain('call-start', { call: number, tool: name, summary: name }),
  plain('wait-start', { wait: name, kind: fc.constant('approval'), tool: name, summary: name }),
  plain('wait-end', { wait: name }),
  plain('hold', { paused: fc.boolean() }),
  ...['turn-start', 'turn-end', 'session-end'].map((type) => plain(type)),
)

const step = fc.record({
  instance: fc.constantFrom('one', 'two'),
  events: fc.array(event, { minLength: 1, maxLength: 12 }),
  gone: fc.boolean(),
})

function picture({ activity }: Rig) {
  const { cost: _, ...totals } = activity.totals()
  const sessions = NAMES.map((id) => {
    const view = activity.session(id)
    return view && { ...view, cost: view.cost.unpricedModels.length, inFlight: view.inFlight.length }
  })
  return { totals, sessions, today: activity.today().tokens, open: activity.openInstances().length }
}

test('whatever the events, a restart restores exactly what was shown live', async () => {
  setClock(NOW)
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 5 }), async (steps) => {
      const rig = await openRig()
      await rig.send(
        NAMES.map((id, index) => session(id, { at: NOW - DAY, parent: NAMES[index - 1], subagent: index > 0 })),
        'one',
      )
      for (const { instance, events, gone } of steps) {
        await rig.send(events, instance)
        if (gone) await rig.end(instance, NOW)
      }
      const live = picture(rig)
      await rig.close()
      const again = await openRig(rig.home)
      expect(picture(again)).toEqual(live)
      const { items } = await again.ask('history.calls', {})
      expect(items).toHaveLength(live.totals.calls)
      await again.close()
    }),
    { seed: 3, numRuns: 5, endOnFailure: true },
  )
}, 60_000)
