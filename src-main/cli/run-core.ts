import { once } from 'node:events'
import { startCore } from '../app/start-core'
import type { Core, CoreOptions } from '../app/start-core'

/** Runs the core with no desktop, until a signal or `belfry quit`. */
export async function runCore(
  options: Omit<CoreOptions, 'quit' | 'desktop'>,
  whileRunning: (core: Core, ended: Promise<unknown>) => Promise<unknown>,
): Promise<void> {
  const ending = new AbortController()
  const quit = () => ending.abort()
  const ended = once(ending.signal, 'abort')
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, quit)

  const core = await startCore({ ...options, quit })
  try {
    await whileRunning(core, ended)
  } finally {
    await core.close()
  }
}
