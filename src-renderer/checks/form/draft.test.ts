import fc from 'fast-check'
import { expect, it } from 'vitest'
import { definitionSchema } from '#shared/checks/definition'
import { definitionLines } from '../definition-lines'
import { definitionOf, type Draft, entryOf, fieldsOf, isChanged, repeatsIn, rulesOf, withKind } from './draft'

const draftOf = (written: any, more: Partial<Draft> = {}): Draft => ({
  written,
  kind: written.kind,
  entries: {},
  ...more,
})

it('has a control for every setting of every kind', () => {
  for (const { shape } of definitionSchema.def.options) {
    const kind = shape.kind.def.values[0]!
    const covered = new Set([...fieldsOf(kind).map(({ key }) => key.split('.')[0]), 'kind', 'expect', 'enabled'])
    expect(
      Object.keys(shape).filter((key) => !covered.has(key)),
      kind,
    ).toEqual([])
  }
})

it('changes only what was touched', () => {
  const written = {
    kind: 'command',
    command: ['sh', '-c', 'a\nb', ''],
    enabled: false,
    alert: { raiseAfter: '5' },
    cwd: 'x',
  }
  const entries = { intervalSeconds: '5', timeoutMs: '${env:T}', cwd: ' ', 'alert.enabled': false }
  expect(definitionOf(draftOf(written, { entries }))).toEqual({
    ...written,
    cwd: undefined,
    intervalSeconds: 5,
    timeoutMs: '${env:T}',
    alert: { raiseAfter: '5', enabled: false },
  })
})

it('keeps the type of any value that a rule compares with', () => {
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('12', 'true', 'null', '', ' ', '"a"'))
  fc.assert(
    fc.property(values, (equals) => {
      const draft = draftOf({
        kind: 'tcp',
        expect: { a: { equals, min: 0, contains: '12' }, b: { includes: [1, 'x'] } },
      })
      expect(JSON.stringify(definitionOf({ ...draft, rules: rulesOf(draft) }))).toBe(JSON.stringify(draft.written))
    }),
    { seed: 1 },
  )
})

it('reports rows that would overwrite each other, and joins those that can be lists', () => {
  const row = (operator: any, value: string) => ({ path: 'running', operator, value })
  const lists = draftOf({ kind: 'hardware' }, { rules: [row('includes', 'a'), row('includes', 'b')] })
  expect([repeatsIn(lists), definitionOf(lists).expect]).toEqual([[], { running: { includes: ['a', 'b'] } }])
  expect(repeatsIn({ ...lists, rules: [row('max', '1'), row('max', '2')] })).toEqual([
    { key: 'expect', name: 'running max' },
  ])
})

it('drops the settings of the old kind, and keeps the common ones', () => {
  const draft = withKind(draftOf({ id: 'a', kind: 'ssh', host: 'h', password: '***', enabled: false }), 'mqtt')
  expect(definitionOf(draft)).toEqual({ id: 'a', kind: 'mqtt', enabled: false })
})

it('brings back the settings of a kind that is chosen again, and knows whether anything would be lost', () => {
  const written = { id: 'a', kind: 'HTTP', url: 'u', headers: { A: 1 }, fields: { b: 'c' }, _note: 'n' }
  const opened = draftOf(written, { kind: 'http' })
  const roundTrip = (draft: Draft) => withKind(withKind(withKind(draft, 'mqtt'), 'file'), 'http')
  expect([definitionOf(roundTrip(opened)), isChanged(roundTrip(opened), written)]).toEqual([written, false])
  const typed = { ...opened, entries: { url: 'v' } }
  expect(definitionOf(roundTrip(typed))).toEqual({ ...written, url: 'v' })
  const fresh = { ...draftOf({}, { kind: 'tcp' }), entries: { host: 'h' } }
  expect([isChanged(withKind(fresh, 'http'), {}), isChanged(draftOf({}, { kind: 'tcp' }), {})]).toEqual([true, false])
})

it('keeps every argument whole when another is edited', () => {
  const spec = fieldsOf('command').find(({ key }) => key === 'command')!
  const argument = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', '"', '\t'), maxLength: 4 })
  fc.assert(
    fc.property(fc.array(argument), (rest) => {
      const draft = draftOf({ kind: 'command', command: ['sh', ...rest] })
      const entry: any = entryOf(draft, spec)
      const command = Array.isArray(entry) ? entry.with(0, 'bash') : `ba${entry}`
      expect(definitionOf({ ...draft, entries: { command } }).command).toEqual(['bash', ...rest])
    }),
    { seed: 1 },
  )
})

it('shows no note as a rule, and keeps the notes and spellings of the rules that are edited', () => {
  const expected = { _comment: 'why', a: { min: '5', max: 9, _comment: 'volts' }, b: {} }
  const draft = draftOf({ kind: 'tcp', expect: expected })
  const [min, max, b] = rulesOf(draft) as any[]
  const expectWith = (...rules) => definitionOf({ ...draft, rules }).expect
  expect(rulesOf(draft).map(({ path, operator }) => `${path} ${operator}`)).toEqual(['a min', 'a max', 'b exists'])
  expect(expectWith(min, { ...max, value: '8' }, b)).toEqual({ ...expected, a: { ...expected.a, max: 8 } })
  expect(expectWith({ ...max, path: 'c' })).toEqual({ _comment: 'why', c: { max: 9, _comment: 'volts' } })
  expect(expectWith()).toEqual({ _comment: 'why' })
})

it('shows an ssh argument list as the line that it means', () => {
  const spec = fieldsOf('ssh').find(({ key }) => key === 'command')!
  expect(entryOf(draftOf({ kind: 'ssh', command: ['cat', 'a b'] }), spec)).toBe("cat 'a b'")
})

it('shows what changed in a definition, invisible characters included', () => {
  expect(definitionLines({ id: '臂', command: ['a\u202eb\u3000'] }, { id: '臂', command: ['a'], cwd: '.' })).toEqual([
    { name: 'id', value: '"臂"' },
    { change: 'removed', name: 'command', value: '["a"]' },
    { change: 'added', name: 'command', value: '["a\\u{202e}b\\u{3000}"]' },
    { change: 'removed', name: 'cwd', value: '"."' },
  ])
})
