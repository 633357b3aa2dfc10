/** The stretches of a session's life that a report adds up: its waits and its turns. */
import type { PauseCause } from '#shared/budgets'
import type { Progress } from './progress'
import type { SessionRecord } from './records'

export type WaitKind = 'person' | 'device' | 'pause'

/** When each kind of wait that is going on began. */
export type OpenWaits = Partial<Record<WaitKind, number>>

export type Spell = { at: number; session: string; since: number } & (
  | { type: 'waited'; on: WaitKind; by?: PauseCause }
  /** How things stood when a turn ended, which the next one overwrites in the record. */
  | ({ type: 'turn' } & Pick<Progress, 'ended' | 'lastMessage' | 'todos'> & { lost: boolean })
)

const KINDS = ['person', 'device', 'pause'] as const

/** A record that is older than `openWaits` has only the times of the waits themselves. */
export function openWaitsOf(record: SessionRecord, at: number): OpenWaits {
  const { waits, checkWaits, wakeDue, paused, pausePending, openWaits } = record
  const since = {
    person: waits[0]?.since,
    device: (checkWaits?.[0] ?? wakeDue)?.since,
    pause: paused && !pausePending ? at : undefined,
  }
  return Object.fromEntries(
    KINDS.flatMap((kind) => (since[kind] === undefined ? [] : [[kind, openWaits?.[kind] ?? since[kind]]])),
  )
}

/**
 * Call after each event, with the start of the turn and the cause of a pause as they were before it. However a wait
 * ends, it is seen here. A pause that goes on for another cause is a new one.
 */
export function endSpells(
  record: SessionRecord,
  turnBefore: number | null,
  pausedBy: PauseCause | undefined,
  at: number,
  ended: Spell[],
): void {
  const { id: session, openWaits: before } = record
  if (before || record.waits.length > 0 || record.checkWaits?.length || record.wakeDue || record.paused) {
    const open = openWaitsOf(record, at)
    record.openWaits = Object.keys(open).length > 0 ? open : undefined
    for (const on of KINDS) {
      const since = before?.[on]
      const by = on === 'pause' ? pausedBy : undefined
      const hasNewCause = on === 'pause' && by !== record.pausedBy
      if (since === undefined || (open[on] !== undefined && !hasNewCause)) continue
      ended.push({ type: 'waited', at, session, on, since, by })
      if (open[on] !== undefined) open[on] = at
    }
  }
  if (turnBefore === null || record.turnStartedAt !== null || record.subagent) return
  const { ended: ending, lastMessage, todos } = record.progress ?? {}
  const lost = record.closed === 'lost'
  ended.push({ type: 'turn', at, session, since: turnBefore, lost, ended: ending, todos, lastMessage })
}
