import { expect, it } from 'vitest'
import { formatIssue } from '../input/problem'
import { settingsInForce } from './in-force'
import { actionOf, programsOf } from './rule-reading'

const stop = { kind: 'ssh', host: 'pi@robot', command: 'armctl stop' }
const arm = { id: 'arm', programs: ['armctl'], unless: ['robot'], except: '^armctl stop$', stop }
const file = (rule) => ({ plugin: { feedforward: [rule] } })

function read(rule, earlier?) {
  const { settings, issues } = settingsInForce({ current: file(rule), kept: earlier && file(earlier) }, 'en', {})
  return { rules: settings.plugin.feedforward, mistakes: issues.map(formatIssue) }
}

it.each([
  { kind: 'command', command: ['armctl', 'stop'] },
  { kind: 'ssh', host: 'robot', password: '${env:ONLY_THE_APP_HAS_IT}', command: ['armctl', 'stop'] },
  { kind: 'http', url: '${env:ROBOT}/stop', method: 'POST' },
  { kind: 'mqtt', url: 'mqtt://robot', topic: 'arm/cmd', payload: '' },
])('reads a stop of kind $kind, and leaves its references for the app', (action) => {
  expect(read({ ...arm, stop: action, resume: true })).toMatchObject({ rules: [{ stop: action }], mistakes: [] })
})

it.each([
  ['armctl stop', 'stop: '],
  [{ ...stop, kind: 'shh' }, 'did you mean "ssh"'],
  [{ kind: 'ssh', host: 'robot' }, 'stop.command: is required'],
  [{ ...stop, hots: 'x' }, 'did you mean "host"'],
  [{ kind: 'http', url: 'robot/stop' }, 'starts with http://'],
  [{ kind: 'http', url: 'http://robot/stop', method: 'POST.' }, 'must be an HTTP method'],
  [{ kind: 'mqtt', url: 'mqtt://robot', topic: 'arm/#', payload: 'stop' }, 'without the wildcards'],
])('keeps the interlock, and its last good stop, when the stop is %j', (wrong, said) => {
  for (const action of [undefined, 'ask', 'advise']) {
    const rule = { ...arm, ...(action && { action }) }
    const { stop: _stop, ...guard } = rule
    expect(read({ ...rule, stop: wrong })).toEqual({ rules: [guard], mistakes: [expect.stringContaining(said)] })
    for (const kept of read({ ...rule, stop: wrong }, rule).rules) expect(kept).toMatchObject(rule)
  }
})

it.each([{ stop }, { resume: true }, { stop, unless: [] }])('refuses outright while %j has no check', (keys) => {
  const { rules, mistakes } = read({ id: 'arm', programs: 'armctl', ...keys })
  expect(mistakes).toEqual([expect.stringContaining('needs "unless"')])
  expect(rules.map((rule) => [actionOf(rule), programsOf(rule.programs)])).toEqual([['deny', [['armctl']]]])
})

it.each(['^armctl', 'arm*', String.raw`\barmctl\b`, 'armctl|ros2'])(
  'says that %s is no program, and guards',
  (name) => {
    const { rules, mistakes } = read({ ...arm, programs: ['gripctl', name] })
    expect(mistakes).toEqual([expect.stringContaining('is not the name of a program')])
    expect(rules).toMatchObject([{ action: 'deny', programs: ['gripctl'], stop }])
    expect('armctl move').toMatch(RegExp(rules[0].match[0]))
  },
)

it('splits an entry into a program and its leading arguments', () => {
  const path = String.raw`C:\Program Files (x86)\Arm\bin\armctl.exe`
  expect(read({ ...arm, programs: path }).mistakes).toEqual([])
  expect(programsOf(['armctl，ros2  topic pub', `${path} move`, '"/opt/my arm/ctl" go'])).toEqual([
    ['armctl'],
    ['ros2', 'topic', 'pub'],
    [path, 'move'],
    ['/opt/my arm/ctl', 'go'],
  ])
})
