import { expect, test } from 'vitest'
import { settingsInForce } from './in-force'

const [build, wsl] = [
  { id: 'build', host: 'me@build' },
  { id: 'wsl', command: ['wsl', 'belfry', 'relay'] },
]
const many = (count: number) => Array.from({ length: count }, (_, index) => ({ id: `pc${index}`, host: 'h' }))

/** What is in force after these saves, one after another. */
function after(...saves: unknown[]) {
  let last = settingsInForce({ current: {} } as never, 'en', {})
  for (const current of saves) last = settingsInForce({ current, kept: last.keep } as never, 'en', {})
  return { rows: last.settings.computers, ids: last.settings.computers.map(({ id }) => id), issues: last.issues }
}

test.each([
  ['a wrong field', { computers: [{ ...build, port: 'x' }, wsl] }],
  ['a misspelt field', { computers: [{ id: 'build', hots: 'me@build' }, wsl] }],
  ['a misspelt list', { computer: [build, wsl] }],
  ['a list that is none', { computers: build }],
  ['a mistake elsewhere', { prot: 1, computers: [wsl] }],
  ['a name used twice', { computers: [{ id: 'build', host: 'other' }, build, wsl] }],
  ['a line for no shell', { computers: [build, { id: 'wsl', command: 'wsl belfry relay' }] }],
])('%s is reported, and removes no computer', (_what, save) => {
  const { rows, issues } = after({ computers: [build, wsl] }, save, save)
  expect(issues).not.toEqual([])
  expect(rows.toSorted((a, b) => a.id.localeCompare(b.id))).toMatchObject([build, wsl])
})

test('a file without mistakes removes one', () => {
  expect(after({ computers: [build, wsl] }, { computers: [wsl] })).toMatchObject({ ids: ['wsl'], issues: [] })
})

test('a seventeenth is a mistake, and pushes out none', () => {
  const { ids, issues } = after({ computers: many(16) }, { computers: [build, ...many(16)] })
  expect([ids, issues.length]).toEqual([many(16).map(({ id }) => id), 1])
})

test('a reference is left for the moment of connecting, and a name cannot pass for part of an id', () => {
  expect(after({ computers: [{ ...build, password: '${env:UNSET}' }] })).toMatchObject({
    rows: [{ password: '${env:UNSET}' }],
    issues: [],
  })
  expect(
    after({
      computers: [
        { ...build, id: 'a@b' },
        { ...build, id: '机房-1' },
      ],
    }).ids,
  ).toEqual(['机房-1'])
})
