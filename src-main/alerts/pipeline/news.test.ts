import { describe, expect, it } from 'vitest'
import { HOUR, MINUTE, Script, SECOND } from '../testing/script'
import { channel, checkView } from '../testing/simulation'

const quiet = (settings = {}) => new Script({ reminders: 0, ...settings })
const downIf = (isDown: boolean, more = {}) => [isDown ? 'x' : '.', more] as [string, object]
const SILENCERS = [{ type: 'acknowledge' }, { type: 'mute' }, { type: 'snooze', minutes: 600 }] as const
const UNSILENCED = { acknowledgedAt: null, snoozedUntil: null, muted: false }
const secondsTo = (sim: Script, from: number) => (sim.delivered.at(-1)!.at - from) / SECOND

describe('one host’s trouble hides no other’s', () => {
  it.each([10, 15, 40])('a is down for 10 s, and from second %i b is down for 50 s of every 55', (from) => {
    const sim = quiet()
    sim.watch(1800, {
      a: (second) => downIf(second < 10, { host: 'a' }),
      b: (second) => downIf(second >= from && (second - from) % 55 < 50, { host: 'b' }),
    })
    expect(sim.heard()).toEqual(['a is not answering', 'b is not answering', 'Resolved: a is not answering'])
  })

  it('after a blip of a, b with raiseAfter 1 is down for 110 s', () => {
    const sim = quiet()
    const start = sim.now
    sim.watch(140, {
      a: (second) => downIf(second < 10, { host: 'a' }),
      b: (second) => downIf(second >= 20 && second < 130, { host: 'b', alert: { raiseAfter: 1 } }),
    })
    expect([sim.heard(), secondsTo(sim, start)]).toEqual([['a is not answering', 'b is not answering'], 22])
  })

  it('makes one alert of hosts that drop together, and tells of one that is back while the other is not', () => {
    const sim = quiet()
    sim.watch(1200, { a: (second) => downIf(second < 200, { host: 'a' }), b: () => downIf(true, { host: 'b' }) })
    expect(sim.heard()).toEqual(['a and 1 other check are failing', 'b is not answering'])
    expect(sim.delivered[1]?.lines).toContain('Passing again for now: a')
  })

  it('names 30 silent robots in one alert', () => {
    const sim = quiet()
    const ids = Array.from({ length: 30 }, (_, index) => `r${index}`)
    for (let run = 0; run < 90; run++) {
      sim.run(ids[run % 30]!, 'x', { host: `${ids[run % 30]}.lab` })
      sim.pass(333)
    }
    expect([sim.heard().length, sim.delivered[0]?.lines[0]]).toEqual([1, `${ids.join(', ')}: connection refused`])
  })
})

describe('a fault that joins an alert', () => {
  it.each(SILENCERS)('is told although it depends on a check that runs hot, after %j', (action) => {
    const sim = quiet()
    const battery = { host: 'robot', dependsOn: ['robot'] }
    sim.runs('robot', 'hhh', { host: 'robot' })
    sim.act(action)
    sim.pass(HOUR)
    sim.runs('robot-battery', 'bbb', battery)
    expect(sim.delivered[1]?.lines[0]).toBe('robot-battery: battery is 12, below 20')
    expect(sim.open()).toMatchObject([{ ...UNSILENCED, checks: ['robot-battery', 'robot'] }])
  })

  it.each(SILENCERS)('is told when a second service of the host stops minutes later, after %j', (action) => {
    const sim = quiet()
    const checks = (webIsDown: boolean) => ({
      db: () => downIf(true, { host: 'nas' }),
      web: () => downIf(webIsDown, { host: 'nas' }),
    })
    sim.watch(180, checks(false))
    sim.act(action)
    sim.watch(10, checks(true))
    expect([sim.heard(), sim.open()]).toMatchObject([
      ['db is not answering', '2 checks on nas are failing'],
      [UNSILENCED],
    ])
  })

  it('is named even if it is over before its turn comes', () => {
    const sim = quiet()
    sim.watch(30, {
      arm: () => ['h', { host: 'robot' }],
      power: (second) => [second === 5 ? 'b' : '.', { host: 'robot', alert: { raiseAfter: 1 } }],
    })
    expect(sim.delivered[1]?.lines).toContain('power: battery is 12, below 20')
    expect(sim.delivered[1]?.lines).toContain('Passing again for now: power')
  })

  it('does not put off the time at which an alert leaves the desk', () => {
    const sim = Object.assign(quiet(), { desktop: {} })
    for (let index = 0; index < 9; index++) sim.runs(`c${index}`, 'bbbbbb', { host: 'robot' })
    const firstTo = (audience: string) => sim.delivered.find(({ to }) => to === audience)!.at
    expect(firstTo('ops') - firstTo('toast')).toBe(5 * MINUTE)
  })
})

describe('inhibition ends with its evidence', () => {
  it('covers a check while the one that it depends on cannot be read, and no longer', () => {
    const sim = quiet()
    const checks = (gateway: string, camera: string) => ({
      gateway: () => [gateway] as [string],
      camera: () => [camera, { host: 'camera', dependsOn: ['gateway'] }] as [string, object],
    })
    sim.watch(60, checks('e', '.'))
    sim.act({ type: 'acknowledge' })
    sim.watch(600, checks('e', 'x'))
    expect([sim.heard(), sim.open()[0]?.checks]).toEqual([['gateway: HTTP 503'], ['gateway', 'camera']])
    expect(sim.log).toContain('camera: held, as a check that it depends on cannot be read')
    sim.watch(10, checks('.', 'x'))
    expect([sim.heard(), sim.open()]).toMatchObject([['gateway: HTTP 503', 'camera is not answering'], [UNSILENCED]])
  })

  it('is not kept silent by a dependency that raises no alert, nor by a circle', () => {
    const sim = quiet()
    sim.watch(10, {
      gateway: () => ['x', { alert: { enabled: false } }],
      camera: () => ['x', { dependsOn: ['gateway'] }],
      hen: () => ['x', { dependsOn: ['egg'] }],
      egg: () => ['x', { dependsOn: ['hen'] }],
    })
    expect(sim.open().flatMap(({ checks }) => checks)).toHaveLength(3)
    expect(sim.heard()).toHaveLength(2)
  })

  it('names a slow check that an outage covered, if it stays down when its host is back', () => {
    const sim = quiet()
    const checks = (hostIsDown: boolean) => ({
      ping: () => downIf(hostIsDown, { host: 'nas' }),
      backup: (second: number) =>
        [second % 30 === 29 ? 'x' : '', { host: 'nas', intervalMs: 30_000 }] as [string, object],
    })
    sim.watch(300, checks(true))
    sim.restart()
    sim.watch(60, checks(true))
    expect(sim.heard()).toEqual(['ping is not answering'])
    sim.watch(90, checks(false))
    expect(sim.heard()).toEqual(['ping is not answering', 'backup is not answering'])
  })

  it('names a host that stays down when this computer is online again', () => {
    const sim = Object.assign(quiet(), { online: false })
    sim.runs('robot', 'xxxx', { host: 'robot' })
    sim.online = true
    sim.runs('robot', 'xxxx', { host: 'robot' })
    expect(sim.heard()).toEqual(['This computer has no network', 'robot is not answering'])
  })
})

describe('when only part of an alert is over', () => {
  const robot = (ssh: string, api: string) => ({
    ssh: () => [ssh, { host: 'robot' }] as [string, object],
    api: () => [api, { host: 'robot' }] as [string, object],
  })

  it.each(['e', 'x'])(
    'tells of a service that stays at %s when its host is back, but not of one that starts slowly',
    (mark) => {
      const sim = quiet()
      sim.watch(300, robot('x', 'x'))
      sim.act({ type: 'acknowledge' })
      sim.watch(50, robot('.', mark))
      expect(sim.heard()).toHaveLength(1)
      sim.watch(1200, robot('.', mark))
      expect([sim.heard().slice(1), sim.open()]).toMatchObject([
        [mark === 'e' ? 'api: HTTP 503' : 'api is not answering'],
        [UNSILENCED],
      ])
      expect(sim.delivered[1]?.lines).toContain('Passing again for now: ssh')
    },
  )

  it.each(['e', 'x'])('tells within a minute of a service at %s soon after a blip of its host', (mark) => {
    const sim = quiet()
    sim.watch(14, robot('x', 'x'))
    sim.watch(40, robot('.', '.'))
    sim.watch(30, robot('.', mark))
    expect(sim.heard()).toEqual([
      '2 checks on robot are failing',
      mark === 'e' ? 'api: HTTP 503' : 'api is not answering',
    ])
  })

  it('tells of a host that stays down when its gateway, which failed with it, is back', () => {
    const sim = quiet()
    const checks = (gateway: string) => ({
      gateway: () => [gateway, { host: 'gateway' }] as [string, object],
      arm: () => downIf(true, { host: 'arm', dependsOn: ['gateway'] }),
    })
    sim.watch(20, checks('x'))
    sim.watch(10, checks('.'))
    expect(sim.heard()).toEqual(['gateway and 1 other check are failing', 'arm is not answering'])
    sim.watch(1200, checks('.'))
    expect(sim.heard()).toHaveLength(2)
  })

  it('tells of a battery that is well again, and goes back to the severity of what is left', () => {
    const checks = (battery: string) => ({
      warm: () => ['h', { host: 'robot', alert: { severity: 'warning' } }] as [string, object],
      battery: () => [battery, { host: 'robot' }] as [string, object],
    })
    const [day, night] = [quiet(), new Script({ remindAfterMinutes: 1, quietHours: { from: '11:00', to: '7:00' } })]
    for (const sim of [day, night]) {
      sim.watch(30, checks('.'))
      sim.watch(15, checks('b'))
      sim.watch(700, checks('.'))
    }
    expect(night.heard()).toEqual(['2 checks on robot are failing'])
    expect(day.delivered.at(-1)?.lines).toContain('Passing again for now: battery')
    expect(day.open()).toMatchObject([{ severity: 'warning' }])
  })

  it('does not say that a check still fails when one pass has cleared it', () => {
    const sim = quiet()
    sim.runs('arm', '.bbb.', { alert: { clearAfter: 1 } })
    expect(sim.heard().at(-1)).toBe('Resolved: arm: battery is 12, below 20')
    expect(sim.delivered.at(-1)?.lines.join()).not.toContain('Still failing')
  })

  it('does not call a check well whose host is back while it still runs hot', () => {
    const sim = quiet()
    sim.runs('arm', `hhh${'x'.repeat(15)}hh`, { host: 'robot' })
    expect(sim.delivered.at(-1)).toMatchObject({ title: 'Resolved: arm is not answering' })
    expect(sim.delivered.at(-1)?.lines).toContain('Still failing in another way: arm')
  })
})

it('is not put off by one short freeze after another', () => {
  const sim = quiet()
  for (let spell = 0; spell < 2; spell++) {
    sim.sleep(20 * SECOND)
    sim.watch(15, { temp: () => ['h'] })
  }
  sim.sleep(20 * SECOND)
  sim.watch(1, { temp: () => ['h'] })
  expect(sim.heard()).toEqual(['temp: heat is 91, above 80'])
})

it('reports a revoked channel through one that has had a short outage before', () => {
  const sim = quiet()
  const failure = (permanent: boolean) => ({ ok: false, error: 'no', permanent }) as const
  sim.channels = [...sim.channels, channel('slack')]
  sim.answer = () => failure(false)
  sim.runs('robot', 'xxx')
  sim.answer = () => ({ ok: true, gapMs: 0 })
  sim.runs('robot', 'xx')
  sim.answer = (to) => (to === 'slack' ? failure(true) : { ok: true, gapMs: 0 })
  sim.runs('robot', '..')
  expect(sim.heard().at(-1)).toBe('Channel slack is not delivering')
})

describe('a lost reading', () => {
  const read = (sim: Script, times: number, sensors: Record<string, boolean>) => {
    const state = Object.values(sensors).every(Boolean) ? 'ok' : 'unknown'
    for (let run = 0; run < times; run++) {
      const said = Object.fromEntries(Object.entries(sensors).map(([name, isRead]) => [name, isRead || `no ${name}`]))
      sim.result(checkView('gpu', { state, sensors: said, reasons: state === 'ok' ? [] : ['nvidia-smi failed'] }))
      sim.pass(10 * SECOND)
    }
  }

  it('is an alert, also after a restart and beside a sensor that never existed', () => {
    const sim = quiet()
    read(sim, 9, { gpu: true, battery: false })
    expect(sim.heard()).toEqual([])
    sim.restart()
    read(sim, 3, { gpu: false, battery: false })
    read(sim, 2, { gpu: true, battery: false })
    expect(sim.heard()).toEqual(['gpu has lost its reading', 'Resolved: gpu has lost its reading'])
    expect(sim.delivered[0]?.lines.slice(0, -1)).toEqual(['no gpu'])
  })

  it('is not the wait for a first message after a restart, which ends no alert either', () => {
    const sim = quiet()
    sim.runs('gpu', 'bbb', { sensors: { '': true } })
    sim.checks.set('gpu', checkView('gpu', { state: 'unknown', cause: 'pending' }))
    sim.restart()
    read(sim, 9, { '': false })
    expect(sim.heard()).toEqual(['gpu: battery is 12, below 20'])
  })
})

describe('settings', () => {
  it('waits for afterSeconds of failing without a break', () => {
    const sim = quiet()
    const start = sim.now
    sim.watch(200, { disk: (second) => [second === 50 ? '.' : 'b', { alert: { afterSeconds: 90 } }] })
    expect([sim.heard(), secondsTo(sim, start)]).toEqual([['disk: battery is 12, below 20'], 141])
  })

  it('lets the kinds in quietHours.except through', () => {
    const sim = quiet({ quietHours: { from: '11:00', to: '7:00', except: ['waiting'] } })
    sim.begin()
    sim.runs('disk', 'bbb', { alert: { severity: 'warning' } })
    sim.events({ type: 'wait-start', session: 's1', wait: 'w', kind: 'approval', tool: 'bash', summary: 'make' })
    sim.pass(MINUTE)
    expect(sim.heard()).toEqual(['arm: waiting for your approval'])
    expect(sim.log).toContain('held from the channels, as these are quiet hours')
  })

  it('sends nothing again to a channel that is renamed, swapped or put back, and then tells it the end', () => {
    const sim = quiet()
    const [hook, phone] = [sim.channels[0]!, channel('phone')]
    sim.channels = [hook, phone]
    sim.runs('robot', 'xxx')
    const swapped = [
      { ...hook, id: 'phone' },
      { ...phone, id: 'ops' },
    ]
    for (const channels of [swapped, [], [{ ...hook, id: 'pager' }]]) {
      sim.channels = channels
      sim.restart()
      sim.pass(MINUTE)
    }
    sim.runs('robot', '..')
    expect([sim.delivered.length, sim.heard('pager')]).toEqual([3, ['Resolved: robot is not answering']])
  })
})

describe('what is said', () => {
  it('leaves a snooze when all are acknowledged, and a mute when all are snoozed', () => {
    const sim = quiet()
    for (const id of ['a', 'b', 'c']) sim.runs(id, 'xxx')
    const [c, b] = sim.open()
    sim.act({ type: 'snooze', minutes: 30 }, c!.id)
    sim.act({ type: 'acknowledge' })
    expect(sim.open().map(({ snoozedUntil, acknowledgedAt }) => [!!snoozedUntil, !!acknowledgedAt])).toEqual([
      [true, false],
      [false, true],
      [false, true],
    ])
    sim.act({ type: 'mute' }, b!.id)
    sim.act({ type: 'snooze', minutes: 5 })
    expect(sim.open().map(({ muted }) => muted)).toEqual([false, true, false])
  })

  it('tells a program whether a check recovered or is no longer watched', () => {
    const sim = quiet()
    sim.runs('robot', 'xxx..')
    sim.runs('lidar', 'xxx')
    sim.feed({ type: 'removed', key: 'lidar' })
    sim.pass(0)
    expect(sim.delivered.map(({ notices }) => notices[0]?.alert.ending)).toEqual([null, 'recovered', null, 'withdrawn'])
  })

  it.each([
    ['that is still open', 's2', false],
    ['that has exited', 's2', true],
    ['itself', 's1', false],
  ])('tells of an acknowledged model error again after work, in a session after one %s', (_name, next, exits) => {
    const sim = quiet()
    const fail = (session: string) => sim.endTurn(session, { reason: 'error', error: { message: 'no', code: 'AUTH' } })
    for (const session of ['s0', 's1']) {
      sim.begin(session)
      fail(session)
      if (exits) sim.events({ type: 'session-end', session })
      sim.pass(SECOND)
    }
    sim.act({ type: 'acknowledge' })
    const before = sim.delivered.length
    sim.begin(next)
    sim.use(10, next)
    fail(next)
    expect(sim.open()).toMatchObject([UNSILENCED])
    expect(sim.heard().slice(before)).toEqual(['arm: the agent ended in an error'])
  })

  it('keeps the cause of each hit of an interlock', () => {
    const sim = quiet()
    sim.begin()
    const hit = { type: 'rule-hit', session: 's1', rule: 'arm', effect: 'denied', tool: 'bash', summary: 'go' } as const
    for (const [interlock, mark] of [
      ['power', 'b'],
      ['link', 'x'],
      ['power', 'h'],
    ] as const) {
      sim.runs(interlock, mark)
      sim.events({ ...hit, interlock })
      sim.pass(SECOND)
    }
    expect(sim.open().map(({ lines }) => lines[0])).toEqual([
      'heat is 91, above 80',
      'connection refused',
      'battery is 12, below 20',
    ])
  })
})
