import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseJson } from '../input/parse-json'
import { configFile } from '../node/config-file'
import { thisMachine } from '../node/this-machine'
import { compileRule } from '../rules/rule'
import { judge } from '../rules/verdict'
import { settingsInForce } from './in-force'

const arm = { id: 'arm', tools: ['bash'], pattern: '\\barmctl\\b', unless: 'robot', except: '^armctl stop$' }
const phone = { id: 'phone', kind: 'ntfy', topic: 't' }
const withRules = (...feedforward) => ({ plugin: { feedforward } })
const GOOD = JSON.stringify({ channels: [phone], ...withRules(arm) }, null, 1)
const machine = thisMachine()

/** What is in force after these saves, with every check failing. */
function after(...saves) {
  let kept
  let result
  for (const save of saves) {
    const text = typeof save === 'string' ? save : JSON.stringify(save)
    const content = configFile('/nowhere/config.json').read('en', parseJson('config.json', text, 'en'))
    result = { ...settingsInForce({ ...content, kept }, 'en', {}), problem: content.problem }
    kept = JSON.parse(JSON.stringify(result.keep))
  }
  const policy = { rules: result.settings.plugin.feedforward.map(compileRule), builtIn: false }
  const action = (command) =>
    judge(policy, { tool: 'bash', args: { command }, folder: '/w' }, { readings: [] }, machine).action
  return { ...result, action, isReported: result.problem !== undefined || result.issues.length > 0 }
}

const { unless, ...withoutUnless } = arm
const { except, ...withoutExcept } = arm
const MISTAKES = {
  '"plugins"': { plugins: { feedforward: [arm] } },
  'the list one level up': { feedforward: [arm] },
  'the list one level down': { plugin: { control: { feedforward: [arm] } } },
  'the list in another section': { alerts: { feedforward: [arm] } },
  'the list under another name': { plugin: { interlocks: [arm] } },
  'no list': { plugin: { feedforward: arm } },
  'a list in the list': withRules([arm]),
  'a list for a file': [arm],
  'an unknown action': withRules({ ...arm, action: 'stop' }),
  'an action of the wrong type': withRules({ ...arm, action: true }),
  'allow on an interlock': withRules({ ...arm, action: 'allow' }),
  'another word for the shell': withRules({ ...arm, tools: ['shell'] }),
  'a misspelt shell': withRules({ ...arm, tools: 'bsah' }),
  'tools of the wrong type': withRules({ ...arm, tools: { bash: true } }),
  'a misspelt "unless"': withRules({ ...withoutUnless, unles: unless }),
  'another word for "unless"': withRules({ ...withoutUnless, requires: unless }),
  'a misspelt "except"': withRules({ ...withoutExcept, excpet: except }),
  'a check of the wrong type': withRules({ ...arm, unless: { check: 'robot' } }),
  'a grace of the wrong type': withRules({ ...arm, graceSeconds: 'five' }),
  'a bad pattern': withRules({ ...arm, pattern: '\\barmctl (move|home' }),
  'a wildcard for a pattern': withRules({ ...arm, pattern: '*armctl*' }),
  'a list of patterns': withRules({ ...arm, pattern: ['armctl', 'gripper'] }),
  'a backspace': withRules({ ...arm, pattern: '\barmctl\b' }),
  'too many rules': withRules(...Array.from({ length: 200 }, (_, n) => ({ pattern: `never-${n}` })), arm),
  'a pattern in slashes': withRules({ ...arm, pattern: '/\\barmctl\\b/g', except: '/^armctl stop$/' }),
  'an exception that ends in a bar': withRules({ ...arm, except: '^armctl stop$|' }),
  'single quotes': GOOD.replaceAll('"', "'"),
  'a lost comma': GOOD.replace('"arm",', '"arm"'),
  'a lost brace': GOOD.replace('"t"\n  }', '"t"'),
  'a lost bracket': GOOD.replace('"bash"\n    ]', '"bash"'),
  'a brace too many': GOOD.replace('"plugin"', '}, "plugin"'),
  'Chinese punctuation': GOOD.replace('"unless": "robot",', '“unless”：“robot”，'),
  'a single backslash': GOOD.replace('\\\\barmctl\\\\b', 'armctl\\s'),
  'the section twice': GOOD.replace(/}$/, ', "plugin": {} }'),
  'a key twice': GOOD.replace('"unless"', '"pattern": "gripper", "unless"'),
}

describe.each(Object.entries(MISTAKES))('%s', (_name, mistake) => {
  test.each([
    ['in the first file ever', [mistake]],
    ['after a good file', [GOOD, mistake]],
    ['followed by an empty file', [mistake, '']],
  ])('%s is reported, holds the arm, and lets it be stopped', (_when, saves) => {
    const { action, isReported } = after(...saves)
    expect([isReported, ...['armctl move', 'armctl stop', 'ls'].map(action)]).toEqual([true, 'deny', null, null])
  })

  test('keeps the channels, until a file without mistakes removes them and the rule', () => {
    expect(after(GOOD, mistake).settings.channels).toMatchObject([phone])
    const { action, settings } = after(GOOD, mistake, {})
    expect([action('armctl move'), settings.channels]).toEqual([null, []])
  })
})

test('what is added beside a mistake is kept too', () => {
  const { action, settings, held } = after({ prot: 1 }, { prot: 1, channels: [phone], ...withRules(arm) }, '{')
  expect([action('armctl move'), settings.channels.length]).toEqual(['deny', 1])
  expect(held).toEqual({ channels: ['phone'], computers: [], rules: ['arm'] })
})

test('a sound change applies beside a mistake, but a second rule of one name is not lost to it', () => {
  const gripper = { ...arm, pattern: 'gripper' }
  const actions = (...saves) => ['armctl move', 'gripper'].map(after(...saves).action)
  expect(actions(GOOD, { prot: 1, ...withRules(gripper) })).toEqual([null, 'deny'])
  expect(actions(withRules(arm, gripper), { prot: 1, ...withRules(gripper) })).toEqual(['deny', 'deny'])
})

test('a wrong or stray rule never lifts another, and wrong advice refuses nothing', () => {
  const allow = { pattern: 'armctl', action: 'allow' }
  expect(after({ ...withRules(arm, { ...allow, typo: 1 }), rules: [allow] }).action('armctl move')).toBe('deny')
  expect(after(withRules({ pattern: 'ls(', action: 'advise' })).action('ls')).toBe(null)
})

test('an interlock whose pattern says nothing refuses every command but its exceptions', () => {
  const { action } = after(withRules({ ...arm, tools: undefined, pattern: '${env:UNSET}' }))
  expect(['ls', 'armctl stop'].map(action)).toEqual(['deny', null])
})

test('a misspelt section keeps its settings', () => {
  const alerts = { heartbeatUrl: 'http://127.0.0.1:9/' }
  expect(after({ alerts }, { alert: alerts }).settings.alerts).toMatchObject(alerts)
})

test('no slip of the keyboard that is reported frees the arm or loses the channel', () => {
  const slip = fc.tuple(
    fc.nat(GOOD.length),
    fc.nat(12),
    fc.constantFrom('', '', ',', '"', '}', ']', '{', '[', 'x', ':'),
  )
  fc.assert(
    fc.property(fc.array(slip, { minLength: 1, maxLength: 3 }), (slips) => {
      const texts = slips.map(([at, cut, typed]) => GOOD.slice(0, at) + typed + GOOD.slice(at + cut))
      fc.pre(texts.every((text) => after(text).isReported))
      const { action, settings } = after(GOOD, ...texts)
      expect([action('armctl move'), settings.channels.some(({ id }) => id === 'phone')]).toEqual(['deny', true])
    }),
    { seed: 7, numRuns: 300 },
  )
})

test('an id that is used twice removes no channel, and takes the place of none', () => {
  const [desk, other] = [
    { ...phone, id: 'desk', topic: 'd' },
    { ...phone, topic: 'new' },
  ]
  const inUse = (...lists) => {
    const { channels } = after(...lists.map((channels) => ({ channels }))).settings
    return ['phone', 'desk'].map((id) => channels.find((channel) => channel.id === id)?.topic)
  }
  expect(inUse([phone, desk], [phone, other])).toEqual(['t', 'd'])
  expect(inUse([phone, desk], [other, phone], [other, phone])).toEqual(['t', 'd'])
  expect(inUse([phone, desk], [other, phone], [other])).toEqual(['new', undefined])
  expect(inUse([other, phone])).toEqual(['new', undefined])
})
