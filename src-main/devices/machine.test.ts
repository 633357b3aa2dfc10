import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HOUR, MINUTE, SECOND } from '#shared/time'
import { isDriven, owedBy, UNUSED } from './device'
import type { Device } from './device'
import { decide, isTrying, observe, restore } from './machine'
import { standingOf } from './views'

const START = 1_800_000_000_000

/** The machine with a clock and one check, `robot`. */
function rig({ hasStop = true } = {}) {
  const world = { now: START, steady: 0, failing: false, hasStop, device: UNUSED as Device, attempts: [] as number[] }
  const moment = () => ({
    ...world,
    isOk: () => !world.failing,
    failingFor: ({ despite }: any) => (world.failing && !despite.length ? { check: 'robot', reading: '8' } : undefined),
  })
  function tell(...batch: any[]) {
    const observed = batch.reduce((device, news) => observe(device, news, moment()), world.device)
    world.device = decide(observed, moment())
    if (world.device.attempt?.serial !== observed.attempt?.serial) world.attempts.push(world.device.attempt!.serial)
  }
  const use = { type: 'drive', instance: 'dsh', line: ['a'], unproven: false, drive: 1 }
  return {
    world,
    tell,
    drive: (state: string, more = {}) => tell({ ...use, state, at: world.now, ...more }),
    answer: (error: string | null = null, serial = world.attempts.at(-1)) => tell({ type: 'attempted', serial, error }),
    pass(ms: number, { asleep = false } = {}) {
      world.now += ms
      if (!asleep) world.steady += ms
      tell()
    },
    fail(failing = true) {
      world.failing = failing
      tell()
    },
    cause: () => owedBy(world.device)?.cause,
    isTrying: () => isTrying(world.device, world),
  }
}

test('a call that has returned keeps the device in use for ten minutes, sleep included', () => {
  for (const [ms, cause] of [
    [10 * MINUTE - 1, 'check'],
    [10 * MINUTE, undefined],
  ] as const) {
    const arm = rig()
    arm.drive('running')
    arm.pass(HOUR)
    arm.drive('returned')
    arm.pass(ms, { asleep: true })
    arm.fail()
    expect(arm.cause()).toBe(cause)
  }
})

test('a check that failed before the call was heard of stops it too', () => {
  const arm = rig()
  arm.fail()
  expect(arm.world.attempts).toEqual([])
  arm.drive('running', { at: START - 1 })
  expect([arm.cause(), arm.world.attempts]).toEqual(['check', [1]])
})

test('old news from a spool stops nothing, but a heartbeat of the same call does', () => {
  const arm = rig()
  arm.fail()
  arm.drive('running', { at: START - HOUR })
  arm.drive('cancelled', { at: START - 11 * MINUTE })
  arm.tell({ type: 'gone', instance: 'dsh', at: START, lost: ['a'] })
  expect(arm.world.device).toEqual(UNUSED)
  arm.drive('running', { at: START - 20 * SECOND, drive: 2 })
  expect(arm.cause()).toBe('check')
})

test('a call that the file has as running is not taken on trust hours later', () => {
  const arm = rig()
  arm.drive('running')
  arm.world.device = restore(arm.world.device)
  arm.world.failing = true
  arm.pass(2 * HOUR)
  expect(arm.world.attempts).toEqual([])
})

test('events that come again after a crash do not stop it again', () => {
  const arm = rig()
  const events = ['running', 'returned'].map((state) => ({
    type: 'drive',
    instance: 'dsh',
    line: ['a'],
    unproven: false,
    drive: 1,
    at: START - 5,
    state,
  }))
  arm.world.failing = true
  arm.tell(...events)
  arm.answer()
  arm.tell(...events)
  expect([arm.world.attempts, arm.world.device.uses]).toEqual([[1], []])
})

test('only the end of a DSH that did not say farewell, or was at work, is a death', () => {
  const causeAfter = (state: string, farewell: boolean, lost: string[] = []) => {
    const arm = rig()
    arm.drive(state)
    arm.tell({ type: 'gone', instance: 'another', at: START, lost: [] })
    if (farewell) arm.tell({ type: 'farewell', instance: 'dsh' })
    arm.tell({ type: 'gone', instance: 'dsh', at: START, lost })
    return arm.cause()
  }
  expect(causeAfter('returned', true)).toBeUndefined()
  expect([causeAfter('returned', false), causeAfter('returned', true, ['a']), causeAfter('running', true)]).toEqual([
    'died',
    'died',
    'died',
  ])
})

test("a stop of an agent reaches its subagent's device, and no other agent's", () => {
  const arm = rig()
  arm.drive('returned', { line: ['child', 'root'] })
  arm.tell({ type: 'agent-stopped', session: 'other', at: START })
  expect(arm.cause()).toBeUndefined()
  arm.tell({ type: 'agent-stopped', session: 'root', at: START })
  expect(arm.cause()).toBe('agent')
})

test('a check that a person overruled counts again once it has recovered', () => {
  const arm = rig()
  arm.fail()
  arm.drive('running', { despite: ['robot'] })
  arm.fail(false)
  arm.drive('running', { despite: ['robot'] })
  expect(arm.cause()).toBeUndefined()
  arm.fail()
  expect(arm.cause()).toBe('check')
})

test('after an hour it gives up, stays owed, and tries again only when a person asks', () => {
  const arm = rig()
  arm.drive('timedOut')
  arm.answer('no route')
  arm.pass(HOUR - SECOND, { asleep: true })
  arm.pass(SECOND - 1)
  expect(arm.isTrying()).toBe(true)
  arm.pass(HOUR)
  expect([arm.cause(), arm.isTrying(), arm.world.attempts]).toEqual(['timedOut', false, [1]])
  arm.tell({ type: 'halt' })
  arm.answer()
  expect([arm.cause(), arm.world.attempts]).toEqual([undefined, [1, 2]])
})

test.each([
  ['a failure', (arm) => arm.answer('no route')],
  ['two silent seconds', (arm) => arm.pass(2 * SECOND)],
  ['giving up', (arm) => arm.pass(HOUR)],
])('the alarm that %s raised ends only once the device has stopped', (_name, raise) => {
  const arm = rig()
  const alarm = () => standingOf('arm', arm.world.device, { needs: [], action: {} }, arm.world.now).alarm
  arm.drive('running')
  arm.fail()
  expect(alarm()).toBeUndefined()
  raise(arm)
  for (const step of [() => arm.tell({ type: 'halt' }), () => arm.answer(), () => arm.drive('cancelled')]) {
    step()
    expect(alarm()).toMatchObject({ critical: true })
  }
  arm.answer()
  expect(alarm()).toBeUndefined()
})

test('a stop that something out of sight may undo leaves a warning, until a person has looked', () => {
  const arm = rig()
  const stage = () => standingOf('arm', arm.world.device, { needs: [], action: {} }, arm.world.now).alarm?.stage
  function halt() {
    arm.pass(SECOND)
    arm.tell({ type: 'halt' })
    arm.answer()
    return stage()
  }
  arm.drive('returned', { unseen: true })
  expect(halt()).toBeUndefined()
  arm.drive('cancelled', { drive: 2, unseen: true, stray: true })
  arm.answer('no route')
  arm.tell({ type: 'acknowledged' })
  expect(halt()).toBe('stray')
  arm.world.device = restore(arm.world.device)
  expect(stage()).toBe('stray')
  arm.drive('running', { drive: 3 })
  arm.drive('returned', { drive: 3 })
  expect([stage(), halt()]).toEqual([undefined, 'stray'])
  arm.tell({ type: 'acknowledged' })
  expect([stage(), halt()]).toEqual([undefined, undefined])
})

test('a DSH that dies before it has named the shell of its call leaves that warning too', () => {
  const arm = rig()
  arm.drive('running', { unseen: true, stray: true })
  arm.tell({ type: 'gone', instance: 'dsh', at: arm.world.now, lost: ['a'] })
  arm.answer()
  expect(standingOf('arm', arm.world.device, { needs: [], action: {} }, arm.world.now).alarm?.stage).toBe('stray')
})

test('a plugin that has not proved itself can neither hold a stop open nor push out a real use', () => {
  const arm = rig()
  arm.drive('returned')
  for (let fake = 0; fake < 500; fake++) arm.drive('running', { instance: `fake-${fake}`, unproven: true })
  expect(arm.world.device.uses.map(({ instance }) => instance)).toContain('dsh')
  expect(arm.world.device.uses).toHaveLength(21)
  arm.tell({ type: 'halt' })
  arm.answer()
  arm.pass(10 * SECOND)
  arm.answer()
  expect(arm.cause()).toBeUndefined()
})

test('with no action nothing is owed, and only a stop of its agent is remarked on', () => {
  const arm = rig({ hasStop: false })
  arm.drive('running')
  arm.fail()
  arm.tell({ type: 'halt' })
  expect(arm.world.device.unstopped).toBeUndefined()
  arm.tell({ type: 'agent-stopped', session: 'a', at: START })
  arm.drive('cancelled')
  expect(arm.world).toMatchObject({ attempts: [], device: { unstopped: { wasDriving: true, sessions: ['a'] } } })
})

const session = fc.constantFrom('a', 'b')
const step = fc.oneof(
  fc.record({ does: fc.constant('start'), session }),
  fc.record({ does: fc.constant('end'), session, state: fc.constantFrom('returned', 'cancelled', 'timedOut') }),
  fc.record({ does: fc.constantFrom('stop-agent', 'die'), session }),
  fc.record({ does: fc.constantFrom('fail', 'recover', 'halt', 'restart') }),
  { weight: 3, arbitrary: fc.record({ does: fc.constant('answer'), ok: fc.boolean(), pick: fc.nat() }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constant('wait'), ms: fc.constantFrom(200, 1400, 4000) }) },
  fc.record({ does: fc.constant('sleep'), ms: fc.constantFrom(4 * MINUTE, 11 * MINUTE, 61 * MINUTE) }),
)

// The oracle knows the promises, and shares nothing with the machine: who used the arm when, and what called for a stop.
test('on any night it is stopped when it must be, said to be only when it is, and otherwise left alone', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
      const arm = rig()
      const { world } = arm
      const running = new Map<string, number>()
      const usedAt = new Map<string, number>()
      /** Attempts under way, each with the count of calls' starts and ends at its own start. */
      const pending = new Map<number, number>()
      let [drives, callNews, lastAttemptAt] = [0, 0, 0]
      let owedSince: number | undefined
      const isUsing = (id: string) => running.has(id) || world.now - (usedAt.get(id) ?? 0) < 10 * MINUTE
      const callFor = (when: boolean) => void (owedSince ??= when ? world.now : undefined)
      const drive = (id: string, state: string) =>
        arm.drive(state, { instance: id, line: [id], drive: running.get(id) })

      function judge() {
        callFor(world.failing && (isUsing('a') || isUsing('b')))
        const isDue = owedSince !== undefined && world.now - owedSince < HOUR
        const made = world.attempts.splice(0)
        if (!isDue) expect(made).toEqual([])
        for (const serial of made) pending.set(serial, callNews)
        if (made.length > 0) lastAttemptAt = world.steady
        expect(arm.cause() !== undefined).toBe(owedSince !== undefined)
        expect(isDriven(world.device)).toBe(running.size > 0)
        if (isDue) expect(world.steady - lastAttemptAt).toBeLessThan(2 * SECOND)
      }

      function end(id: string) {
        running.delete(id)
        usedAt.set(id, world.now)
        callNews++
      }

      for (const { does, session: id, state, ok, pick, ms } of steps as any[]) {
        world.now++
        if (does === 'start' && !running.has(id)) {
          running.set(id, ++drives)
          callNews++
          drive(id, 'running')
        } else if (does === 'end' && running.has(id)) {
          drive(id, state)
          end(id)
          callFor(state !== 'returned')
        } else if (does === 'stop-agent') {
          callFor(isUsing(id))
          arm.tell({ type: 'agent-stopped', session: id, at: world.now })
        } else if (does === 'die' && running.has(id)) {
          arm.tell({ type: 'gone', instance: id, at: world.now, lost: [id] })
          end(id)
          callFor(true)
        } else if (does === 'halt') {
          owedSince = world.now
          pending.clear()
          arm.tell({ type: 'halt' })
        } else if (does === 'restart') {
          pending.clear()
          world.device = restore(JSON.parse(JSON.stringify(world.device)))
          arm.tell(
            ...[...running].map(([name, number]) => {
              const heartbeat = { type: 'drive', state: 'running', unproven: false, at: world.now }
              return { ...heartbeat, instance: name, line: [name], drive: number }
            }),
          )
        } else if (does === 'answer' && pending.size > 0) {
          const [serial, newsThen] = [...pending][pick % pending.size]!
          pending.delete(serial)
          if (ok && newsThen === callNews && running.size === 0) {
            owedSince = undefined
            usedAt.clear()
            pending.clear()
          }
          arm.answer(ok ? null : 'no route', serial)
        } else if (does === 'wait') {
          for (let left = ms; left > 0; left -= 200) {
            arm.pass(200)
            judge()
          }
        } else if (does === 'sleep') arm.pass(ms, { asleep: true })
        else if (does === 'fail' || does === 'recover') arm.fail(does === 'fail')
        else arm.tell()
        judge()
      }
    }),
    { seed: 7, numRuns: 120 },
  )
})
