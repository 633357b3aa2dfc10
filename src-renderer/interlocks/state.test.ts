import { expect, it } from 'vitest'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { interlockMessages } from '#shared/messages/interlocks'
import { stateOf } from './state'

const check = (state, more?) => ({ id: 'robot', state, reasons: [], ...more })
const device = (state) => ({ needs: ['robot'], state, lastStop: { error: 'no route' } })

it.each([
  ['open', {}, []],
  ['inUse', { device: device('inUse') }, []],
  ['shut', { checks: [check('disabled')] }, ['robot: Disabled']],
  ['shut', { checks: [check('ok', { workspace: '/w' }), check('failing', { reasons: ['low'] })] }, ['robot: low']],
  ['shut', { checks: [], graceSeconds: 5 }, [/no check named robot/, /5 s/]],
  ['shut', { device: undefined }, [/never opens/]],
  ['off', { watchOnly: true }, [/only watch/]],
  ['notStopped', { device: device('notStopped'), watchOnly: true }, [/may still be moving/, 'no route']],
])('an interlock is %s with %j', (state, facts, reasons) => {
  const all = { device: device('idle'), checks: [check('ok')], graceSeconds: 0, watchOnly: false, ...facts }
  expect(stateOf(all, interlockMessages.en, kitMessages.en)).toEqual({
    state,
    reasons: reasons.map((reason) => expect.stringMatching(reason)),
  })
})
