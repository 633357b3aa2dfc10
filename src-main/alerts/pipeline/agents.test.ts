import { describe, expect, it } from 'vitest'
import { HOUR, MINUTE, Script, SECOND } from '../testing/script'
import { channel } from '../testing/simulation'

const started = (settings = {}) => {
  const sim = new Script({ reminders: 0, ...settings })
  sim.begin()
  return sim
}
const call = { tool: 'bash', summary: 'make flash' }
const wait = (session = 's1') => ({ type: 'wait-start', session, wait: 'w', kind: 'approval', ...call }) as const
const answer = { type: 'wait-end', session: 's1', wait: 'w' } as const
const verdict = (kind, active = true) => ({ type: 'verdict', session: 's1', verdict: kind, active, ...call }) as const
const expiredKey = { reason: 'error', durationMs: 900, error: { message: 'key expired', code: 'AUTH' } }
const child = { subagent: true, parent: 's1', title: 'Child' }
const WAITING = 'arm: waiting for your approval'
const ERROR = 'arm: the agent ended in an error'
const FINISHED = 'arm: the agent has finished'
const STUCK = 'arm: the agent is stuck'

describe('waits', () => {
  it('names the computer, project, session and call, and what went wrong before', () => {
    const sim = started()
    sim.runs('robot', 'x')
    sim.events(wait())
    sim.pass(5 * SECOND)
    expect(sim.delivered[0]?.lines).toEqual([
      'It wants to use bash: make flash',
      'Answer in DSH. The agent cannot go on until you do.',
      'Session: Calibrate',
      'Project: /work/arm',
      'Computer: lab-pc',
      'Shortly before:',
      '12:00 robot: connection refused',
    ])
    sim.events(answer)
    expect(sim.heard()).toEqual([WAITING, `Resolved: ${WAITING}`])
  })

  it.each([
    [{ outcome: 'allowed', via: 'channel:tg' }, 'Allowed from the channel “tg”', true],
    [{ outcome: 'rejected', via: 'dsh' }, 'Rejected in DSH', true],
    [{ outcome: 'expired' }, 'Nobody answered in time, so it was refused', false],
  ] as const)('names its request, and its end says who answered: %o', (answered, words, recovered) => {
    const sim = started()
    sim.request = { id: 'ab12cd34' }
    sim.events(wait())
    sim.pass(5 * SECOND)
    expect(sim.delivered[0]?.lines[1]).toContain('answer request ab12cd34')
    sim.request.answered = answered
    sim.events(answer, { type: 'session-end', session: 's1' })
    sim.pass(SECOND)
    const alert = sim.delivered[1]?.notices[0]?.alert
    expect(alert).toMatchObject({ request: 'ab12cd34', ending: recovered ? 'recovered' : 'expired' })
    expect(alert?.lines).toContain(words)
    if (recovered) expect(sim.delivered[1]?.lines).toContain(words)
  })

  it('says nothing of an approval that is refused at once', () => {
    const sim = started()
    sim.events(wait())
    sim.pass(1)
    sim.events(answer)
    sim.pass(MINUTE)
    expect(sim.heard()).toEqual([])
  })

  it("gives a subagent's wait as its parent's, and calls that no stall", () => {
    const sim = started()
    sim.begin('s2', child)
    sim.events(wait('s2'))
    sim.pass(HOUR)
    expect(sim.open()).toMatchObject([{ title: WAITING, session: 's1' }])
  })

  it('catches up with waits that began or ended unseen around a restart', () => {
    const sim = started()
    sim.begin('s2', { cwd: '/work/leg' })
    sim.events(wait())
    sim.pass(5 * SECOND)
    sim.store(answer, { ...wait('s2'), kind: 'question' })
    sim.restart()
    sim.pass(MINUTE)
    expect(sim.open().map(({ title }) => title)).toEqual(['leg: waiting for your answer'])
  })
})

describe('the end of a turn', () => {
  it.each([
    [{}, [FINISHED]],
    [{ durationMs: 29_000 }, []],
    [{ reason: 'aborted' }, []],
    [{ reason: 'unfinished' }, ['arm: the agent stopped before it finished']],
    [expiredKey, [ERROR]],
  ])('%j', (ending, heard) => {
    const sim = started()
    sim.endTurn('s1', ending)
    expect(sim.heard()).toEqual(heard)
  })

  it('tells of each headless run with its cost, and keeps none for ever', () => {
    const sim = new Script()
    sim.channels = [channel('ops')]
    for (const session of ['s1', 's2']) {
      sim.begin(session)
      sim.use(1500, session)
      sim.endTurn(session)
      sim.events({ type: 'session-end', session })
      sim.pass(HOUR)
    }
    expect(sim.open()[0]?.lines.slice(0, 2)).toEqual([
      'The turn took 1 min. The session has used 1,500 tokens.',
      'Estimated cost: ¥0.042',
    ])
    sim.pass(48 * HOUR)
    expect([sim.heard(), sim.open(), sim.dueAt]).toEqual([[FINISHED, FINISHED], [], Infinity])
  })

  it('is silent about subagents that finish, and about a parent that waits for one', () => {
    const sim = started()
    sim.begin('s2', child)
    for (let minute = 0; minute < 60; minute++) {
      sim.use(10, 's2')
      sim.pass(MINUTE)
    }
    sim.endTurn('s2')
    expect(sim.heard()).toEqual([])
  })

  it.each([
    ['a new session', (index) => `s${index}`],
    ['the same session', () => 's1'],
  ])('counts an expired key in %s every minute as one alert', (_name, sessionOf) => {
    const sim = new Script({ reminders: 0 })
    for (let index = 0; index < 60; index++) {
      const session = sessionOf(index)
      sim.begin(session)
      sim.pass(5 * SECOND)
      sim.endTurn(session, expiredKey)
      sim.events({ type: 'session-end', session })
      if (index === 30) sim.act({ type: 'acknowledge' })
      sim.pass(55 * SECOND)
    }
    expect(sim.heard()).toEqual([ERROR])
    expect(sim.open()).toMatchObject([{ count: 60 }])
  })

  it('clears an error at the next turn, and says so once the model answers', () => {
    const sim = started()
    sim.endTurn('s1', expiredKey)
    sim.pass(MINUTE)
    sim.begin()
    expect([sim.open(), sim.heard()]).toEqual([[], [ERROR]])
    sim.use(10)
    expect(sim.heard()).toEqual([ERROR, `Resolved: ${ERROR}`])
  })

  it('tells once that DSH died, whatever it was doing', () => {
    const sim = started()
    sim.begin('s2', child)
    sim.events({ type: 'call-start', session: 's1', call: 1, ...call })
    sim.killDsh()
    sim.pass(HOUR)
    expect(sim.heard()).toEqual(['arm: DSH died during a turn'])
    expect(sim.open()[0]?.lines[0]).toBe('It last used bash: make flash')
  })

  it('raises nothing from a backlog about what is over, though it comes in several batches', () => {
    const sim = new Script({ pauseWhenStuck: true })
    const at = sim.now - 20 * SECOND
    const backlog = [
      wait(),
      answer,
      verdict('stuck'),
      { type: 'turn-end', session: 's1', turn: 1, ...expiredKey },
      { type: 'turn-start', session: 's1', turn: 2 },
      verdict('stuck'),
      { type: 'turn-end', session: 's1', turn: 2, reason: 'completed', durationMs: 90_000 },
      { type: 'session-end', session: 's1' },
    ]
    sim.begin('s1', { at })
    for (const event of backlog) {
      sim.events({ ...event, at } as never)
      sim.pass(200)
    }
    sim.pass(HOUR)
    expect([sim.heard(), sim.paused]).toEqual([[], []])
  })
})

describe('trouble during a turn', () => {
  it('lets stuck speak for struggling, and pauses if asked to', () => {
    const sim = started({ pauseWhenStuck: true })
    sim.events(verdict('struggling'))
    sim.pass(3 * SECOND)
    sim.events(verdict('stuck'))
    sim.pass(MINUTE)
    expect([sim.heard(), sim.paused]).toEqual([[STUCK], ['s1']])
    expect(sim.delivered[0]?.lines).toContain('Belfry is pausing the agent.')
  })

  it('finds a stall, but not in a call that is inside its deadline or in a paused agent', () => {
    const sim = started()
    sim.events({ type: 'call-start', session: 's1', call: 1, deadlineMs: HOUR, ...call })
    sim.pass(HOUR)
    expect(sim.heard()).toEqual([])
    sim.pass(2 * MINUTE)
    expect(sim.heard()).toEqual(['arm: the agent has stalled'])
    sim.events({ type: 'hold', session: 's1', paused: true })
    sim.pass(HOUR)
    expect(sim.open()).toEqual([])
  })

  it('finds no stall in a wait for a check until it is overdue', () => {
    const sim = started()
    sim.events({ type: 'check-wait', session: 's1', call: 1, checks: ['robot'], until: sim.now + 12 * HOUR })
    sim.pass(12 * HOUR)
    expect(sim.heard()).toEqual([])
    sim.pass(2 * MINUTE)
    expect(sim.heard()).toEqual(['arm: the agent has stalled'])
  })

  it('warns of high loss, but not of the calls that a stop cancels', () => {
    const lose = (sim: Script, outcome) => {
      for (let index = 0; index < 12; index++) {
        sim.events({ type: 'call', session: 's1', call: index, outcome, bytesIn: 0, bytesOut: 0, ...call })
      }
    }
    const sim = started()
    lose(sim, 'cancelled')
    sim.endTurn('s1', { reason: 'aborted' })
    sim.begin()
    lose(sim, 'failed')
    sim.pass(MINUTE)
    expect(sim.heard()).toEqual([])
    lose(sim, 'timedOut')
    sim.pass(MINUTE)
    expect(sim.open()[0]?.lines[0]).toBe('12 of the last 20 calls were blocked, cancelled or timed out.')
  })

  it('counts the hits of an interlock, and ignores other rules', () => {
    const sim = started()
    const hit = { type: 'rule-hit', session: 's1', rule: 'no-motion', effect: 'denied', ...call } as const
    sim.run('power', 'b')
    sim.events(hit, { ...hit, interlock: 'power' }, { ...hit, interlock: 'power', reason: 'for the model' })
    expect(sim.open()).toMatchObject([{ title: 'arm: a call was refused because power is not ok', count: 2 }])
    expect(sim.open()[0]?.lines.slice(0, 2)).toEqual(['battery is 12, below 20', 'Interlock: no-motion'])
  })

  it('pauses once for a budget, so that a resume holds, and closes when the budget is raised', () => {
    const sim = started({ budgets: { sessionTokens: 1000 }, pauseWhenOverBudget: true })
    for (const output of [1000, 1, 500]) sim.use(output)
    expect([sim.heard(), sim.paused]).toEqual([['arm: the session is over its budget'], ['s1']])
    expect(sim.open()[0]?.lines[0]).toBe('Used 1,501 tokens of 1,000 tokens.')
    sim.settings.budgets.sessionTokens = 5000
    sim.feed({ type: 'settings' })
    expect(sim.open()).toEqual([])
  })

  it("ends the day's budget at midnight", () => {
    const sim = started({ budgets: { dayCost: 10 } })
    sim.use(375_000)
    sim.endTurn('s1', { durationMs: 1 })
    sim.pass(12 * HOUR - SECOND)
    expect(sim.open()[0]?.lines[0]).toBe('Used ¥10.50 of ¥10.00.')
    sim.pass(SECOND)
    expect(sim.open()).toEqual([])
  })

  it('tells a turn that will be woken as waiting for its check, for as long as that is so', () => {
    const sim = started({ ignore: ['interlock'] })
    sim.events({ type: 'rule-hit', session: 's1', rule: 'arm', effect: 'denied', interlock: 'robot', ...call })
    sim.endTurn()
    sim.pass(SECOND)
    sim.events({ type: 'wake-due', session: 's1', checks: ['robot'] })
    sim.pass(5 * SECOND)
    expect([sim.heard(), sim.world.session('s1')?.ending]).toEqual([['arm: the agent is waiting for robot'], 'waiting'])
    sim.events({ type: 'wake-due', session: 's1', checks: [] })
    expect(sim.open()[0]?.title).toBe('arm: the agent gave up after a refusal')
  })

  it('raises no kind that is ignored', () => {
    const sim = started({ ignore: ['finished'] })
    sim.endTurn()
    expect(sim.open()).toEqual([])
  })
})
