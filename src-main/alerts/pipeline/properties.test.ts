import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { atDesk, HOUR, MINUTE, Script, SECOND } from '../testing/script'

vi.setConfig({ testTimeout: 120_000 })

const CHECKS = ['a', 'b', 'c', 'd']
const SESSIONS = ['s1', 's2']
const about = (id: string) => ({
  host: id < 'c' ? 'jetson' : undefined,
  dependsOn: id === 'c' ? ['a'] : [],
  alert: { severity: id === 'b' ? 'warning' : 'critical' },
})
const call = { tool: 'bash', summary: 'make' }

const MOVES: Record<string, (sim: Script, pick: number) => void> = {
  runs(sim, pick) {
    const id = CHECKS[pick % 4]!
    const marks = ['xxx', '..', 'bbb', 'x.', 'BBBB', '...'][(pick >> 2) % 6]!
    sim.runs(id, marks, { ...about(id), unstable: pick % 7 === 0 })
  },
  remove(sim, pick) {
    sim.checks.delete(CHECKS[pick % 4]!)
    sim.feed({ type: 'removed', key: CHECKS[pick % 4]! })
  },
  begin: (sim, pick) => sim.begin(SESSIONS[pick % 2]),
  agent(sim, pick) {
    const session = SESSIONS[pick % 2]!
    const events = [
      { type: 'wait-start', wait: 'w', kind: 'approval', ...call },
      { type: 'wait-end', wait: 'w' },
      { type: 'verdict', verdict: 'stuck', active: true, ...call },
      { type: 'verdict', verdict: 'struggling', active: true, ...call },
      { type: 'turn-end', reason: 'completed', durationMs: MINUTE },
      { type: 'turn-end', reason: 'error', durationMs: 1, error: { message: 'no key' } },
      { type: 'usage', input: 0, cacheRead: 0, cacheWrite: 0, output: 5 },
      { type: 'session-end' },
    ]
    sim.events({ ...events[(pick >> 1) % events.length], session } as never)
  },
  pass: (sim, pick) => sim.pass([SECOND, MINUTE, 11 * MINUTE, HOUR][pick % 4]!),
  sleep: (sim, pick) => sim.sleep((1 + pick) * MINUTE),
  restart: (sim) => sim.restart(),
  setClockBack: (sim, pick) => {
    sim.now -= (1 + pick) * MINUTE
    sim.run('clock', '.')
  },
  leave: (sim, pick) => sim.desktop && (sim.desktop = { locked: pick % 2 === 0 }),
  outage: (sim, pick) =>
    (sim.answer = () => (pick % 2 ? { ok: true, gapMs: 0 } : { ok: false, error: '', permanent: false })),
}
const PERSON = {
  act: (sim: Script, pick: number) =>
    sim.act({ type: (['acknowledge', 'mute', 'unmute', 'snooze'] as const)[pick % 4]!, minutes: 20 }),
}

const stories = (moves: typeof MOVES) =>
  fc.record({
    desk: fc.boolean(),
    steps: fc.array(fc.tuple(fc.constantFrom(...Object.keys(moves), 'runs', 'runs', 'agent', 'agent'), fc.nat(95)), {
      maxLength: 80,
      size: 'max',
    }),
  })

function play({ desk, steps }, moves: typeof MOVES): Script {
  const sim = desk ? atDesk() : new Script()
  for (const [move, pick] of steps) moves[move]!(sim, pick)
  sim.answer = () => ({ ok: true, gapMs: 0 })
  sim.pass(HOUR)
  return sim
}

/** What the webhook got for each alert, a letter to a message: r raised, m reminder, o over. */
function tales(sim: Script) {
  const byId = new Map<string, string>()
  for (const { event, alert } of sim.delivered.filter(({ to }) => to === 'ops').flatMap(({ notices }) => notices)) {
    byId.set(alert.id, (byId.get(alert.id) ?? '') + { raised: 'r', reminder: 'm', resolved: 'o' }[event])
  }
  return byId
}

const options = { seed: 6, numRuns: 40, endOnFailure: true }

it('gets every open alert to the webhook, with two reminders at most', () => {
  fc.assert(
    fc.property(stories(MOVES), (story) => {
      const sim = play(story, MOVES)
      const told = tales(sim)
      for (const { id, kind, raisedAt } of sim.open()) {
        if (kind !== 'channel' && raisedAt < sim.now - 10 * MINUTE) expect(told.get(id)).toMatch(/[rm]$/)
      }
      for (const tale of told.values()) expect(tale).toMatch(/^(r[rm]*o)*(r[rm]*)?$/)
      for (const tale of told.values()) expect(tale.replaceAll(/[ro]/g, '').length).toBeLessThanOrEqual(2)
    }),
    options,
  )
})

it('ends every alert, tells whoever heard of it, and comes to rest', () => {
  const moves = { ...MOVES, ...PERSON }
  fc.assert(
    fc.property(stories(moves), (story) => {
      const sim = play(story, moves)
      if (sim.desktop) sim.desktop = {}
      for (const session of SESSIONS) sim.events({ type: 'session-end', session })
      for (const id of CHECKS) sim.runs(id, '..', about(id))
      sim.pass(72 * HOUR)
      expect(sim.open().filter(({ kind }) => kind !== 'channel')).toEqual([])
      for (const tale of tales(sim).values()) expect(tale).toMatch(/^(r[rm]*o)+$/)
      expect(sim.dueAt).toBe(Infinity)
    }),
    options,
  )
})
