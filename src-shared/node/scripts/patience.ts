const TICK_MS = 100

/**
 * Calls `giveUp` once this process has waited that long and been able to hear. A stretch in which it could not run, because
 * the computer was busy or asleep, counts as one tick. Returns the way to stop waiting.
 */
export function beginWait(ms: number, giveUp: () => void): () => void {
  let left = Math.ceil(ms / TICK_MS)
  const timer = setInterval(() => {
    if (--left > 0) return
    clearInterval(timer)
    giveUp()
  }, TICK_MS)
  return () => clearInterval(timer)
}
