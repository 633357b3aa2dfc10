import { describe, expect, it } from 'vitest'
import { atDesk, HOUR, MINUTE, Script, SECOND } from '../testing/script'
import { channel } from '../testing/simulation'
import { quietUntil } from './quiet-hours'

const FAILED = 'robot is not answering'
const AGAIN = `Reminder: ${FAILED}`
const OVER = `Resolved: ${FAILED}`
const warning = { alert: { severity: 'warning' } }
const ok = { ok: true, gapMs: 0 } as const
const down = { ok: false, error: 'connection refused', permanent: false } as const
const phone = channel('phone')

describe('who hears', () => {
  it('toasts at once, goes to the channels when unacknowledged, and tells both that it is over', () => {
    const sim = atDesk()
    sim.runs('robot', 'xxx')
    sim.pass(4 * MINUTE)
    expect([sim.heard('toast'), sim.heard()]).toEqual([[FAILED], []])
    sim.pass(MINUTE)
    sim.runs('robot', '..')
    expect([sim.heard('toast'), sim.heard()]).toEqual([
      [FAILED, OVER],
      [FAILED, OVER],
    ])
  })

  it.each([
    ['the person is away', (sim) => (sim.desktop.leftAt = sim.now - HOUR)],
    ['the screen is locked', (sim) => (sim.desktop.locked = true)],
    ['toasts are off', (sim) => (sim.settings.toasts = false)],
    ['the toast fails', (sim) => (sim.answer = (to) => (to === 'toast' ? down : ok))],
  ])('goes to the channels at once when %s', (_name, arrange) => {
    const sim = atDesk()
    arrange(sim)
    sim.runs('robot', 'xxx')
    expect([sim.heard(), sim.open().length]).toEqual([[FAILED], 1])
  })

  it('does not toast what the person is looking at, unless they have left it open', () => {
    const sim = Object.assign(atDesk(), { watching: true })
    sim.runs('robot', 'xxx')
    sim.watching = false
    sim.pass(10 * MINUTE)
    expect(sim.heard('toast')).toEqual([])
    Object.assign(sim, { watching: true, desktop: { leftAt: sim.now - HOUR } })
    sim.runs('lidar', 'xxx')
    expect(sim.heard('toast')).toEqual(['lidar is not answering'])
  })

  it.each([
    ['the agent stops', (sim) => sim.endTurn('s1', { durationMs: 1 })],
    [
      'the agent waits for it',
      (sim) => sim.events({ type: 'check-wait', session: 's1', call: 1, checks: ['robot'], until: sim.now + HOUR }),
    ],
    ['the screen locks', (sim) => (sim.desktop.locked = true)],
  ])('keeps a warning from a person at work until %s', (_name, change) => {
    const sim = atDesk()
    sim.begin()
    sim.runs('robot', 'xxx', warning)
    sim.runs('lidar', 'xxx')
    expect(sim.heard('toast')).toEqual(['lidar is not answering'])
    change(sim)
    sim.pass(MINUTE)
    expect(sim.heard('toast')).toEqual(['lidar is not answering', FAILED])
  })

  it('gives one summary on return', () => {
    const sim = atDesk({ reminders: 0 })
    const leftAt = sim.now - HOUR
    sim.desktop = { leftAt }
    sim.runs('robot', 'xxx..')
    sim.runs('lidar', 'xxx')
    sim.desktop = {}
    sim.pass(HOUR)
    expect(sim.heard('toast').slice(3)).toEqual([`away since ${leftAt}`])
  })

  it('holds all but critical alerts in quiet hours, and drops what is over by the morning', () => {
    const sim = new Script({ quietHours: { from: '11:00', to: '7:00' }, reminders: 0 })
    sim.runs('disk', 'xxx', warning)
    sim.runs('fan', 'xxx..', warning)
    sim.runs('robot', 'xxx')
    sim.pass(18 * HOUR)
    expect(sim.heard()).toEqual([FAILED])
    sim.pass(HOUR)
    expect(sim.heard()).toEqual([FAILED, 'disk is not answering'])
  })

  it.each([
    ['22:00', '07:00', 23, 31],
    ['22:00', '07:00', 3, 7],
    ['22:00', '07:00', 7, null],
    ['13:00', '24:00', 13, 24],
    ['13：00', '14:00', 12, null],
    ['08:00', '08:00', 8, null],
  ])('quiet from %s to %s, at %i', (from, to, hour, until) => {
    const at = (hours: number) => new Date(2027, 0, 5, hours).getTime()
    expect(quietUntil(new Script({ quietHours: { from, to } }).settings, at(hour))).toBe(until && at(until))
  })
})

describe('what a person can do', () => {
  it.each([
    [undefined, [FAILED, AGAIN, AGAIN, OVER]],
    [{ type: 'acknowledge' }, [FAILED, OVER]],
    [{ type: 'mute' }, [FAILED, OVER]],
    [{ type: 'snooze', minutes: 470 }, [FAILED, AGAIN, OVER]],
  ] as const)('%j over eight hours', (action, heard) => {
    const sim = new Script()
    sim.runs('robot', 'xxx')
    if (action) sim.act(action)
    sim.pass(8 * HOUR)
    sim.runs('robot', '..')
    expect(sim.heard()).toEqual(heard)
  })

  it.each([
    ['acknowledge', 2],
    ['mute', 1],
  ] as const)('after %s, a warning that turns critical makes %i messages', (type, count) => {
    const sim = new Script()
    sim.runs('robot', 'xxx', warning)
    sim.act({ type })
    sim.runs('robot', 'x')
    expect([sim.heard().length, sim.open()[0]?.severity]).toEqual([count, 'critical'])
  })

  it('reminds on time when the clock is set back a day', () => {
    const sim = new Script()
    sim.runs('robot', 'xxx')
    sim.now -= 24 * HOUR
    sim.runs('robot', 'x')
    sim.pass(31 * MINUTE)
    expect(sim.heard()).toEqual([FAILED, AGAIN])
  })
})

describe('delivery', () => {
  it('backs off, survives a restart and then delivers once', () => {
    const sim = Object.assign(new Script({ reminders: 0 }), { answer: () => down as any })
    sim.runs('robot', 'xxx')
    sim.pass(5 * MINUTE)
    expect(sim.attempts).toBe(9)
    sim.restart()
    sim.answer = () => ok
    sim.pass(SECOND)
    sim.restart()
    sim.pass(HOUR)
    expect(sim.heard()).toEqual([FAILED])
  })

  it('tells of a fault that ended undelivered: in order to a program, in one message to a person', () => {
    const sim = Object.assign(new Script(), { answer: () => down as any })
    sim.channels = [...sim.channels, phone]
    sim.runs('robot', 'xxx..')
    sim.answer = () => ok
    sim.pass(HOUR)
    expect([sim.heard(), sim.heard('phone')]).toEqual([[FAILED, OVER], [OVER]])
  })

  it('waits as long as the service asks', () => {
    const sim = Object.assign(new Script(), { answer: () => ({ ...down, retryAfterMs: 5 * MINUTE }) })
    sim.runs('robot', 'xxx')
    sim.pass(4 * MINUTE)
    expect(sim.attempts).toBe(1)
  })

  it('reports a dead channel through the others, and catches it up once it is mended', () => {
    const sim = new Script({ reminders: 0 })
    sim.channels = [...sim.channels, phone]
    sim.answer = (to) => (to === 'phone' ? { ...down, permanent: true } : ok)
    sim.runs('robot', 'xxx')
    expect(sim.heard()).toEqual([FAILED, 'Channel phone is not delivering'])
    sim.answer = () => ok
    sim.channels = [sim.channels[0]!, { ...phone, setup: 'mended' }]
    expect([sim.heard('phone'), sim.open().length]).toEqual([[FAILED], 1])
  })

  it('does not have channels report each other after an outage that took them all', () => {
    const sim = Object.assign(new Script({ reminders: 0 }), { answer: () => down as any })
    sim.channels = [...sim.channels, phone]
    sim.runs('robot', 'xxx')
    sim.pass(HOUR)
    sim.answer = () => ok
    sim.pass(HOUR)
    expect([sim.heard(), sim.heard('phone')]).toEqual([[FAILED], [FAILED]])
  })

  it('follows enabled and minSeverity', () => {
    const sim = new Script()
    sim.channels = [{ ...phone, minSeverity: 'critical' }, channel('ops', { enabled: false })]
    sim.runs('disk', 'xxx..', warning)
    sim.runs('robot', 'xxx')
    expect([sim.heard('phone'), sim.heard()]).toEqual([[FAILED], []])
  })
})
