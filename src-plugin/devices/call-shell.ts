import { AsyncLocalStorage } from 'node:async_hooks'
import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { isRecord } from '#shared/records'
import type { Shell } from '#shared/wire/device-events'
import { contained } from '../contain'
import type { HostCall } from '../host'

const SPAWNS = 'child_process'
const FOLLOWING = 'looking for the process of a call'

export const commandOf = ({ arguments: args }: HostCall): string | undefined =>
  isRecord(args) && typeof args.command === 'string' ? args.command : undefined

/**
 * DSH starts a shell for each command, and tells nobody which. This runs the call, and finds the process that is started
 * on its behalf with its command, before which PowerShell has a preamble. A persistent shell starts none.
 * `found` is called as that starts, and as it ends.
 */
export async function findShell<T>(
  call: HostCall,
  run: () => Promise<T>,
  found: (shell: () => Shell) => void,
): Promise<T> {
  const command = commandOf(call)
  if (!command) return run()
  // Another session may be starting the same command at the same moment.
  const context = new AsyncLocalStorage<true>()

  const onSpawn = contained(FOLLOWING, (child: ChildProcess, from: number) => {
    const { pid, spawnargs } = child
    if (pid === undefined || !spawnargs.some((word) => word.endsWith(command))) return
    // The system keeps the number for it until its end has been collected.
    const onExit = (until: number) => found(() => ({ pid, from, until, hasEnded: true }))
    child.prependOnceListener(
      'exit',
      contained(FOLLOWING, () => onExit(Date.now())),
    )
    stopLooking()
    found(() => ({ pid, from, until: Date.now() }))
  })
  function onChild(message: unknown) {
    const [{ process: child }, from] = [message as { process: ChildProcess }, Date.now()]
    if (context.getStore()) child.once('spawn', () => onSpawn(child, from))
  }
  /** Before Node 24, following a context slows each promise. */
  function stopLooking() {
    unsubscribe(SPAWNS, onChild)
    context.disable()
  }

  subscribe(SPAWNS, onChild)
  try {
    return await context.run(true, run)
  } finally {
    stopLooking()
  }
}
