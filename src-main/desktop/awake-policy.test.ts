import { expect, test } from 'vitest'
import { whenToStayAwake } from './awake-policy'

test.each([
  [undefined, { status: 'running' }, 'idle', 'onMains'],
  [undefined, { status: 'waiting' }, 'idle', 'onMains'],
  [undefined, { status: 'waitingForCheck' }, 'idle', 'onMains'],
  [undefined, { status: 'idle', waitingFor: {} }, 'idle', 'onMains'],
  [undefined, { status: 'idle' }, 'idle', 'never'],
  [undefined, { status: 'paused' }, 'idle', 'never'],
  [undefined, { status: 'ended' }, 'inUse', 'onMains'],
  [undefined, { status: 'lost' }, 'stopping', 'always'],
  [true, { status: 'running' }, 'idle', 'always'],
  [true, { status: 'ended' }, 'idle', 'never'],
  [false, { status: 'running' }, 'stopping', 'never'],
] as const)('with %s, a session %j and a device %s: %s', (setting, session, state, when) => {
  expect(whenToStayAwake(setting, [{ inFlight: [], ...session } as any], [{ state }])).toBe(when)
})
