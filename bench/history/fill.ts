import { setImmediate as turn } from 'node:timers/promises'
import { pricesSchema } from '#shared/config/prices'
import type { PluginEvent } from '#shared/wire/events'
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time'
import { CheckBuffer } from '../../src-main/history/check-buffer'
import { Keeper } from '../../src-main/history/keeper'
import type { Task } from '../../src-main/history/protocol'
import type { Change } from '../../src-main/model/change'
import { LiveState } from '../../src-main/model/live-state'
import { priceList } from '../../src-main/model/pricing'
import { alertOf, turnEnd } from './report'
import { createTraffic } from './traffic'

export const LIMITS = { keepDays: 30, maxMegabytes: 1024 }
const CONTROL = { gear: 'fast', health: 90, stuck: false, struggling: false }

/** The worker's own code on a simulated clock, with each message copied as it is between threads. */
export function openKeeper(file: string, awakeSince: number) {
  const keeper = new Keeper(file, (reply) => {
    if ('error' in reply) throw new Error(reply.error)
  })
  return (task: Task, now: number, ...changes: Change[]) =>
    keeper.take(
      structuredClone({
        task,
        id: 0,
        clock: { now, awakeSince },
        changes: changes.map((change) => JSON.stringify(change)),
      }),
    )
}

export interface Load {
  calls: number
  sessions: number
  /** How many checks run at each interval. */
  checks: [count: number, intervalMs: number][]
}

/** Thirty days up to now, less the half hour that keeps them from ageing out. Every other session is a subagent, and session `long` lasts throughout. */
export async function fillHistory(file: string, load: Load): Promise<void> {
  const hours = 30 * 24
  const now = Date.now()
  const start = now - 30 * DAY + HOUR / 2
  const take = openKeeper(file, start)
  const traffic = createTraffic()
  const buffer = new CheckBuffer()
  const intervals = load.checks.flatMap(([count, intervalMs]) => Array<number>(count).fill(intervalMs))
  const state = new LiveState(priceList(pricesSchema.parse({})))
  const instance = state.instance({ id: 'past', pid: 1, startedAt: start, pluginVersion: '0' })
  let [call, current] = [0, -1]

  for (let hour = 0; hour < hours; hour++) {
    const [from, to] = [hour, hour + 1].map((count) => Math.floor(start + (count * (now - start)) / hours)) as [
      number,
      number,
    ]
    const events: PluginEvent[] = hour ? [] : [traffic.session('long', from)]
    for (; call < (load.calls * (hour + 1)) / hours; call++) {
      const at = Math.floor(start + (call * (now - start)) / load.calls)
      const number = Math.floor((call * load.sessions) / load.calls)
      if (number !== current) {
        if (current >= 0) events.push(...turnEnd(current, at), { type: 'session-end', at, session: `s${current}` })
        events.push(traffic.session(`s${(current = number)}`, at, number % 2 ? `s${number - 1}` : undefined))
        events.push({ type: 'turn-start', at, session: `s${number}`, turn: 1 })
      }
      const session = call % 10 ? `s${number}` : 'long'
      events.push(traffic.call(session, at))
      if (call % 2 === 0) events.push(traffic.usage(session, at))
      if (call % 5 === 0) events.push(traffic.control(session, at, CONTROL))
      if (call % 200 === 0) events.push({ type: 'gear', at, session, from: 'fast', to: 'deep' })
      if (call % 200 === 1) events.push({ type: 'notice', at, session, text: 'bash has failed four times in a row' })
    }
    instance.through += events.length
    take({ op: 'write' }, now, state.apply(instance, events, now))

    for (let count = 0; count < Math.ceil(load.sessions / 2500); count++)
      take({ op: 'write', write: { kind: 'alert', alert: alertOf(hour, from + count * MINUTE) } }, now)

    intervals.forEach((intervalMs, number) => {
      for (let at = from; at < to; at += intervalMs) buffer.add(traffic.check(number, at, intervalMs), at)
    })
    take({ op: 'tick', checks: buffer.take(), limits: LIMITS }, now)
    await turn()
  }
  take({ op: 'close' }, Date.now(), state.end(instance, Date.now(), Date.now()).fold)
}

/** CPU microseconds to record one result, in both threads, with 1,000 checks every 5 s. */
export async function costOfRecording(file: string): Promise<number> {
  const start = Date.now() - HOUR
  const take = openKeeper(file, start)
  const traffic = createTraffic()
  const buffer = new CheckBuffer()
  const rounds = 120
  let spent = 0
  for (let round = 0; round < rounds; round++) {
    const now = start + round * 5 * SECOND
    const results = Array.from({ length: 1000 }, (_, number) => traffic.check(number, now, 5 * SECOND))
    const before = process.cpuUsage()
    for (const result of results) buffer.add(result, now)
    if (round % 2) take({ op: 'tick', checks: buffer.take(), limits: LIMITS }, now)
    await turn()
    const { user, system } = process.cpuUsage(before)
    spent += user + system
  }
  take({ op: 'close' }, Date.now())
  return spent / rounds / 1000
}
