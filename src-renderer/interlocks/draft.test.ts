import fc from 'fast-check'
import { expect, it } from 'vitest'
import { commandsOf } from '#shared/rules/allowed-commands'
import { patternOf } from './allowed'
import { draftOf, ruleOf, wrongLinesIn } from './draft'

const WRITTEN = {
  name: 'arm',
  description: 'by hand',
  pattern: 'ttyUSB',
  programs: 'armctl',
  unless: 'robot',
  except: ['^armctl (stop|status)$', '^armctl speed 0+$'],
  graceSeconds: '5',
  stop: { kind: 'SSH', host: 'robot', port: '22', command: ['armctl', 'stop'], password: '***' },
}
const edited = (changes) => ruleOf({ ...draftOf(WRITTEN), ...changes }, WRITTEN)

it('changes only what the person changed', () => {
  expect(edited({})).toEqual(WRITTEN)
  expect(edited({ id: 'left', unless: ['robot', 'battery'] })).toEqual({
    ...WRITTEN,
    name: 'left',
    unless: ['robot', 'battery'],
  })
  const ssh = { ...draftOf(WRITTEN).stops.ssh, entries: { host: ' pi@robot ', port: '' } }
  expect(edited({ stops: { ssh } }).stop).toEqual({ ...WRITTEN.stop, host: 'pi@robot', port: undefined })
  expect(edited({ stopKind: 'http' }).stop).toEqual({ kind: 'http', method: 'POST' })
  expect(edited({ stopKind: 'none' })).not.toHaveProperty('stop')
})

it('mends a stop action whose kind is misspelt', () => {
  const written = { ...WRITTEN, stop: { ...WRITTEN.stop, kind: 'shh' } }
  expect(ruleOf(draftOf(written), written).stop).toEqual({ ...WRITTEN.stop, kind: 'ssh' })
})

it('shows plain exceptions as commands, and keeps the others', () => {
  expect(draftOf(WRITTEN).allowed).toBe('armctl stop\narmctl status')
  expect(edited({ allowed: 'armctl status\narmctl stop\narmctl log *' }).except).toEqual([
    ...WRITTEN.except,
    '^armctl log( |$)',
  ])
  expect(edited({ allowed: 'armctl stop' }).except).toEqual(['^armctl speed 0+$', '^armctl stop$'])
})

it.each([
  ['/opt/bin/armctl   stop', '^armctl stop$'],
  [String.raw`"C:\My Arm\armctl.exe" stop`, '^armctl stop$'],
  ['ssh sim armctl move *', '^ssh sim armctl move( |$)'],
  ['docker exec sim armctl move', '^docker exec sim armctl move$'],
  ['ros2 topic pub /estop Bool "{data: true}"', String.raw`^ros2 topic pub /estop Bool \{data: true\}$`],
])('turns %j into a pattern', (line, pattern) => expect(patternOf(line)).toBe(pattern))

it('refuses a line that is no plain command', () => {
  const lines = ['^armctl stop', 'armctl (stop|status)', 'armctl stop; ls', 'armctl $x', 'armctl st*', '*', '# x']
  expect(wrongLinesIn({ ...draftOf({}), allowed: lines.join('\n') }, {})).toEqual(lines)
})

it('makes a pattern that matches its command alone, and reads back as it', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab.+?[]{}()\\/-=急'), minLength: 1 })
  const holds = fc.property(fc.array(word, { maxLength: 4 }), (words) => {
    const command = ['armctl', ...words].join(' ')
    const pattern = patternOf(['armctl', ...words.map((one) => `'${one}'`)].join(' '))
    expect([command, `${command} x`, `x${command}`].map((text) => RegExp(pattern).test(text))).toEqual([
      true,
      false,
      false,
    ])
    expect(commandsOf(pattern)).toEqual([command])
  })
  fc.assert(holds, { seed: 1, numRuns: 200 })
})
