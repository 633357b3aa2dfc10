import { setTimeout as delay } from 'node:timers/promises'
import { callGuarded } from '#shared/signal'
import type { Dispose } from '#shared/signal'
import { SECOND } from '#shared/time'
import type { Clock } from '../../kernel/clock'
import { entryOf } from '../../model/bounded-names'
import type { DeliveryError } from '../adapters/errors'
import type { Carrier } from './carrier'
import type { Heard, Listener } from './types'

const BACK_OFF = { first: SECOND / 2, most: 30 * SECOND }
/** A wrong login that is tried more often gets ntfy to refuse this computer's alerts too. */
const REFUSED_BACK_OFF = { first: 15 * SECOND, most: 120 * SECOND }
/** A connection that lasted this long was sound, so the next is tried at once. */
const SOUND_AFTER_MS = 20 * SECOND
const MAX_REMEMBERED = 1000

export interface Subscriber {
  carrier: Carrier
  /** Of those on one connection, the highest bid gets it. */
  bid(heard: Heard): number
  heard(heard: Heard): unknown
  ready(caution?: string): void
  failed(error: DeliveryError): void
}

/** One connection, made again whenever it fails, for as long as it has a subscriber. */
class Line {
  readonly subscribers: Subscriber[] = []
  private attempt = new AbortController()
  private opened?: { caution?: string }

  private readonly listener: Listener = {
    ready: (caution) => {
      this.opened = { caution }
      for (const { ready } of this.subscribers.slice()) callGuarded('listening', ready, caution)
    },
    heard: (heard) => {
      // A service sends again what it thinks was lost.
      if (this.seen.has(heard.id)) return
      if (this.seen.add(heard.id).size > MAX_REMEMBERED) this.seen.delete(this.seen.values().next().value!)
      const [winner] = this.subscribers.toSorted((a, b) => b.bid(heard) - a.bid(heard))
      if (winner) callGuarded('handling a press', winner.heard, heard)
    },
  }

  constructor(private readonly seen: Set<string>) {}

  add(subscriber: Subscriber): void {
    if (this.subscribers.push(subscriber) === 1) callGuarded('listening', () => this.keepOpen(), undefined)
    else if (this.opened) subscriber.ready(this.opened.caution)
    else this.restart()
  }

  remove(subscriber: Subscriber): void {
    const index = this.subscribers.indexOf(subscriber)
    if (index >= 0) this.subscribers.splice(index, 1)
    // The first one's settings are those in use.
    if (index === 0) this.restart()
  }

  restart(): void {
    this.attempt.abort()
  }

  private async keepOpen() {
    let failures = 0
    for (let first; (first = this.subscribers[0]);) {
      const { signal } = (this.attempt = new AbortController())
      const startedAt = performance.now()
      const error: DeliveryError = await first.carrier.listen(this.listener, signal).catch((thrown) => thrown)
      if (signal.aborted || (this.opened && performance.now() - startedAt > SOUND_AFTER_MS)) failures = 0
      this.opened = undefined
      if (signal.aborted) continue
      for (const { failed } of this.subscribers.slice()) callGuarded('listening', failed, error)
      const { first: least, most } = error.permanent ? REFUSED_BACK_OFF : BACK_OFF
      const waitMs = Math.max(error.retryAfterMs ?? 0, Math.min(least * 2 ** failures++, most))
      await delay(waitMs, undefined, { signal, ref: false }).catch(() => {})
    }
  }
}

export type Switchboard = ReturnType<typeof createSwitchboard>

/** A bot serves one listener at a time, so its channels and a pairing share a connection. */
export function createSwitchboard(clock: Pick<Clock, 'onWake'>) {
  const lines = new Map<string, Line>()
  // It outlasts a connection, because the next is sent what that one had no time to confirm, such as a pairing's code.
  const seen = new Map<string, Set<string>>()
  // After a sleep a connection looks open, and is not.
  const close = clock.onWake(() => lines.forEach((line) => line.restart()))
  return {
    subscribe(subscriber: Subscriber): Dispose {
      const { inbox } = subscriber.carrier
      const line = lines.get(inbox) ?? new Line(entryOf(seen, inbox, () => new Set()))
      lines.set(inbox, line)
      line.add(subscriber)
      return () => {
        line.remove(subscriber)
        if (line.subscribers.length === 0 && lines.get(inbox) === line) lines.delete(inbox)
      }
    },
    close,
  }
}
