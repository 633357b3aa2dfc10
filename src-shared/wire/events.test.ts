import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { pluginEventSchema } from './events'

const read = (event: object) => z.parse(pluginEventSchema, { at: 1, session: 's', ...event })

test('the words of DSH that an older plugin passed on are read as Belfry’s own', () => {
  const endings = ['aborted', 'max-tokens', 'blocked'].map((reason) =>
    read({ type: 'turn-end', turn: 1, durationMs: 0, reason }),
  )
  expect(endings).toMatchObject([{ reason: 'aborted' }, { reason: 'unfinished' }, { reason: 'unfinished' }])
  const modes = ['read-only', 'container', undefined].map(
    (sandboxMode) => read({ type: 'session', cwd: '/', subagent: false, checksFile: 'c', sandboxMode }).sandboxMode,
  )
  expect(modes).toEqual(['read-only', 'other', undefined])
})
