import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import type { CoreContext } from '../kernel/context'
import { apply, plan } from './engine'
import type { Input } from './engine'
import type { Attempt } from '../channels/courier'
import type { Send } from './engine/delivery'
import { HOUR } from './engine/state'
import type { Alert } from './engine/state'
import type { Effects, World } from './engine/step'
import type { AlertStore } from './store'

/** How long a quit waits for messages on their way, which would otherwise be sent again. */
const CLOSING_MS = 1500

export interface Outlets {
  send(send: Send): Promise<Attempt>
  pause(session: string): Promise<void>
  record(alert: Alert): void
}

export interface Runner {
  /** The time, once the engine has heard of the last sleep. */
  now(): number
  feed(input: Input): void
  /** Carries out the effects of a step that was taken elsewhere. */
  settle(effects: Effects): void
  /** Does what is due now. */
  run(): void
  queued(audience: string): number
  close(): Promise<void>
}

/** Gives the engine its clock and carries out what it decides. It holds one timer, for the next due moment. */
export function createRunner(context: CoreContext, store: AlertStore, world: World, outlets: Outlets): Runner {
  const inFlight = new Map<string, Promise<void>>()
  const unrecorded = new Set<Alert>()
  let queued = new Map<string, number>()
  let timer: NodeJS.Timeout | undefined
  let soon = false
  let closed = false
  let lastSleep = context.clock.sleeps().at(-1)

  function schedule(ms: number) {
    if (closed || soon) return
    clearTimeout(timer)
    soon = ms === 0
    // Timers do not follow the wall clock, which quiet hours and snoozes go by.
    if (ms !== Infinity) timer = setTimeout(run, Math.min(ms, HOUR)).unref()
  }

  function carryOut({ touched, reworded, pauses }: Effects) {
    for (const alert of touched) unrecorded.add(alert)
    if (touched.size || pauses.length) store.saveSoon()
    if (touched.size || reworded) context.changed('alerts')
    for (const { session, group } of pauses) {
      outlets.pause(session).then(
        () => feed({ type: 'paused', group, outcome: { state: 'confirmed' } }),
        (error) => feed({ type: 'paused', group, outcome: { state: 'failed', error: messageOf(error) } }),
      )
    }
  }

  function settle(effects: Effects) {
    carryOut(effects)
    if (effects.replan) schedule(0)
  }

  function now() {
    const sleep = context.clock.sleeps().at(-1)
    if (sleep && sleep !== lastSleep) {
      lastSleep = sleep
      feed({ type: 'wake', ...sleep })
    }
    return context.clock.now()
  }

  function feed(input: Input) {
    settle(apply(store.state, world, input, now()))
  }

  function record() {
    for (const alert of unrecorded) outlets.record(alert)
    if (unrecorded.size) context.changed('app')
    unrecorded.clear()
  }

  async function deliver(send: Send) {
    const attempt = await outlets.send(send)
    inFlight.delete(send.audience)
    feed({ type: 'attempt', send, attempt })
    store.saveSoon()
    // Saved before anything else can happen, so that a crash does not repeat it. A backlog is saved in batches.
    if (attempt.ok && (queued.get(send.audience) ?? 0) <= 1) store.flush()
    context.changed('alerts')
  }

  function run() {
    if (closed) return
    const at = now()
    soon = false
    const next = plan(store.state, world, at, new Set(inFlight.keys()))
    queued = next.queued
    carryOut(next.effects)
    record()
    for (const send of next.sends) inFlight.set(send.audience, deliver(send))
    schedule(next.waitMs)
  }

  return {
    now,
    feed,
    settle,
    run,
    queued: (audience) => queued.get(audience) ?? 0,
    async close() {
      closed = true
      clearTimeout(timer)
      await Promise.race([Promise.all(inFlight.values()), delay(CLOSING_MS, undefined, { ref: false })])
      record()
      store.saveSoon()
      store.flush()
    },
  }
}
