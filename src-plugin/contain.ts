import { isSystemError } from '#shared/errors'
import { reportCaught } from '#shared/signal'

/** A fault here must never become a fault of DSH, nor pass unseen. Each `where` completes "Error in …". */

/** For a promise's `catch`. One unhandled rejection shuts DSH down. */
export const caughtIn =
  (where: string) =>
  (error: unknown): undefined =>
    void reportCaught(where, error)

/** The same for work on files, which may be gone or unreadable through no fault of the plugin's. */
export const caughtInFileWork =
  (where: string) =>
  (error: unknown): undefined =>
    isSystemError(error) ? undefined : caughtIn(where)(error)

/** Runs `work`. If it throws, that is counted, and the answer is undefined. */
export function attempt<T>(where: string, work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    return caughtIn(where)(error)
  }
}

/** A listener or timer callback that cannot throw. */
export const contained =
  <Args extends unknown[]>(where: string, listener: (...args: Args) => void) =>
  (...args: Args): void => {
    try {
      listener(...args)
    } catch (error) {
      reportCaught(where, error)
    }
  }

/** For work that is expected to fail at times, such as parsing someone else's file. Nothing is counted. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

export const ignore = (): void => {}

/** Waits for all of `works` for at most `ms`, whether they resolve, reject or hang. */
export async function atMost(ms: number, where: string, ...works: unknown[]): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  const settled = works.map((work) => Promise.resolve(work).catch(caughtIn(where)))
  await Promise.race([Promise.all(settled), new Promise((resolve) => (timer = setTimeout(resolve, ms)))])
  clearTimeout(timer)
}
