import type { SessionView } from '#shared/api/activity'
import { createSignal } from '#shared/signal'
import type { EventBatch, InstanceInfo, PluginEvent } from '#shared/wire/events'
import type { CoreContext } from '../kernel/context'
import type { Storage } from '../history/storage'
import type { LiveState } from '../model/live-state'
import { mendTimes } from '../model/mend-times'
import { closingEvents, sessionIdOf, takeNewEvents } from '../model/records'
import type { InstanceRecord } from '../model/records'

/** Takes the plugins' events: shows them at once, and hands them to the history in the same order. */
export class Intake {
  readonly events = createSignal<PluginEvent[]>()
  readonly lost = createSignal<{ session: SessionView; at: number }>()
  /** The last event handed over since the instance asked where to go on from. */
  private readonly handedOver = new WeakMap<InstanceRecord, number>()
  private turn: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly context: CoreContext,
    private readonly storage: Storage,
    private readonly state: LiveState,
  ) {}

  /** A step returns its commit in an object, so that the next step does not wait for it. */
  private async inTurn<T>(step: () => Promise<{ done: Promise<T> }>): Promise<T> {
    const started = this.turn.then(step)
    this.turn = started.catch(() => {})
    return (await started).done
  }

  /** Reads back what is stored of an instance or of sessions that are not in memory. */
  private async recall(instance: string, events: PluginEvent[]): Promise<InstanceRecord | undefined> {
    const { sessions, instances } = this.state
    const missing = new Set<string>()
    for (const event of events) {
      const id = sessionIdOf(event)
      if (id !== undefined && !sessions.get(id)) missing.add(id)
    }
    if (instances.has(instance) && !missing.size) return undefined
    const stored = await this.storage.ask('recall', { instance, sessions: [...missing] }).catch(() => undefined)
    sessions.restore(stored?.sessions ?? [])
    return stored?.instance
  }

  storedThrough(id: string): Promise<number> {
    return this.inTurn(async () => {
      const instance = this.state.instances.get(id)
      if (instance) this.handedOver.set(instance, 0)
      // With no answer the plugin sends all it has, and what was stored is skipped later.
      const stored = this.storage.ask('storedThrough', id).catch(() => 0)
      return { done: stored }
    })
  }

  ingest(info: InstanceInfo, batch: EventBatch): Promise<number> {
    return this.inTurn(async () => {
      const instance = this.state.instance(info, await this.recall(info.id, batch.events))
      const now = this.context.clock.now()
      const sleeps = this.context.clock.sleeps()
      const events = batch.events.map((event) => mendTimes(event, now, sleeps))
      const after = Math.min(this.handedOver.get(instance) ?? 0, batch.first - 1)
      const done = this.storage.write({ kind: 'batch', info, first: batch.first, after, events })
      done.catch(() => {})
      this.handedOver.set(instance, Math.max(this.handedOver.get(instance) ?? 0, batch.first + events.length - 1))

      const fresh = takeNewEvents(instance, batch.first, events)
      this.state.apply(instance, fresh, now)
      this.announce(fresh)
      return { done }
    })
  }

  instanceGone(id: string, endedAt: number, { store } = { store: true }): Promise<void> {
    return this.inTurn(async () => {
      const { state } = this
      const at = Math.floor(Math.min(endedAt, Date.now()))
      const known = (await this.recall(id, [])) ?? state.instances.get(id)
      // The history keeps this write and tries it again when it fails.
      const done = store
        ? this.storage.write({ kind: 'gone', instance: id, at }).then(ignore, ignore)
        : Promise.resolve()
      if (!known) return { done }
      const instance = state.instance(known.info, known)
      const events = closingEvents(instance, state.sessions.records(), at)
      state.apply(instance, events, Date.now())
      instance.gone = true
      state.loads.forget(id)
      for (const event of events)
        if (event.type === 'session-lost')
          this.lost.emit({ session: state.view(state.sessions.get(event.session)!), at })
      this.announce(events.filter((event) => event.type !== 'session-lost'))
      return { done }
    })
  }

  reset(): Promise<number> {
    return this.inTurn(async () => {
      const at = Date.now()
      this.state.reset(at)
      const done = this.storage.write({ kind: 'reset', at }).then(ignore, ignore)
      this.announce([])
      return { done: done.then(() => at) }
    })
  }

  private announce(events: PluginEvent[]) {
    if (events.length) this.events.emit(events)
    this.state.sessions.trim()
    this.context.changed('activity')
    if (events.some(({ type }) => type !== 'process')) this.context.changed('history')
  }
}

function ignore() {}
