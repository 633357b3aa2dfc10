import { expect, test } from 'vitest'
import { draftOf, rowOf, withCommand } from './draft'
import type { Draft } from './draft'

const typed = (draft: Draft, entries: Record<string, string | boolean>): Draft => ({
  ...draft,
  fields: { ...draft.fields, [draft.way]: { ...draft.fields[draft.way], entries } },
})
const build = {
  id: 'build',
  host: 'me@build',
  port: 2222,
  command: ['/opt/my node', 'belfry', 'relay'],
  alertAfterSeconds: 5,
}

test('a row that is not touched is sent as it was written', () => {
  for (const values of [build, { id: 'wsl', command: ['wsl', ' belfry relay'], enabled: false }])
    expect(rowOf(draftOf(values), values.id)).toEqual({ values, replaces: values.id, keep: [] })
})

test('what is typed replaces its field, and an emptied field goes', () => {
  const { values } = rowOf(typed(draftOf(build), { port: '', user: ' ci ', enabled: false }))
  expect(values).toEqual({ ...build, port: undefined, user: 'ci', enabled: false })
})

test('a saved secret stays until it is typed anew', () => {
  const draft = draftOf(build, ['password', 'passphrase'])
  expect(rowOf(typed(draft, { password: 'new', passphrase: '' })).keep).toEqual(['passphrase'])
})

test('a local command takes no login along, and the login is still there on the way back', () => {
  const local = typed({ ...draftOf(build, ['password']), way: 'local' }, { command: 'wsl\nbelfry\nrelay' })
  expect(rowOf(local)).toEqual({
    values: { id: 'build', alertAfterSeconds: 5, command: ['wsl', 'belfry', 'relay'] },
    keep: [],
  })
  expect(rowOf({ ...local, way: 'ssh' })).toEqual({ values: build, keep: ['password'] })
})

test('the command that a trial found wins over a typed one', () => {
  const draft = withCommand(typed(draftOf(), { host: 'pi', command: 'belfry' }), ['/a b/belfry', 'relay'])
  expect(rowOf(draft).values).toEqual({ id: '', host: 'pi', command: ['/a b/belfry', 'relay'] })
})
