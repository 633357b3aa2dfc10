import { setMaxListeners } from 'node:events'
import { Trouble } from '../../net/trouble'
import { failure, type Reading, type Run } from '../kind'

/** Time left to say what was being waited for, before the scheduler reports a bare timeout. */
const DEADLINE_MARGIN_MS = 100

/** Gives `read` a signal that aborts just before the run's own, and turns a `Trouble` into a fault. */
export async function readInTime(run: Run, read: (signal: AbortSignal) => Promise<Reading>): Promise<Reading> {
  const early = new AbortController()
  setMaxListeners(0, early.signal)
  const abort = () => early.abort()
  const timer = setTimeout(abort, run.timeoutMs - DEADLINE_MARGIN_MS)
  run.signal.addEventListener('abort', abort)
  try {
    return await read(early.signal)
  } catch (error) {
    if (error instanceof Trouble) return failure(error.fault, error.describe(run.language))
    throw error
  } finally {
    clearTimeout(timer)
    run.signal.removeEventListener('abort', abort)
  }
}
