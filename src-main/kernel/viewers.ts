/** A frozen page or a silent tunnel never ends its look, so each one lapses. */
const LOOK_LASTS_MS = 15_000

export interface Viewers {
  /** Counts as someone looking, until it lapses or the signal aborts. */
  look(signal: AbortSignal): Promise<void>
  isWatched(): boolean
  unwatchedSince(): number
}

export function createViewers(): Viewers {
  let looks = 0
  let lastEnd = Date.now()
  return {
    look: (signal) =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve()
        function end() {
          clearTimeout(lapse)
          signal.removeEventListener('abort', end)
          looks--
          lastEnd = Date.now()
          resolve()
        }
        const lapse = setTimeout(end, LOOK_LASTS_MS).unref()
        signal.addEventListener('abort', end)
        looks++
      }),
    isWatched: () => looks > 0,
    unwatchedSince: () => lastEnd,
  }
}
