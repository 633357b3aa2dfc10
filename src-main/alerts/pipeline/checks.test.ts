import { describe, expect, it } from 'vitest'
import { HOUR, MINUTE, Script, SECOND } from '../testing/script'
import { channel, checkView } from '../testing/simulation'
import { MAX_CLOSED } from '.'
import { MAX_OPEN } from './group'

const quiet = () => new Script({ reminders: 0 })
const FAILED = 'robot is not answering'
const LOW = 'robot: battery is 12, below 20'
const OVER = 'Resolved: robot is not answering'

describe('one check', () => {
  it.each([
    ['.xx.xx.', {}, []],
    ['.xxx', {}, [FAILED]],
    ['.xxx.x.x', {}, [FAILED]],
    ['.xxx..', {}, [FAILED, OVER]],
    ['.xbx..', {}, [FAILED, OVER]],
    ['.bbxbbbb', {}, [LOW]],
    ['.x.', { raiseAfter: 1, clearAfter: 1 }, [FAILED, OVER]],
    ['.xxxxx', { enabled: false }, []],
    ['.xxxxx', { onlyWhileAgentRuns: true }, []],
  ])('%s with %j', (marks, alert, heard) => {
    const sim = quiet()
    sim.runs('robot', marks, { alert })
    expect(sim.heard()).toEqual(heard)
  })

  it('tells of a second fault behind the first, and of a host that dies with its battery low', () => {
    const sim = quiet()
    sim.runs('robot', `.bbbbBBB`)
    expect(sim.delivered.at(-1)?.lines).toContain('battery is 12, below 20')
    sim.runs('robot', 'xxx')
    expect(sim.heard()).toEqual([LOW, 'robot: heat is 91, above 80', FAILED])
    sim.runs('robot', '..')
    expect(sim.open()).toEqual([])
  })

  it('alerts only while an agent runs, and lets go when none has for a while', () => {
    const sim = quiet()
    const alert = { onlyWhileAgentRuns: true }
    sim.runs('robot', 'xxx', { alert })
    sim.begin()
    sim.runs('robot', 'x', { alert })
    sim.endTurn('s1', { durationMs: 1 })
    sim.runs('robot', 'x'.repeat(40), { alert })
    expect(sim.heard()).toEqual([FAILED, 'No longer watched: robot is not answering'])
  })

  it.each([undefined, 'localhost', 'robot'])('keeps its alert through a new name, with the host %s', (host) => {
    const sim = quiet()
    sim.runs('robot', 'xxxx', { host })
    const [{ id }] = sim.open()
    sim.feed({ type: 'renamed', from: 'robot', to: '$& arm' })
    sim.feed({ type: 'removed', key: 'robot' })
    sim.result(checkView('$& arm', { state: 'unknown', cause: 'pending' }), 'change')
    sim.runs('$& arm', 'xxxx', { host })
    expect(sim.open()).toMatchObject([{ id, title: '$& arm is not answering' }])
    sim.runs('$& arm', '.'.repeat(30), { host })
    expect(sim.heard()).toEqual([FAILED, 'Resolved: $& arm is not answering'])
  })

  it('closes when the check is disabled or removed', () => {
    const sim = quiet()
    sim.runs('robot', 'xxx')
    sim.runs('lidar', 'xxx')
    sim.result(checkView('robot', { state: 'disabled' }), 'change')
    sim.feed({ type: 'removed', key: 'lidar' })
    expect(sim.heard().slice(2)).toEqual([
      'No longer watched: robot is not answering',
      'No longer watched: lidar is not answering',
    ])
  })

  it('gives one alert for an hour of fail, fail, ok, and still hears a real outage after it', () => {
    const sim = quiet()
    sim.runs('robot', 'xx.xx.')
    sim.runs('robot', 'xx.xx.xxxx..'.repeat(30), { unstable: true })
    expect(sim.heard()).toEqual(['robot is unstable', FAILED])
    sim.runs('robot', 'x'.repeat(16), { unstable: true })
    expect(sim.heard()).toEqual(['robot is unstable', FAILED, FAILED])
    expect(new Set(sim.delivered.map(({ notices }) => notices[0]?.alert.id)).size).toBe(1)
    sim.runs('robot', '..')
    expect(sim.open()).toEqual([])
  })

  it('holds the alert of a check that keeps relapsing', () => {
    const sim = quiet()
    sim.runs('robot', `xxxx${'.'.repeat(30)}`.repeat(20))
    expect(sim.heard()).toEqual([FAILED, OVER, FAILED, OVER, FAILED])
    sim.runs('robot', '.'.repeat(40))
    expect(sim.heard().at(-1)).toBe(OVER)
  })

  it('says once that checking has stopped', () => {
    const sim = quiet()
    for (const id of ['a', 'b']) sim.result(checkView(id, { state: 'unknown', cause: 'stale' }), 'change')
    sim.pass(MINUTE)
    for (const id of ['a', 'b']) sim.run(id, '.')
    expect(sim.heard()).toEqual(['2 checks have no fresh reading', 'Resolved: 2 checks have no fresh reading'])
  })

  it('tells of lapsed trust and a broken file, but not of a slip', () => {
    const sim = quiet()
    const breakFiles = (...problems) => sim.feed(((sim.problems = problems), { type: 'problems' }))
    breakFiles({ file: '/home/config.json', message: 'half written' })
    sim.pass(SECOND)
    breakFiles()
    sim.pass(MINUTE)
    breakFiles({ file: '/home/runtime-checks.json', line: 3, message: 'a comma is missing' })
    sim.result(checkView('arm', { state: 'unknown', cause: 'trustLapsed', workspace: '/work' }), 'change')
    sim.pass(MINUTE)
    expect(sim.heard()).toEqual(['arm changed and needs your trust again', 'runtime-checks.json has a mistake'])
    breakFiles()
    sim.result(checkView('arm', { state: 'unknown', cause: 'pending', workspace: '/work' }), 'change')
    expect(sim.open()).toMatchObject([{ kind: 'trust' }])
    sim.run('arm', '.')
    expect(sim.open()).toEqual([])
  })

  it.each([
    ['/home/config.json:6: rules[0]: is wrong (until that is mended, no rule is in force)', []],
    ['cordis.patch.yml: rules[0]: is wrong', ['The rules have a mistake']],
  ])('tells of each mistake once when the plugin reports %j', (text, more) => {
    const sim = quiet()
    sim.events({ type: 'problems', source: 'rules', messages: [text] })
    sim.problems = [{ file: '/home/config.json', line: 6, message: 'rules[0]: is wrong (these stay: arm)' }]
    sim.feed({ type: 'problems' })
    sim.pass(MINUTE)
    expect(
      sim
        .open()
        .map(({ title }) => title)
        .sort(),
    ).toEqual([...more, 'config.json has a mistake'])
  })
})

describe('many checks', () => {
  const INTERVALS = [5, 5, 10, 10, 15, 20, 30, 30, 60, 120]
  function host(sim: Script, seconds: number, markOf: (index: number) => string) {
    for (let second = 0; second < seconds; second += 5) {
      INTERVALS.forEach((every, index) => second % every || sim.run(`c${index}`, markOf(index), { host: 'jetson' }))
      sim.pass(5 * SECOND)
    }
  }

  it('sends one notification when a host with ten checks goes down, and one when it returns', () => {
    const sim = quiet()
    host(sim, 240, () => '.')
    host(sim, 1200, () => 'x')
    host(sim, 360, () => '.')
    expect(sim.heard()).toEqual(['10 checks on jetson are failing', 'Resolved: 10 checks on jetson are failing'])
    expect(sim.delivered[1]?.lines.slice(1)).toEqual([
      'The alert was:',
      'c0, c1, c2, c3, c4, c5, c6, c7, c8, c9: connection refused',
    ])
  })

  it.each([
    ['127.0.0.1', '.xxxxx', ['2 checks on 127.0.0.1 are failing']],
    ['127.0.0.1', '....xxx', ['db is not answering', 'web is not answering']],
    ['jetson', '....xxx', ['db is not answering', '2 checks on jetson are failing']],
  ])('on %s, with db down from the second run and web %s', (name, marks, heard) => {
    const sim = quiet()
    for (const [index, mark] of [...marks].entries()) {
      sim.run('db', index ? 'x' : '.', { host: name })
      sim.runs('web', mark, { host: name })
    }
    expect(sim.heard()).toEqual(heard)
  })

  it('names the host of a remote check', () => {
    const sim = quiet()
    sim.runs('lidar', 'xxx', { host: 'jetson' })
    expect(sim.delivered[0]?.lines).toEqual([
      'connection refused',
      'Host: jetson',
      'See that it is running and can be reached.',
    ])
  })

  it('does not hide an outage in an old alert of the same host, nor a low battery in the outage', () => {
    const sim = quiet()
    host(sim, 600, (index) => (index === 2 ? 'b' : '.'))
    host(sim, 600, () => 'x')
    host(sim, 600, (index) => (index === 2 || index === 3 ? 'b' : '.'))
    expect(sim.heard()).toEqual([
      'c2: battery is 12, below 20',
      '10 checks on jetson are failing',
      '2 checks on jetson are failing',
      'Resolved: 10 checks on jetson are failing',
    ])
  })

  it.each(['gateway', 'camera'])('follows dependsOn when %s is confirmed first', (first) => {
    const sim = quiet()
    const about = { gateway: { host: 'a' }, camera: { host: 'b', dependsOn: ['gateway'] } }
    const second = first === 'camera' ? 'gateway' : 'camera'
    sim.runs(second, 'x', about[second])
    sim.runs(first, 'xxx', about[first])
    sim.runs(second, 'xxx', about[second])
    expect(sim.heard()).toEqual(['gateway and 1 other check are failing'])
  })

  it('takes short outages of two hosts for one bad link, and still hears an outage that lasts', () => {
    const sim = quiet()
    const both = (marks: string, other = marks) => {
      for (const [index, mark] of [...marks].entries()) {
        sim.run('nas', other[index] ?? '.', { host: 'nas' })
        sim.runs('robot', mark, { host: 'robot' })
      }
    }
    both('.xxxx......'.repeat(30))
    expect(sim.heard()).toEqual(['nas and 1 other check are failing'])
    both('.'.repeat(25))
    expect(sim.heard()).toHaveLength(1)
    both('.'.repeat(15))
    both('xxx......')
    both(`${'x'.repeat(30)}..`, '')
    both('.'.repeat(61))
    expect(sim.heard().slice(1)).toEqual([
      'Resolved: nas and 1 other check are failing',
      'nas and 1 other check are failing',
      FAILED,
      'Resolved: robot and 1 other check are failing',
    ])
  })

  it('blames this computer when it has no network', () => {
    const sim = Object.assign(quiet(), { online: false })
    for (const name of ['robot', 'nas', 'build']) sim.runs(name, 'xxx', { host: name })
    expect(sim.heard()).toEqual(['This computer has no network'])
  })

  it('stays bounded with 1,000 failing checks', () => {
    const sim = quiet()
    sim.channels = [channel('phone')]
    for (const mark of 'xxx..') {
      for (let index = 0; index < 1000; index++)
        sim.run(`c${index}`, mark, { host: index % 2 ? undefined : `127.0.${index >> 8}.${index & 255}` })
      sim.pass(10 * SECOND)
      expect(sim.open().length).toBeLessThanOrEqual(MAX_OPEN + 1)
      if (sim.open().length) expect(sim.open().flatMap(({ checks }) => checks)).toHaveLength(1000)
    }
    expect(sim.engine.state.alerts.length).toBeLessThanOrEqual(MAX_CLOSED)
    expect(sim.heard('phone')).toEqual(['101 open alerts', '100 open alerts', '201 resolved'])
  })
})

describe('sleep and restart', () => {
  it('raises nothing while the network returns after a sleep, and has nothing to catch up on', () => {
    const sim = new Script()
    sim.runs('disk', 'bbb')
    sim.runs('robot', '..xx')
    sim.begin()
    sim.events({ type: 'call-start', session: 's1', call: 1, tool: 'bash', summary: 'make' })
    sim.sleep(8 * HOUR)
    sim.result(checkView('robot', { state: 'unknown', cause: 'stale' }), 'change')
    sim.runs('robot', 'xxxx......')
    expect(sim.heard()).toEqual(['disk: battery is 12, below 20'])
  })

  it('raises what is still wrong once the grace is over', () => {
    const sim = quiet()
    sim.sleep(HOUR)
    sim.runs('robot', 'x'.repeat(9))
    expect(sim.heard()).toEqual([FAILED])
  })

  it('neither resolves nor repeats over a restart, and closes a check that went away meanwhile', () => {
    const sim = quiet()
    sim.runs('robot', 'xxx')
    sim.runs('lidar', 'xxx')
    sim.checks = new Map([['robot', checkView('robot', { state: 'unknown', cause: 'pending' })]])
    sim.restart()
    sim.pass(10 * MINUTE)
    sim.runs('robot', '.xxxx')
    expect(sim.heard()).toEqual([FAILED, 'lidar is not answering', 'No longer watched: lidar is not answering'])
  })

  it('keeps the alerts of checks that a broken file hides after a restart', () => {
    const sim = quiet()
    sim.runs('robot', 'xxx')
    sim.checks.clear()
    sim.problems = [{ file: 'runtime-checks.json', message: 'is empty' }]
    sim.restart()
    sim.pass(HOUR)
    expect(sim.open().map(({ kind }) => kind)).toEqual(['check', 'file'])
  })
})
