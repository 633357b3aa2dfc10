import type { EndingFacts } from '#shared/api/progress'
import { REPORT_LIMITS } from '#shared/api/report'
import type { ReportSession, ReportState, Span } from '#shared/api/report'
import { changesOf } from '#shared/changed-files'
import { isDone } from '#shared/progress-text'
import { changesWithin } from '../../model/dated-work'
import type { Progress } from '../../model/progress'
import type { SessionRecord } from '../../model/records'
import type { Spell, WaitKind } from '../../model/spells'
import { parseStored } from '../store/database'
import type { Database } from '../store/database'
import { loadWork } from '../store/work'
import type { Wait } from './report-waits'

type Turn = Extract<Spell, { type: 'turn' }>

const WAIT_STATES: [WaitKind, ReportState][] = [
  ['person', 'waiting'],
  ['pause', 'paused'],
  ['device', 'waitingForCheck'],
]

/** A session and its subagents. The session's own scope comes first, and `open` has those that have not ended. */
export interface Family {
  scopes: number[]
  record: SessionRecord
  open: SessionRecord[]
  waits: Wait[]
}

function turnBeside(db: Database, scope: number, at: number, side: 'before' | 'after'): Turn | undefined {
  const text = db.value<string>(
    `SELECT event FROM moments INDEXED BY moments_by_scope WHERE scope = ? AND type = 'turn'
     AND ${side === 'before' ? 't <= ? ORDER BY t DESC' : 't > ? ORDER BY t'} LIMIT 1`,
    scope,
    at,
  )
  return text === undefined ? undefined : parseStored<Turn>(text)
}

/** How a session stood at a time. Its record says so unless a turn has ended or begun since. */
export function standingAt(db: Database, { scopes, record, open, waits }: Family, at: number) {
  const next = record.lastActiveAt > at ? turnBeside(db, scopes[0]!, at, 'after') : undefined
  const isPresent = !next && (record.turnStartedAt ?? at) <= at
  const earlier = isPresent ? undefined : turnBeside(db, scopes[0]!, at, 'before')
  const inTurn = (next?.since ?? Infinity) <= at || open.some(({ turnStartedAt }) => (turnStartedAt ?? Infinity) <= at)
  const progress: Progress = (isPresent ? record.progress : earlier) ?? {}
  const isLost = isPresent ? record.closed === 'lost' && record.lastActiveAt <= at : earlier?.lost

  const [held] = WAIT_STATES.flatMap(([kind, state]) =>
    waits
      .filter(([on, , until]) => on === kind && until > at)
      .map(([, since, until, by]) => ({ state, since, until, by })),
  )
  const state: ReportState = held?.state ?? (inTurn ? 'working' : isLost ? 'lost' : 'over')
  const { ended } = progress
  const isToBeWoken = ended?.awaits !== undefined || state === 'waitingForCheck'
  const told = ended && isToBeWoken ? { ...ended, ending: 'waiting' as const } : ended
  const { ending = isLost ? ('failed' as const) : null, ...facts } = (inTurn ? undefined : told) ?? {}
  const endingFacts = 'at' in facts ? (facts as EndingFacts) : null
  const isAmiss = ending !== null && ending !== 'stopped' && !isDone(ending, endingFacts)
  const isUnseen = isPresent && !!endingFacts && progress.seen !== endingFacts.at
  const endedAt = endingFacts?.at ?? (isLost ? (earlier?.at ?? record.lastActiveAt) : earlier?.at)
  return {
    state,
    pausedBy: state === 'paused' ? held!.by : null,
    ending,
    endingFacts,
    endedAt,
    isPresent,
    lastMessage: progress.lastMessage ?? null,
    todos: progress.todos,
    unattended: held ? held.until === Infinity && state !== 'waitingForCheck' : isAmiss && isUnseen,
    since: held?.since ?? endedAt ?? record.startedAt,
  }
}

export function workOf(
  db: Database,
  id: string,
  { todos, isPresent }: ReturnType<typeof standingAt>,
  { from, to }: Span,
): Pick<ReportSession, 'todos' | 'files' | 'commits' | 'changes'> {
  const work = loadWork(db, id)
  const left = isPresent ? (work.todos ?? []).filter(({ status }) => status !== 'done') : []
  const found = work.stretches && changesWithin(changesOf(work.stretches), work.dates, from, to)
  const { files = [], commits = [] } = found ?? {}
  const hasChanges = found && (files.length + commits.length > 0 || found.partial)
  return {
    todos: todos
      ? { done: todos.done, total: todos.total, current: todos.current, left: left.slice(0, REPORT_LIMITS.todos) }
      : null,
    files: files.slice(0, REPORT_LIMITS.files),
    commits: commits.slice(-REPORT_LIMITS.commits),
    changes: hasChanges
      ? { ...found.totals, commits: commits.length, source: found.source, partial: found.partial, wider: found.wider }
      : null,
  }
}
