import type { ChangedFile, Commit, Todo } from '../wire/progress-events'

export const MAX_SEEN_AT_ONCE = 500

/**
 * How a turn ended. `unfinished`: DSH ended it at a limit. `stopped`: a person did. `waiting`: to be woken when its
 * checks are ok. `stuck`: it said nothing of trouble, but was still repeating a call.
 */
export type SessionEnding = 'finished' | 'asked' | 'waiting' | 'gaveUp' | 'stuck' | 'unfinished' | 'failed' | 'stopped'

export interface EndingFacts {
  at: number
  /** The call that was refused, when it gave up after that. */
  refused: string | null
  /** The check whose interlock refused it. */
  check: string | null
  /** Why it failed. */
  error: string | null
  /** Of the list that it kept during that turn. */
  todosLeft: number
  /** It was repeating a call when the turn ended. */
  stuck?: boolean
  /** The checks whose recovery will wake it. */
  awaits?: string[]
}

/** The history has one for each turn of a session that a person started. */
export type EndingMoment = EndingFacts & { type: 'ending'; session: string; ending: SessionEnding }

export interface TodoProgress {
  done: number
  total: number
  /** The one that it is working on, and since when. */
  current: string | null
  since: number
}

/** In tokens, as of the latest model request or compaction. */
export interface ContextUse {
  used: number
  /** Null when DSH does not know the model's limit. */
  window: number | null
  compactions: number
}

export interface Changes {
  /** `tools`: for some of the work only the files that its tools wrote are known. */
  source: 'git' | 'tools'
  /** DSH exited before its last calls were looked at. */
  partial: boolean
  /** These count the files that are not listed too. */
  totals: { files: number; added: number; removed: number }
  files: ChangedFile[]
  /** Oldest first. */
  commits: Commit[]
}

/** What is too long for a list of sessions. A session's changes include its subagents'. */
export interface SessionWork {
  todos: Todo[]
  changes: Changes | null
}

/** The part of a session's view that says how its work is going. */
export interface SessionProgress {
  todos: TodoProgress | null
  /** Its own: each subagent has another. */
  context: ContextUse | null
  /** Masked, and at most 2,000 characters. It leaves this computer only for a channel with `includeReplies`. */
  lastMessage: string | null
  /** Its turn is over, and the person has not seen that yet. */
  yourTurn: boolean
  /** Of its latest turn. Null during one. */
  ending: SessionEnding | null
  endingFacts: EndingFacts | null
  changes: (Changes['totals'] & { commits: number }) | null
}
