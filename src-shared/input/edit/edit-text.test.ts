import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, it } from 'vitest'
import { valueAt, withValueAt } from '../json-path'
import { editJsonText } from './edit-text'
import { merge } from './merge'

const read = (text: string) => parse(text, [], { allowTrailingComma: true })
const edited = (text: string, path: any[], value?: unknown) =>
  editJsonText({ text, value: read(text) }, [{ path, value }], 'en')

it.each([
  ['[{"a":1}, {"b":2}]', [1], undefined, '[{"a":1}]'],
  ['[{"a":1}, {"b":2}]', [0], undefined, '[{"b":2}]'],
  ['[1, /* x */ 1]', [0], undefined, '[/* x */ 1]'],
  ['{ "a": 1, }', ['a'], undefined, '{ }'],
  ['{ "a": 1, "b": 2, }', ['b'], undefined, '{ "a": 1, }'],
  ['[\n  1, // one\n  // 2,\n  { /* own */ }\n  // 4\n]', [1], undefined, '[\n  1 // one\n  // 2,\n  // 4\n]'],
  ['{\n  "a": {\n    // "b": 1\n  },\n  "c": 1\n}', ['a'], undefined, '{\n  // "b": 1\n  "c": 1\n}'],
  ['{"a":  {"min":1e1 /* V */,"max":2}}', ['a'], { max: 3, min: 10 }, '{"a":  {"min":1e1 /* V */,"max":3}}'],
  ['{ "a": [1], /* a */ "z": 0 }', [], { z: 0, b: [1] }, '{ "b": [1], /* a */ "z": 0 }'],
  ['[\n  "a", // a\n  // c\n  "c"\n]', [], ['a', 'b', 'c'], '[\n  "a", // a\n  "b",\n  // c\n  "c"\n]'],
  ['{\r\n\t"a": 1 // a\r\n}', ['b', 'c'], 2, '{\r\n\t"a": 1, // a\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}'],
  ['[\n    { "a": 1 },\n]', [-1], { b: [2] }, '[\n    { "a": 1 },\n    { "b": [2] },\n]'],
  ['[\r\n  1\n]', [-1], 2, '[\r\n  1,\n  2\n]'],
  ['// soon', ['a', -1], 1, '// soon\n{\n  "a": [1]\n}\n'],
  ['{ "a": 0 }', ['a'], 'x:\n\uFFFD', '{ "a": "x:\\u000a\\ufffd" }'],
])('%j at %j set to %j', (text, path, value, result) => expect(edited(text, path, value)).toBe(result))

it('overwrites nothing that is in the way, and writes nothing that could not be read', () => {
  expect(() => edited('{"a": {"b": 1}}', ['a', -1], 1)).toThrow('a: the file holds something else')
  expect(() => edited('{"a": [1]}', ['a', 'b'], 1)).toThrow('Nothing was saved')
  expect(() => edited('{"a": [1]}', ['a', 3], 1)).toThrow('Nothing was saved')
  expect(() => edited('{}', ['a'], JSON.parse('['.repeat(40) + ']'.repeat(40)))).toThrow('levels deep')
})

const key = fc.constantFrom('a', 'b', 'c', '_comment', '名', '//')
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, true, null, '', 'a, b', '/* no */', 'http://x', 'two\nlines', '"}]'),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.dictionary(key, tie('json'), { maxKeys: 4, noNullPrototype: true }),
  ),
}))
const gaps = fc.infiniteStream(
  fc.constantFrom(
    '',
    '',
    ' ',
    '\n',
    '\n  ',
    '\n\n\t',
    ' // #\n',
    '\n  // { "id": "#" },\n  ',
    '/* #, */',
    '/* #\n] */ ',
  ),
)

/** Writes a value with numbered comments in every kind of place, and notes the path that each is within. */
function commented(root: unknown, stream: Iterator<string>) {
  const comments: { mark: string; within: unknown[] }[] = []
  const paths: any[][] = []
  const gap = (within: unknown[]) =>
    stream.next().value.replace('#', () => comments[comments.push({ mark: `<${comments.length}>`, within }) - 1]!.mark)
  function write(value: unknown, path: unknown[]): string {
    paths.push(path)
    if (typeof value !== 'object' || value === null) return JSON.stringify(value)
    const isList = Array.isArray(value)
    const members = Object.entries(value).map(([name, item], index) => {
      const lead = gap(path) + (isList ? '' : `"${name}"${gap(path)}:${gap(path)}`)
      return lead + write(item, [...path, isList ? index : name]) + gap(path)
    })
    const comma = members.length && stream.next().value.length % 2 ? ',' : ''
    return (isList ? '[' : '{') + members.join(',') + comma + gap(path) + (isList ? ']' : '}')
  }
  return { text: gap([]) + write(root, []) + gap([]), comments, paths }
}

it('gives the value that was meant and keeps the comments and line endings, whatever the layout', () => {
  const action = fc.constantFrom('set', 'remove', 'add')
  fc.assert(
    fc.property(json, gaps, fc.nat(), action, json, fc.boolean(), (inner, stream, pick, does, value, isWindows) => {
      const root = { first: [inner, value] }
      const file = commented(root, stream)
      const text = `\n${file.text}`.replaceAll('\n', isWindows ? '\r\n' : '\n')
      const at = file.paths[1 + (pick % (file.paths.length - 1))]!
      const target: any = valueAt(root, at)
      const adds = does === 'add' && typeof target === 'object' && target !== null
      const path = adds ? [...at, Array.isArray(target) ? target.length : 'new'] : at
      const put = does === 'remove' ? undefined : value
      const result = edited(text, adds && Array.isArray(target) ? [...at, -1] : path, put)

      expect(read(result)).toEqual(withValueAt(root, path, put))
      expect(result).not.toMatch(isWindows ? /(?<!\r)\n|\r(?!\n)/ : /\r/)
      // Only the comments inside an item of a list can go, and only with an edit of that item or of what holds it.
      const mayGo = (within: unknown[]) =>
        path.every((step, depth) => within[depth] === step) &&
        within.slice(path.length - Number(does === 'remove')).some((step) => typeof step === 'number')
      const kept = file.comments.filter(({ within }) => !mayGo(within)).map(({ mark }) => mark)
      expect((result.match(/<\d+>/g) ?? []).filter((mark) => kept.includes(mark))).toEqual(kept)
      // An addition takes no character away, and the same value again changes none.
      const left = [...result].reduce((rest, char) => (rest[0] === char ? rest.slice(1) : rest), text.replace(/ /g, ''))
      if (adds) expect(left).toBe('')
      expect(edited(text, at, target)).toBe(text)
    }),
    { seed: 1, numRuns: 1500 },
  )
})

it('merges field by field, and names a field that both sides changed', () => {
  const base = { a: 1, list: [1], rule: { min: 1, max: 9 }, old: 1 }
  const mine = { a: 2, list: [1, 2], rule: { min: 2, max: 9 }, old: 1 }
  const theirs = { a: 2, list: [3], rule: { min: 1, max: 8 }, added: 1 }
  expect(merge(base, mine, theirs).conflicts).toEqual([{ path: ['list'], mine: [1, 2], theirs: [3] }])
  expect(merge(base, mine, theirs, 'theirs')).toEqual({
    value: { a: 2, list: [3], rule: { min: 2, max: 8 }, added: 1 },
    conflicts: [],
  })
})
