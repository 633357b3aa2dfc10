import { expect, it } from 'vitest'
import { MINUTE } from '#shared/time'
import { channel, Simulation } from '../testing/simulation'

function start() {
  const simulation = new Simulation()
  simulation.channels = [channel('tg')]
  function after(ms: number, more: object) {
    const sound = { channel: 'tg', state: 'listening', error: null, permanent: false, caution: null, limit: null }
    simulation.listening = [{ ...sound, meddling: [], ...more } as any]
    simulation.feed({ type: 'problems' })
    simulation.pass(ms)
    return simulation.delivered.splice(0).map(({ title }) => title)
  }
  return { simulation, after }
}

it('tells the channel itself once listening has failed for two minutes, and says it is over only when it is', () => {
  const { simulation, after } = start()
  const failing = { state: 'failing', error: 'HTTP 502' }
  expect([...after(MINUTE, failing), ...after(5 * MINUTE, {})]).toEqual([])
  expect(after(3 * MINUTE, failing)).toEqual(['Answers from tg are not reaching Belfry'])
  simulation.restart()
  expect(after(5 * MINUTE, { state: 'connecting' })).toEqual([])
  expect(after(5 * MINUTE, {})).toEqual(['Resolved: Answers from tg are not reaching Belfry'])
})

it('tells of meddling at once, keeps it over a restart, and never calls it resolved', () => {
  const { simulation, after } = start()
  const meddling = ['rival', 'altered'].map((what) => ({ what, error: what }))
  expect(after(5 * MINUTE, { state: 'failing', error: 'rival', meddling }).sort()).toEqual([
    'A message on tg was tampered with',
    'Another program is using the bot of tg',
  ])
  const open = () => simulation.engine.state.alerts.filter(({ resolved }) => !resolved).length
  simulation.restart()
  expect([after(5 * MINUTE, {}), open()]).toEqual([[], 2])
  expect([after(10 * MINUTE, {}), open()]).toEqual([[], 0])
})
