import type { SessionView } from '#shared/api/activity'
import { createSignal } from '#shared/signal'
import type { EventBatch, InstanceInfo, PluginEvent } from '#shared/wire/events'
import type { Storage } from '../history/storage'
import type { CoreContext } from '../kernel/context'
import { Pacer } from '../kernel/pacer'
import type { LiveState } from '../model/live-state'
import { mendTimes } from '../model/mend-times'
import { sessionIdOf } from '../model/records'
import type { InstanceRecord } from '../model/records'
import { dropped } from '../model/spool'
import type { Spool, SpooledBatch } from '../model/spool'
import { Ration } from './ration'

/** How much may wait in memory while the history cannot be written. Old spools get only half, to leave room for news. */
export const MAX_WAITING_CHARS = 32_000_000
/** A spool is read this far ahead of its commit. */
const READ_AHEAD_CHARS = 1_000_000

/** New events with their source, or the end of that source with the sessions that were in a turn. */
export interface InstanceNews {
  instance: string
  unproven: boolean
  events: PluginEvent[]
  gone?: { at: number; lost: string[] }
}

/**
 * The one path for events. It takes them in turn, skips those at or before their instance's mark, folds the rest into
 * the live state, and hands what the fold produced to the history. Its methods resolve once that is committed. When
 * they reject, what was folded waits in memory and nothing is lost: call again, with the same or later events.
 */
export class Journal {
  readonly events = createSignal<PluginEvent[]>()
  readonly instanceNews = createSignal<InstanceNews>()
  readonly lost = createSignal<{ session: SessionView; at: number }>()
  /** The instances whose latest batch could not be taken, with its number. */
  private readonly refused = new Map<string, number>()
  private readonly ration: Ration
  private readonly pacer = new Pacer('the journal')
  private queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly context: CoreContext,
    private readonly storage: Storage,
    private readonly state: LiveState,
  ) {
    this.ration = new Ration(state)
  }

  get isBehind(): boolean {
    return this.refused.size > 0
  }

  /** Takes a batch that was just sent, and resolves with the mark to acknowledge. */
  take(info: InstanceInfo, batch: EventBatch, spool?: Spool): Promise<number> {
    return this.commit(async () => {
      const instance = await this.instance(info)
      const hasGap = () => batch.first > instance.through + 1
      try {
        // The plugin keeps only its newest batches in memory.
        if (spool && hasGap()) await this.foldSpool(instance, spool, { before: batch.first })
        // Until the plugin starts again from its oldest batch, a refused one is still to come, and is no loss.
        if (hasGap() && batch.first > (this.refused.get(info.id) ?? Infinity)) throw new Error('Earlier events wait')
        await this.fold(instance, batch, spool, MAX_WAITING_CHARS)
      } catch (error) {
        this.setRefused(info, batch.first)
        throw error
      }
      this.setRefused(info, undefined)
      return instance.through
    })
  }

  /** Takes what the spool of an instance that is not connected holds. With `endedAt`, that is all, and it is gone. */
  drain(info: InstanceInfo, spool: Spool, { endedAt, old }: { endedAt?: number; old: boolean }): Promise<void> {
    return this.commit(async () => {
      const instance = await this.instance(info)
      await this.foldSpool(instance, spool, { final: endedAt !== undefined, old }).catch(async (error: unknown) => {
        // The person must hear at once of a DSH that died at work, even if its last events have to wait.
        if (endedAt !== undefined && !old) await this.close(instance, endedAt)
        throw error
      })
      if (endedAt !== undefined) await this.close(instance, endedAt)
    })
  }

  /** Resolves with its time, even if it has to wait to be stored. */
  async reset(): Promise<number> {
    let resetAt = 0
    await this.commit(async () => {
      this.storage.add(this.state.reset((resetAt = this.context.clock.now())))
      this.announce([])
    }).catch(() => {})
    return resetAt
  }

  /** Resolves even if it has to wait to be stored. */
  markSeen(ids: string[]): Promise<void> {
    return this.commit(async () => {
      const absent = ids.filter((id) => !this.state.sessions.get(id))
      if (absent.length) await this.recall({ ids: absent })
      const change = this.state.markSeen(ids)
      if (!change) return
      this.storage.add(change)
      this.announce([])
    }).catch(ignore)
  }

  /** The next step does not wait for this one's commit. */
  private async commit<T>(step: () => Promise<T>): Promise<T> {
    const turn = this.queue.then(step)
    this.queue = turn.catch(ignore)
    const result = await turn
    await this.storage.save()
    return result
  }

  private async instance(info: InstanceInfo): Promise<InstanceRecord> {
    const held = this.state.instances.has(info.id)
    return this.state.instance(info, held ? undefined : await this.storage.ask('instance', info.id).catch(ignore))
  }

  /** Reads back sessions that are not in memory. If the history cannot answer, it says why, and they start afresh. */
  private async recall(wanted: { ids: string[] } | { openIn: string }) {
    this.state.sessions.restore((await this.storage.ask('recall', wanted).catch(ignore)) ?? [])
  }

  private async foldSpool(instance: InstanceRecord, spool: Spool, { before = Infinity, final = false, old = false }) {
    const most = old ? MAX_WAITING_CHARS / 2 : MAX_WAITING_CHARS
    for await (const batch of spool.read(instance.through, final)) {
      if (batch.first >= before) return
      await this.fold(instance, batch, spool, this.storage.trouble ? most : READ_AHEAD_CHARS)
    }
  }

  private async fold(instance: InstanceRecord, batch: SpooledBatch, spool: Spool | undefined, mostWaiting: number) {
    const { state, storage, context } = this
    const last = batch.first + batch.events.length - 1
    if (last <= instance.through) return
    await this.pacer.turn()
    if (storage.waitingChars > mostWaiting) await storage.save()
    const missing = batch.first - 1 - instance.through
    const unseen = batch.events.slice(Math.max(0, -missing))
    instance.unproven = spool && !spool.exists()
    const admitted = instance.unproven ? this.ration.admit(instance, unseen, performance.now()) : unseen
    const ids = new Set<string>()
    for (const id of admitted.map(sessionIdOf)) if (id !== undefined && !state.sessions.get(id)) ids.add(id)
    if (ids.size) await this.recall({ ids: [...ids] })

    const [now, sleeps] = [context.clock.now(), context.clock.sleeps()]
    const events = admitted.map((event) =>
      this.mayReport(instance, event) ? mendTimes(event, now, sleeps) : dropped(1, now),
    )
    if (admitted.length < unseen.length) {
      events.push(dropped(unseen.length - admitted.length, now))
      storage.noteOverQuota()
    }
    // With no mark, as in a new history, nothing shows that the missing events were ever due here.
    if (missing > 0 && (instance.through > 0 || batch.afterTorn)) events.unshift(dropped(missing, now))
    Object.assign(instance, { through: last, gone: false })
    storage.add(state.apply(instance, events, now))
    this.instanceNews.emit({ instance: instance.info.id, unproven: instance.unproven === true, events })

    const drops = events.reduce((sum, event) => sum + (event.type === 'dropped' ? event.count : 0), 0)
    if (drops) this.log(instance.info, `dropped ${drops} events that were invalid, torn, missing or past a limit`)
    this.announce(events)
  }

  /** Only a real plugin may take over a session that another instance runs, or give it a subagent. */
  private mayReport({ info, unproven }: InstanceRecord, event: PluginEvent): boolean {
    const isOthers = (id: string | undefined) => id !== undefined && (this.state.instanceOf(id) ?? info.id) !== info.id
    const intrudes =
      isOthers(sessionIdOf(event)) || (event.type === 'session' && event.subagent && isOthers(event.parent))
    return !intrudes || !unproven
  }

  private async close(instance: InstanceRecord, endedAt: number) {
    const { state, context } = this
    this.setRefused(instance.info, undefined)
    if (instance.gone) return
    await this.recall({ openIn: instance.info.id })
    const now = context.clock.now()
    const at = Math.floor(Math.min(endedAt, now))
    const { events, fold } = state.end(instance, at, now)
    this.storage.add(fold)
    const lost = events.filter((event) => event.type === 'session-lost')
    const gone = { at, lost: lost.map(({ session }) => session) }
    this.instanceNews.emit({ instance: instance.info.id, unproven: instance.unproven === true, events: [], gone })
    this.log(instance.info, `is gone, with ${lost.length} turns and ${fold.calls.length} calls unfinished`)
    for (const { session } of lost) this.lost.emit({ session: state.view(state.sessions.get(session)!), at })
    this.announce(events.filter((event) => event.type !== 'session-lost'))
  }

  private setRefused(info: InstanceInfo, first: number | undefined) {
    const was = this.refused.has(info.id)
    if (first === undefined) this.refused.delete(info.id)
    else this.refused.set(info.id, first)
    if (was === this.refused.has(info.id)) return
    this.log(info, was ? 'is no longer held up' : `is held up: its events from ${first} on cannot be taken yet`)
    this.context.changed('app')
  }

  private log({ pid }: InstanceInfo, text: string) {
    this.context.log.write('plugin', `The plugin in process ${pid} ${text}`)
  }

  private announce(events: PluginEvent[]) {
    if (events.length) this.events.emit(events)
    this.state.sessions.trim()
    this.context.changed('activity')
    if (events.some(({ type }) => type !== 'process')) this.context.changed('history')
  }
}

const ignore = () => undefined
