import { MINUTE, SECOND } from '#shared/time'
import { play, runsOf, saidTo, within } from '../../src-main/alerts/testing/fleet'
import { breachesOf } from '../../src-main/alerts/testing/oracle'
import type { Said } from '../../src-main/alerts/testing/oracle'
import { channel, Simulation } from '../../src-main/alerts/testing/simulation'
import type { Night } from './scenario'

/** What reached the phone. */
export interface Heard {
  messages: number
  reminders: number
  said: Said[]
  /** When each of the agent's calls for help was first told. */
  agentToldAt: Record<string, number | undefined>
}

const CALL = { tool: 'bash', summary: 'make flash' }

/** The agent's side of the night: steady work, broken by the loop, the approval and the refusals. */
function agentEvents({ agent: { stuck, waiting }, refusals, lengthMs }: Night) {
  const wait = (from: number, to: number) => [
    { at: from, type: 'wait-start', wait: `${from}`, kind: 'approval', ...CALL },
    { at: to, type: 'wait-end', wait: `${from}` },
  ]
  const verdict = (at: number, kind: string, active: boolean) => ({
    at,
    type: 'verdict',
    verdict: kind,
    active,
    ...CALL,
  })
  const work = Array.from({ length: lengthMs / MINUTE }, (_, minute) => minute * MINUTE)
    .filter((at) => !within(waiting, at))
    .map((at) => ({ at, type: 'usage', input: 0, cacheRead: 0, cacheWrite: 0, output: 50 }))
  return [
    { at: 0, type: 'session', cwd: '/work/robot', subagent: false },
    { at: 0, type: 'turn-start', turn: 1 },
    ...work,
    verdict(stuck.from - 4 * SECOND, 'struggling', true),
    verdict(stuck.from, 'stuck', true),
    verdict(stuck.to, 'struggling', false),
    verdict(stuck.to, 'stuck', false),
    ...wait(waiting.from, waiting.to),
    ...refusals.flatMap((at) => wait(at, at + 1)),
  ]
}

/** The shipped engine, under default settings, with the person in bed and never acknowledging. */
export function replayBelfry(night: Night): Heard {
  const sim = new Simulation()
  const start = sim.now
  sim.desktop = { leftAt: start - 10 * MINUTE }
  sim.channels = [channel('phone')]
  sim.answer = () => ({ ok: true, gapMs: 5 * SECOND })
  const events = agentEvents(night).map(({ at, ...event }) => ({
    at,
    act: () => sim.events({ ...event, session: 'night' } as never),
  }))
  play(sim, night, events)

  const messages = sim.delivered.filter(({ to }) => to === 'phone')
  const toldAt = (kind: string) => {
    const first = messages.find(({ notices }) => notices.some(({ alert }) => alert.kind === kind))
    return first && first.at - start
  }
  return {
    messages: messages.length,
    reminders: messages.filter(({ notices }) => notices.every(({ event }) => event === 'reminder')).length,
    said: saidTo(sim, 'phone', start, night),
    agentToldAt: { stuck: toldAt('stuck'), waiting: toldAt('waiting') },
  }
}

/** Counts the failures that were never told, and those told later than the promise allows. */
export function judge(night: Night, { said, agentToldAt }: Heard) {
  const lateness = [
    ...breachesOf(runsOf(night), said, night.sleeps, night.lengthMs).map(({ lateMs }) => lateMs),
    ...Object.entries(night.agent).map(([kind, { from }]) => (agentToldAt[kind] ?? Infinity) - from - 10 * SECOND),
  ]
  return {
    missed: lateness.filter((ms) => ms === Infinity).length,
    late: lateness.filter((ms) => ms > 0 && ms < Infinity).length,
  }
}
