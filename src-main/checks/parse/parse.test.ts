import fc from 'fast-check'
import { expect, it } from 'vitest'
import { stringify } from 'yaml'
import { pathTo, splitPath } from '#shared/checks/data-path'
import { valueAtSteps } from '#shared/checks/look-up'
import { parseJson } from './json'
import { createValueReader } from './json-value'
import { parseYaml } from './yaml'

const holds = (property) => fc.assert(property, { seed: 13, numRuns: 300 })
const plain = (value: unknown) => JSON.parse(JSON.stringify(value))
const record = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 }).map(plain)
const indent = fc.constantFrom(0, 2)
const notices = fc
  .array(fc.constantFrom('Welcome to the rover', '[INFO] [1.5] [node]: up', '[1] 4242', '[OK]', '', 'Sourced ROS 2.'))
  .map((lines) => lines.map((line) => `${line}\n`).join(''))

it('reads any JSON as the built-in parser does', () => {
  holds(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(createValueReader(text)(0)).toEqual({ value: JSON.parse(text), end: text.length })
    }),
  )
})

it('finds JSON among notices, and makes a list of several values', () => {
  holds(
    fc.property(
      fc.array(fc.tuple(record, notices), { minLength: 1, maxLength: 3 }),
      notices,
      indent,
      (parts, first, n) => {
        const text = first + parts.map(([value, after]) => `${JSON.stringify(value, null, n)}\n${after}`).join('')
        expect((parseJson(text) as any).value).toEqual(parts.length > 1 ? parts.map(([value]) => value) : parts[0]![0])
      },
    ),
  )
})

it('never takes JSON that lost its end, or its first lines, for data', () => {
  holds(
    fc.property(fc.oneof(record, fc.array(record)), notices, indent, fc.nat(), (value, first, n, cut) => {
      const text = JSON.stringify(value, null, n)
      const lines = text.split('\n')
      expect(parseJson(first + text.slice(0, cut % text.length))).toHaveProperty('cause')
      expect(parseJson(lines.slice(1 + (cut % lines.length)).join('\n'))).toHaveProperty('cause')
    }),
  )
})

it('finds YAML among notices', () => {
  const mapping = fc.dictionary(fc.stringMatching(/^[a-z_]{1,9}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 })
  holds(
    fc.property(mapping.map(plain), notices, notices, fc.constantFrom('', '---\n'), (value, before, after, end) => {
      expect((parseYaml(before + stringify(value) + end + after) as any).value).toEqual(value)
    }),
  )
})

it('gives a value or a place within the text, whatever the text', () => {
  const unit = fc.constantFrom(...'{}[]()"\':,\\\n\t -#&*!|a1', 'NaN', '---', '\\u12', '\0')
  holds(
    fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) => {
      for (const parsed of [parseJson(text), parseYaml(text)]) {
        expect('value' in parsed || (parsed.at >= 0 && parsed.at <= text.length)).toBe(true)
      }
    }),
  )
  expect(parseJson('['.repeat(100_000))).toMatchObject({ cause: 'tooDeep' })
})

it('follows the path that it writes for any keys', () => {
  const key = fc.string({ unit: fc.constantFrom(...'.[]"\'\\$* a0-电'), maxLength: 4 }).filter((name) => name !== '[*]')
  holds(
    fc.property(fc.array(fc.oneof(key, fc.nat(2)), { minLength: 1, maxLength: 4 }), (trail) => {
      const root = trail.reduceRight<unknown>(
        (inner, step) => (typeof step === 'number' ? [...Array(step).fill(0), inner] : { [step]: inner }),
        'found',
      )
      expect(valueAtSteps(root, splitPath(trail.reduce<string>(pathTo, '')))).toBe('found')
    }),
  )
})
