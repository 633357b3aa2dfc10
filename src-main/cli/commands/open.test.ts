import { expect, test } from 'vitest'
import { chooseGuard } from './open'

test.each([
  { isTerminal: true, opensBrowser: true, dsh: [], guard: 'pin' },
  { isTerminal: false, opensBrowser: true, dsh: [], guard: 'hold' },
  { isTerminal: false, opensBrowser: true, dsh: [{}], guard: 'longHold' },
  { isTerminal: false, opensBrowser: false, dsh: [{}], guard: 'hold' },
])('asks for a PIN only where it is seen: %j', async ({ isTerminal, opensBrowser, dsh, guard }) => {
  expect(await chooseGuard({ read: async () => dsh } as any, isTerminal, opensBrowser)).toBe(guard)
})
