import { expect, it } from 'vitest'
import { describeState } from '#shared/messages/session-state'
import { priceList } from '../../model/pricing'
import { atDesk, HOUR, SECOND } from '../testing/script'

/** A token of output costs 0.000028, so 250,000 cost ¥7. */
function working(budgets: object, sessions = ['s1'], pauseWhenOverBudget = true) {
  const sim = atDesk({ reminders: 0, stalledAfterMinutes: 1440, budgets, pauseWhenOverBudget })
  for (const id of sessions) sim.begin(id)
  function set(changed: object) {
    sim.settings.budgets = changed
    sim.feed({ type: 'settings' })
    sim.pass(SECOND)
  }
  function spend(tokens: number, id = 's1') {
    sim.use(tokens, id)
    sim.pass(10 * SECOND)
  }
  const causes = () => sessions.map((id) => sim.world.session(id)!.pausedBy)
  const person = (session: string, paused: boolean) =>
    sim.events({ type: 'hold', session, paused, by: paused ? 'person' : undefined })
  return { sim, set, spend, causes, person }
}

it.each([
  ['dayCost', 7, 'Today’s budget is 80% used', 'Today’s budget is spent'],
  ['dayTokens', 250_000, 'Today’s token budget is 80% used', 'Today’s token budget is spent'],
  ['sessionCost', 7, 'arm: the session has used 80% of its budget', 'arm: the session is over its budget'],
  [
    'sessionTokens',
    250_000,
    'arm: the session has used 80% of its token budget',
    'arm: the session is over its budget',
  ],
])('toasts %s once at 80%% and once at 100%%, while the agent runs', (name, limit, near, spent) => {
  const { sim, spend } = working({ [name]: limit }, ['s1'], false)
  spend(199_999)
  expect(sim.heard('toast')).toEqual([])
  for (const tokens of [1, 100]) spend(tokens)
  expect(sim.heard('toast')).toEqual([near])
  sim.act({ type: 'acknowledge' })
  for (const tokens of [49_900, 5000]) spend(tokens)
  expect([sim.heard('toast'), sim.open().length, sim.paused]).toEqual([[near, spent], 1, []])
})

it('applies a lower budget, a higher one and a new price with no further usage', () => {
  const { sim, set, spend, causes } = working({})
  spend(250_000)
  for (let round = 0; round < 2; round++) {
    set({ sessionCost: 5 })
    expect([causes(), sim.open()[0]?.lines[0]]).toEqual([['sessionCost'], 'Used ¥7.00 of ¥5.00.'])
    set({ sessionCost: 8 })
    expect([causes(), sim.open()[0]?.title]).toEqual([[null], 'arm: the session has used 87% of its budget'])
    set({ sessionCost: 20 })
    expect(sim.open()).toEqual([])
  }
  sim.model.prices = priceList({ currency: 'CNY', table: [{ model: 'model', cacheHit: 0, cacheMiss: 0, output: 280 }] })
  set({ sessionCost: 20 })
  expect(causes()).toEqual(['sessionCost'])
})

it('pauses every agent for the day, says why after a restart, and does not pause a resumed one again', () => {
  const { sim, spend, causes, person } = working({ dayCost: 5, sessionTokens: 1000 }, ['s1', 's2'])
  spend(1000)
  expect(causes()).toEqual(['sessionTokens', null])
  spend(250_000, 's2')
  sim.restart()
  expect(describeState(sim.world.session('s2')!, 'en')).toBe('Paused: today’s budget is spent')
  expect(sim.open().find(({ session }) => !session)?.paused).toEqual(['s2'])
  for (const id of ['s1', 's2']) person(id, false)
  sim.restart()
  for (const id of ['s1', 's2']) spend(1000, id)
  expect([causes(), sim.open().flatMap(({ paused }) => paused ?? [])]).toEqual([[null, null], []])
})

it('resumes only those that the budget paused, and says "Resolved" once they are', () => {
  const { sim, set, spend, causes, person } = working({ dayCost: 5 }, ['s1', 's2', 's3'])
  person('s3', true)
  spend(250_000)
  expect([sim.open()[0]?.paused?.toSorted(), sim.heard('toast').length]).toEqual([['s1', 's2'], 1])
  sim.holdError = 'not connected'
  set({ dayCost: 50 })
  sim.pass(20 * SECOND)
  expect(sim.open()[0]?.lines).toContain('Belfry could not resume the agent: not connected')
  expect(sim.heard('toast')).toEqual(['Today’s budget is spent'])
  sim.holdError = undefined
  sim.pass(10 * SECOND)
  expect([causes(), sim.heard('toast')[1]]).toEqual([[null, null, 'person'], 'Resolved: Today’s budget is spent'])
})

it('keeps an agent paused for another budget that is still spent', () => {
  const { sim, set, spend, causes } = working({ dayCost: 5, sessionCost: 6 })
  spend(250_000)
  set({ sessionCost: 6 })
  expect([causes(), sim.open().map(({ paused }) => paused)]).toEqual([['sessionCost'], [['s1']]])
  set({})
  expect([causes(), sim.open()]).toEqual([[null], []])
})

it.each(['awake', 'closed'])('resumes on a new day that began while Belfry was %s', (how) => {
  const { sim, spend, causes, person } = working({ dayTokens: 1000 }, ['s1', 's2'])
  spend(1000)
  person('s2', true)
  if (how === 'awake') sim.pass(13 * HOUR)
  else sim.restart(13 * HOUR)
  sim.pass(SECOND)
  expect([causes(), sim.open()]).toEqual([[null, 'person'], []])
  spend(1000)
  expect(causes()).toEqual(['dayTokens', 'person'])
})

it('gives the rate of spend from when it began, which falls to nothing at rest', () => {
  const { sim } = working({})
  const rateAfter = (ms: number) => (sim.pass(ms), sim.model.perHour(sim.now).cost.amount)
  // It costs ¥7, and the second one comes after a rest.
  for (const rest of [0, HOUR + HOUR / 10]) {
    sim.pass(rest)
    sim.use(250_000)
    expect([0, HOUR / 30, HOUR / 15, HOUR * 0.4].map(rateAfter)).toEqual([420, 210, 70, null])
  }
})
