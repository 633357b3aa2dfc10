import type { CheckAlertPolicy } from '#shared/api/checks'
import { MINUTE } from '#shared/time'
import type { CheckFacts, Fault, Steady, Streak, Symptom, Trouble } from '../fault'
import type { HoldAsk } from './budget-holds'

const MAX_TROUBLES = 50
const MAX_RELATED = 8
const RELATED_WINDOW = 10 * MINUTE

/** One way in which a check has been failing. */
export interface Aspect extends Streak {
  symptom: Symptom
  reasons: string[]
  /** When its latest spells became long enough to count. */
  spells: Steady[]
}

/** A check with something against it, now or lately. The others cost nothing. */
export interface CheckRecord {
  check: CheckFacts
  policy: CheckAlertPolicy
  intervalMs: number
  needs: string[]
  overall: Streak
  aspects: Record<string, Aspect>
  /** What is wrong with it apart from its runs. */
  condition?: 'stale' | 'trust'
  unstable: boolean
}

export interface Call {
  tool: string
  summary: string
}

/** What faults are found from, beside the present: the runs and events that have gone before. */
export interface Memory {
  checks: Record<string, CheckRecord>
  /** Checks that have stopped being watched since the last decision. */
  withdrawn: Record<string, true>
  /** The sensors that each check has ever read. */
  sensors: Record<string, string[]>
  /** When each host with a failing check last answered another. */
  answeredAt: Record<string, Steady | null>
  /** Faults that an event began, until another ends them. */
  reported: Record<string, Fault>
  occurrences: number
  /** For each session in a turn: its latest call, and whether each of those before it was lost. */
  turns: Record<string, { call?: Call; losses: boolean[] }>
  /** For each folder: when the model last answered there, and whether a turn has broken off since. */
  folders: Record<string, { workedAt: Steady | null; broken: boolean }>
  /** The spent budgets that a person has let an agent go on past. */
  pausedFor: string[]
  holdAsks?: Record<string, HoldAsk>
  troubles: Trouble[]
  startedAt: number
  /** When the app last started or woke, and until when the network may still be on its way back. */
  wokeAt: Steady
  graceUntil: Steady
  agentRanAt: Steady | null
  /** After a start, when what was saved is compared with what exists now. */
  reviewAt: Steady | null
}

export const emptyMemory = (): Memory => ({
  checks: {},
  withdrawn: {},
  sensors: {},
  answeredAt: {},
  reported: {},
  occurrences: 0,
  turns: {},
  folders: {},
  pausedFor: [],
  troubles: [],
  startedAt: 0,
  wokeAt: 0,
  graceUntil: 0,
  agentRanAt: null,
  reviewAt: null,
})

/** A person's text as a key. The prefix keeps it from being `__proto__`, or a number that would change the order. */
export const slot = (name: string): string => `:${name}`

/** The entry, made if need be in place of the oldest. */
export function entryIn<T>(table: Record<string, T>, key: string, most: number, make: () => T): T {
  if (!(key in table)) for (const old of Object.keys(table).slice(0, 1 - most)) delete table[old]
  return (table[key] ??= make())
}

export function noteTrouble(memory: Memory, now: number, key: string, what: Trouble['what']): void {
  const known = memory.troubles.find((trouble) => trouble.key === key && now - trouble.lastAt < RELATED_WINDOW)
  if (known) Object.assign(known, { what, lastAt: now })
  else memory.troubles = [...memory.troubles.slice(1 - MAX_TROUBLES), { key, at: now, lastAt: now, what }]
}

export const troublesBefore = ({ troubles }: Memory, now: number, fault: Fault): Trouble[] =>
  troubles
    .filter(({ key, lastAt }) => key !== fault.key && now - lastAt < RELATED_WINDOW)
    .slice(-MAX_RELATED)
    .map((trouble) => ({ ...trouble }))
