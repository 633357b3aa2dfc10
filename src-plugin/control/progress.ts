import { mix } from './fingerprint'

/** One finished call, as the `stuck` verdict sees it. */
export interface Attempt {
  /** The fingerprint of the call together with its result. */
  pair: number
  failed: boolean
  /** The call exists to wait: a job poll, or a command that sleeps. */
  waits: boolean
  /** If it changed a file, the fingerprint of the call alone. */
  edit?: number
  at: number
}

export interface Progress {
  stuck: boolean
  /** The latest pairs, oldest first. */
  pairs: readonly number[]
  /** One bit for each of the latest calls, newest lowest: set when it brought nothing new. */
  repeats: number
  /** Polls that brought nothing new, since the last call that did. */
  idlePolls: number
  /** Counts the edits that had not been made before. */
  revision: number
  /** The latest of those. */
  edits: readonly number[]
  last?: Attempt
}

const REMEMBERED_PAIRS = 40
/** Going round in circles: most recent calls had been made before, with the same result. */
const CIRCLING = { repeats: 7, among: 10 }
/** Hitting a wall: one call keeps failing in the same way, whatever is done in between. */
const WALL = { failures: 5, among: 20 }
/** An hour of polling every 30 s. */
const MAX_IDLE_POLLS = 120
/** Asking the same thing again only after such a pause is polling, whatever the tool. */
const POLL_PAUSE_MS = 15_000
/** Waiting for a device to come back fails until it is back, and gets a tenth of the patience. */
const FAILED_POLL = { pauseMs: 5000, weight: 10 }
const NEW_RESULTS_TO_RECOVER = 4

export const FRESH_PROGRESS: Progress = { stuck: false, pairs: [], repeats: 0, idlePolls: 0, revision: 0, edits: [] }

const lowBits = (bits: number, count: number): number => bits & ((1 << count) - 1)

function countBits(bits: number): number {
  let count = 0
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++
  return count
}

function isPoll({ failed, waits, pair, at }: Attempt, last: Attempt | undefined): boolean {
  if (!last) return false
  if (failed) return waits && at - last.at >= FAILED_POLL.pauseMs
  return waits || last.waits || (last.pair === pair && at - last.at >= POLL_PAUSE_MS)
}

/** The state after one more call. Only a call and result that were seen together before count against the agent. */
export function advance(state: Progress, attempt: Attempt): Progress {
  const { edit } = attempt
  const isNewEdit = edit !== undefined && !state.edits.includes(edit)
  const edits = isNewEdit ? [...state.edits.slice(1 - REMEMBERED_PAIRS), edit] : state.edits
  const revision = state.revision + Number(isNewEdit)
  // A build or a test that still passes after a new edit is news. One that still fails is not.
  const pair = attempt.failed ? attempt.pair : mix(attempt.pair, revision)
  const repeated = state.pairs.includes(pair)
  if (repeated && isPoll(attempt, state.last)) {
    const idlePolls = state.idlePolls + (attempt.failed ? FAILED_POLL.weight : 1)
    return { ...state, stuck: state.stuck || idlePolls >= MAX_IDLE_POLLS, idlePolls, last: attempt }
  }

  const pairs = state.pairs.slice(1 - REMEMBERED_PAIRS)
  pairs.push(pair)
  const repeats = lowBits((state.repeats << 1) | Number(repeated), CIRCLING.among)
  // Waiting ends with the first news.
  const recovered =
    state.stuck && !repeated && (state.idlePolls >= MAX_IDLE_POLLS || lowBits(repeats, NEW_RESULTS_TO_RECOVER) === 0)
  if (recovered) return { ...FRESH_PROGRESS, pairs: [pair], revision, edits, last: attempt }

  const circling = repeated && countBits(repeats) >= CIRCLING.repeats
  const atWall =
    repeated && attempt.failed && pairs.slice(-WALL.among).filter((earlier) => earlier === pair).length >= WALL.failures
  return {
    stuck: state.stuck || circling || atWall,
    pairs,
    repeats,
    idlePolls: repeated ? state.idlePolls : 0,
    revision,
    edits,
    last: attempt,
  }
}
