import { noOutcomes } from '#shared/outcome'
import type { OutcomeCounts } from '#shared/outcome'
import { entryOf } from './bounded-names'
import { Ledger } from './ledger'
import type { Usage } from './pricing'
import { newSession, statusOf } from './records'
import type { SessionRecord } from './records'
import { lineage } from './tree'
import type { Work } from './work'

const MAX_HELD = 1000
const MAX_LISTED = 200
const MAX_LISTED_CLOSED = 20
const RECENT_MS = 86_400_000

export interface StoredSession {
  record: SessionRecord
  /** Usage and outcomes are with those of its subagents. */
  usage: Usage[]
  outcomes: OutcomeCounts
  work: Work
}

export interface HeldSession extends Omit<StoredSession, 'usage'> {
  ledger: Ledger
}

const isBusy = ({ record }: HeldSession) => !record.closed && statusOf(record) !== 'idle'
const latestFirst = (a: HeldSession, b: HeldSession) => b.record.lastActiveAt - a.record.lastActiveAt

/** The sessions held in memory. One that was let go is read back from the history when it is next heard of. */
export class SessionTable {
  private readonly held = new Map<string, HeldSession>()

  get(id: string): HeldSession | undefined {
    return this.held.get(id)
  }

  ensure(id: string, instance: string, at: number): HeldSession {
    return entryOf(this.held, id, () => ({
      record: newSession(id, instance, at),
      ledger: new Ledger(),
      outcomes: noOutcomes(),
      work: {},
    }))
  }

  restore(sessions: StoredSession[]): void {
    for (const { usage, ...stored } of sessions)
      entryOf(this.held, stored.record.id, () => ({ ...stored, ledger: new Ledger(usage) }))
  }

  records(): SessionRecord[] {
    return Array.from(this.held.values(), ({ record }) => record)
  }

  /** The session, then each one that it is a subagent of. */
  lineage(id: string | null): HeldSession[] {
    const find = (wanted: string) => this.held.get(wanted)?.record
    const record = id === null ? undefined : find(id)
    return record ? lineage(record, find).map((member) => this.held.get(member.id)!) : []
  }

  /** The subagents that are in a turn, by the id of each session above them. */
  busySubagents(): Map<string, SessionRecord[]> {
    const owners = new Map<string, SessionRecord[]>()
    for (const { record } of this.held.values()) {
      if (!record.subagent || record.turnStartedAt === null) continue
      for (const owner of this.lineage(record.id).slice(1)) entryOf(owners, owner.record.id, () => []).push(record)
    }
    return owners
  }

  /** Busy ones, then idle ones while there is room, and the last few that ended within a day. */
  listed(now: number): HeldSession[] {
    const all = [...this.held.values()].sort(latestFirst)
    const open = all.filter(({ record }) => !record.closed).sort((a, b) => Number(isBusy(b)) - Number(isBusy(a)))
    const closed = all.filter(({ record }) => record.closed && record.lastActiveAt > now - RECENT_MS)
    return [...open.slice(0, MAX_LISTED), ...closed.slice(0, MAX_LISTED_CLOSED)].sort(latestFirst)
  }

  /** Lets a quarter go at a time, so that sorting is rare. Busy ones go last. */
  trim(): void {
    if (this.held.size <= MAX_HELD) return
    const kept = [...this.held.values()].sort((a, b) => Number(isBusy(b)) - Number(isBusy(a)) || latestFirst(a, b))
    for (const { record } of kept.slice(MAX_HELD * 0.75)) this.held.delete(record.id)
  }
}
