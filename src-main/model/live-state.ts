import type { RunningCall, SessionView, Spending } from '#shared/api/activity'
import type { InstanceInfo } from '#shared/wire/events'
import { entryOf } from './bounded-names'
import { FoldBuilder } from './change'
import type { Change, Fold } from './change'
import { delegateAmong } from './delegate'
import { Ledger, usageOf } from './ledger'
import type { PriceList, Usage } from './pricing'
import { noteRefusals } from './progress'
import {
  applyToInstance,
  applyToSession,
  closingEvents,
  countsAfterReset,
  newInstance,
  sessionIdOf,
  viewOf,
} from './records'
import type { ActivityEvent, InstanceRecord, OpenCall, SessionRecord } from './records'
import { SessionTable } from './session-table'
import type { HeldSession, StoredSession } from './session-table'
import { endSpells } from './spells'
import { emptyTally, mergeTally } from './tally'
import type { PackedTally } from './tally'
import { changeTotals, workAfter } from './work'

const MAX_INSTANCES = 200
/** How long a DSH process's sample of its own load counts for. */
export const LOAD_HOLD_MS = 20_000

/** What the history gives back at start-up. */
export interface Restored {
  resetAt: number | null
  sinceReset: PackedTally
  usageSinceReset: Usage[]
  recentUsage: Usage[]
  instances: InstanceRecord[]
  sessions: StoredSession[]
  /** Those that sessions have worked in, oldest first. */
  folders: string[]
}

/** The present, in memory. It needs no storage, and goes on when nothing can be stored. */
export class LiveState {
  readonly sessions = new SessionTable()
  readonly instances = new Map<string, InstanceRecord>()
  readonly sinceStart = emptyTally()
  sinceReset = emptyTally()
  resetAt: number | null = null
  usageSinceReset = new Ledger()
  private recentUsage = new Ledger()
  private midnight = 0
  private shown?: {
    prices: PriceList
    views: Map<HeldSession, SessionView>
    inFlight: Map<string | null, RunningCall[]>
    busySubagents?: Map<string, SessionRecord[]>
  }

  constructor(public prices: PriceList) {}

  restore(stored: Restored): void {
    this.resetAt = stored.resetAt
    mergeTally(this.sinceReset, ...stored.sinceReset)
    this.usageSinceReset = new Ledger(stored.usageSinceReset)
    this.recentUsage = new Ledger(stored.recentUsage)
    this.sessions.restore(stored.sessions)
    for (const instance of stored.instances) this.instances.set(instance.info.id, instance)
  }

  /** Holds the instance as the most recently heard, and lets the least recent go. */
  instance(info: InstanceInfo, stored?: InstanceRecord): InstanceRecord {
    const record = this.instances.get(info.id) ?? stored ?? newInstance(info)
    this.instances.delete(info.id)
    this.instances.set(info.id, record)
    if (this.instances.size > MAX_INSTANCES) {
      const others = [...this.instances.values()].slice(0, -1)
      const spare = others.find(({ gone }) => gone) ?? others.find(({ unproven }) => unproven) ?? others[0]!
      this.instances.delete(spare.info.id)
    }
    return record
  }

  /** The fold. What it returns shares the records, so it must be copied before the next one. */
  apply(instance: InstanceRecord, events: ActivityEvent[], now: number): Fold {
    const built = new FoldBuilder()
    this.shown = undefined
    for (const event of events) {
      const id = sessionIdOf(event)
      const held = id === undefined ? undefined : this.sessions.ensure(id, instance.info.id, event.at)
      const session = held?.record
      const share = { session: id, counted: countsAfterReset(event.at, this.resetAt, now) }
      applyToInstance(instance, event)
      if (session) {
        const { turnStartedAt, pausedBy } = session
        applyToSession(session, instance.info.id, event)
        endSpells(session, turnStartedAt, pausedBy, event.at, built.spells)
        built.sessions.add(session)
        this.applyToFamily(held, event, built)
      }
      // Charts show the load of all processes together.
      built.add(event.type === 'process' ? { ...event, ...this.load(event.at) } : event, share)
      if (event.type !== 'usage') continue
      const usage = usageOf(event, session!.model)
      built.usage.push({ ...share, usage })
      for (const { ledger } of this.sessions.lineage(event.session)) ledger.add(usage)
      this.recentUsage.add(usage, event.at)
      if (share.counted) this.usageSinceReset.add(usage)
    }
    const fold = built.finish(instance)
    for (const { counted, tally } of fold.tallies) {
      mergeTally(this.sinceStart, ...tally)
      if (counted) mergeTally(this.sinceReset, ...tally)
    }
    return fold
  }

  private applyToFamily(held: HeldSession, event: ActivityEvent, built: FoldBuilder) {
    const { record } = held
    held.work = workAfter(held.work, event)
    if (event.type === 'turn-end' && !record.subagent) built.addEnding(record, event.at)
    if (event.type === 'wake-due' && record.progress?.ended?.awaits) built.addEnding(record, record.progress.ended.at)
    if (event.type !== 'call' && event.type !== 'rule-hit') return
    for (const member of record.subagent ? this.sessions.lineage(record.id) : [held]) {
      if (event.type === 'call') member.outcomes[event.outcome]++
      if (member !== held) noteRefusals((member.record.progress ??= {}), event)
    }
  }

  /** The person has seen how these sessions' latest turns ended. Undefined if that is no news. */
  markSeen(ids: string[]): Change | undefined {
    const seen = ids.flatMap((id) => {
      const progress = this.sessions.get(id)?.record.progress
      if (!progress?.ended || progress.seen === progress.ended.at) return []
      return { id, at: (progress.seen = progress.ended.at) }
    })
    this.shown = undefined
    return seen.length > 0 ? { seen } : undefined
  }

  /** Its process has ended: calls in flight are cancelled, and running sessions are lost. */
  end(instance: InstanceRecord, at: number, now: number): { events: ActivityEvent[]; fold: Fold } {
    const events = closingEvents(instance, this.sessions.records(), at)
    instance.gone = true
    return { events, fold: this.apply(instance, events, now) }
  }

  reset(resetAt: number): Change {
    this.resetAt = resetAt
    this.sinceReset = emptyTally()
    this.usageSinceReset = new Ledger()
    return { resetAt }
  }

  /** The instance that runs the session, until either ends. */
  instanceOf(session: string): string | undefined {
    const record = this.sessions.get(session)?.record
    return record && !record.closed ? record.instance : undefined
  }

  /** Whether its plugin has not shown that it is outside the sandbox. One that was let go cannot show it. */
  isUnproven({ instance }: SessionRecord): boolean {
    const held = this.instances.get(instance)
    return !held || held.unproven === true
  }

  today(now: number): Spending {
    const midnight = new Date(now).setHours(0, 0, 0, 0)
    // Yesterday stays, in case the clock or the time zone is put back.
    if (midnight !== this.midnight) this.recentUsage.forgetBefore(Math.min(midnight, this.midnight) - 86_400_000)
    this.midnight = midnight
    return this.recentUsage.spending(this.prices, midnight)
  }

  perHour(now: number): Spending {
    return this.recentUsage.perHour(this.prices, now)
  }

  running(): InstanceRecord[] {
    return [...this.instances.values()].filter(({ gone }) => !gone)
  }

  /** Of all the processes that reported around that time. */
  load(at: number) {
    const samples = this.running().flatMap(({ load }) => (load && Math.abs(at - load.at) <= LOAD_HOLD_MS ? load : []))
    const sum = (field: 'cpuPercent' | 'rssBytes' | 'heapBytes') => samples.reduce((all, one) => all + one[field], 0)
    return {
      cpuPercent: sum('cpuPercent'),
      rssBytes: sum('rssBytes'),
      heapBytes: sum('heapBytes'),
      processes: samples.length,
    }
  }

  openCalls(): OpenCall[] {
    return this.running().flatMap(({ calls }) => [...calls.values()])
  }

  /** Listeners ask for a session once for each of its events, so a view is kept until something changes. */
  view(session: HeldSession): SessionView {
    if (this.shown?.prices !== this.prices) {
      this.shown = { prices: this.prices, views: new Map(), inFlight: new Map() }
      for (const { session, ...call } of this.openCalls()) entryOf(this.shown.inFlight, session, () => []).push(call)
    }
    const { views, inFlight } = this.shown
    const busy = (this.shown.busySubagents ??= this.sessions.busySubagents())
    const callsOf = (id: string) => inFlight.get(id) ?? []
    const { record, ledger, outcomes, work } = session
    return entryOf(views, session, () =>
      viewOf(record, ledger.spending(this.prices), {
        inFlight: callsOf(record.id),
        delegate: delegateAmong(busy.get(record.id) ?? [], callsOf),
        outcomes: { ...outcomes },
        changes: changeTotals(work),
      }),
    )
  }
}
