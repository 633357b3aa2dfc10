import { setTimeout as delay } from 'node:timers/promises'
import { Trouble, unreachable, untilAborted } from './trouble'

/** Long enough to hear a refusal from nearby. A slower answer counts from the next call. */
const BRIEF_WAIT_MS = 50
const LONGEST_TRY_MS = 15_000

/** Finds out whether a server to which a connection is kept still takes new ones. */
export interface Admission {
  /** A connection was just made. */
  noteAdmitted(): void
  /** Tries one if that is due. Undefined unless the latest try failed. Never rejects. */
  whyNot(signal: AbortSignal): Promise<Trouble | undefined>
  close(): void
}

/** `tryOnce` makes a connection, which it ends when `life` is aborted. */
export function createAdmission(
  target: string,
  everyMs: number,
  tryOnce: (life: AbortController) => Promise<unknown>,
): Admission {
  let admittedAt = performance.now()
  let refusal: Trouble | undefined
  let trying: { life: AbortController; done: Promise<void> } | undefined

  function noteAdmitted() {
    admittedAt = performance.now()
    refusal = undefined
  }

  function start() {
    const life = new AbortController()
    const giveUp = () => life.abort(new Trouble('timeout', (say) => say.noAnswer(target)))
    const timer = setTimeout(giveUp, LONGEST_TRY_MS).unref()
    const done = untilAborted(tryOnce(life), life.signal)
      .then(noteAdmitted, (error: Error) => {
        refusal = error instanceof Trouble ? error : unreachable(target, error)
      })
      .finally(() => {
        clearTimeout(timer)
        life.abort()
        trying = undefined
      })
    return { life, done }
  }

  return {
    noteAdmitted,
    async whyNot(signal) {
      if (!refusal && performance.now() - admittedAt < everyMs) return undefined
      const { done } = (trying ??= start())
      // A refusal is told only after waiting for a new try, so that one lost packet fails no run.
      await untilAborted(refusal ? done : Promise.race([done, delay(BRIEF_WAIT_MS)]), signal).catch(() => {})
      return refusal
    },
    close: () => trying?.life.abort(),
  }
}
