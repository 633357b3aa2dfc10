import { expect, test } from 'vitest'
import { createCredentials } from './credentials'

test('a stored link token is kept unless it is short enough to guess', () => {
  expect(createCredentials('.', 'x'.repeat(43)).accessOf(`Bearer ${'x'.repeat(43)}`)).toBe('link')
  expect(createCredentials('.', '').accessOf('Bearer ')).toBeUndefined()
})

test('a token in use outlasts any number of later sign-ins', () => {
  const credentials = createCredentials('.')
  const [used, forgotten] = [credentials.newPass(), credentials.newPass()]
  for (let count = 0; count < 300; count++) {
    credentials.newPass()
    expect(credentials.accessOf(`Bearer ${used.token}`)).toBe('user')
  }
  expect(credentials.accessOf(`Bearer ${forgotten.token}`)).toBeUndefined()
})
