import { expect, test } from 'vitest'
import { eventually, startApp, write } from '../checks/testing/app'
import { recordChecks } from './record-checks'

test('a removed check ends as disabled, and closing the app ends none', async () => {
  const [gone, kept] = ['gone', 'kept'].map((id) => ({ id, kind: 'file', path: '.' }))
  const app = startApp([gone, kept])
  const states = {}
  recordChecks(app.checks, { recordCheck: ({ key, state }) => void (states[key] = state), renameCheck() {} })
  await eventually(() => states).toEqual({ gone: 'ok', kept: 'ok' })
  write(app.paths.checks, [kept])
  await eventually(app.states).toEqual({ kept: 'ok' })
  await app.close()
  expect(states).toEqual({ gone: 'disabled', kept: 'ok' })
})
