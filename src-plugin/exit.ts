import type { Dispose } from '#shared/signal'
import { contained } from './contain'

const EXIT_ON_INTERRUPT = 130
/** DSH gives itself 5 s to exit. */
const INTERRUPT_COUNTS_MS = 10_000

/**
 * Calls back as the process exits, and says whether Ctrl+C did it. The exit code alone cannot: in `dsh | tee` the same
 * Ctrl+C breaks the pipe, and DSH exits with 1.
 */
export function onExit(listener: (interrupted: boolean) => void): Dispose {
  let interruptedAt = -Infinity
  const noteInterrupt = contained('noting Ctrl+C', () => {
    interruptedAt = performance.now()
    // Any listener takes away Node's own way of ending, so if DSH has stopped listening, that is handed back.
    if (process.listenerCount('SIGINT') === 0) process.kill(process.pid, 'SIGINT')
  })
  const noteExit = contained('the exit', (code: number) =>
    listener(code === EXIT_ON_INTERRUPT || performance.now() - interruptedAt < INTERRUPT_COUNTS_MS),
  )

  // It is gone again before DSH's own listener runs, so DSH finds things as they would be without the plugin.
  if (process.listenerCount('SIGINT') > 0) process.prependOnceListener('SIGINT', noteInterrupt)
  process.on('exit', noteExit)
  return () => void process.off('SIGINT', noteInterrupt).off('exit', noteExit)
}
