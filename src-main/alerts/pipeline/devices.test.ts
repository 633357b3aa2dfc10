import { expect, test } from 'vitest'
import { Script, SECOND } from '../testing/script'
import { channel } from '../testing/simulation'

const MOVING = 'arm may still be moving'
const AGAIN = 'arm may start moving again'
const stop = { cause: 'halt', at: 0, attempts: 1, stoppedAt: null, error: 'no route' }

test.each([
  [
    ['trying', 'gaveUp', 'trying', undefined],
    [MOVING, MOVING, MOVING, `Resolved: ${MOVING}`],
  ],
  [
    ['stray', 'trying', 'stray', undefined],
    [AGAIN, MOVING, AGAIN],
  ],
])('each stage of %j is news, and only a device that has stopped is resolved', (stages, heard) => {
  const sim = new Script({ reminders: 0 })
  sim.channels = [channel('phone')]
  for (const stage of stages) {
    const facts = stage === 'stray' ? { critical: false } : { critical: true, stop }
    sim.world.deviceAlarms = () => (stage ? [{ device: 'arm', stage, ...facts }] : [])
    sim.feed({ type: 'settings' })
    sim.pass(30 * SECOND)
  }
  expect(sim.heard('phone')).toEqual(heard)
})
