import { caughtInFileWork } from '../../contain'

export interface Observed<T> {
  value: T
  /** When the reading began, in epoch milliseconds. */
  at: number
}

export interface Lane<T> {
  readonly latest: Observed<T> | undefined
  /** How long the quicker of the last two readings took, so that one cold start or busy moment does not count. */
  readonly tookMs: number
  /** Resolves after a reading that began no earlier than this call. Never rejects. */
  refresh(): Promise<void>
}

/** One kind of reading, never two in flight. Requests made during one share the next. */
export function createLane<T>(read: () => Promise<T>, now: () => number): Lane<T> {
  let running: Promise<void> | undefined
  let queued: Promise<void> | undefined
  let lastTookMs = 0
  const lane = { latest: undefined as Observed<T> | undefined, tookMs: 0, refresh }

  async function run() {
    const at = now()
    const began = performance.now()
    try {
      lane.latest = { value: await read(), at }
    } catch (error) {
      // The last reading stays, and shows its age.
      caughtInFileWork('the probe')(error)
    }
    const tookMs = performance.now() - began
    lane.tookMs = Math.min(tookMs, lastTookMs)
    lastTookMs = tookMs
  }

  function refresh(): Promise<void> {
    if (!running) return (running = run().finally(() => (running = undefined)))
    return (queued ??= running.then(() => {
      queued = undefined
      return refresh()
    }))
  }

  return lane
}
