import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { isRecord } from '#shared/records'
import { contained } from '../contain'
import type { HostCall } from '../host'

const SPAWNS = 'child_process'
const FOLLOWING = 'looking for the process of a call'

/**
 * DSH gives each command a process group, and tells nobody which. This finds it, until the returned function is called. A
 * persistent shell starts no process for a call, so it has none.
 */
export function findProcessGroup({ arguments: args }: HostCall, found: (group: number) => void): () => void {
  const command = isRecord(args) ? args.command : undefined
  if (typeof command !== 'string' || process.platform !== 'linux') return () => {}

  const onSpawn = contained(FOLLOWING, ({ pid, spawnargs }: ChildProcess) => {
    if (pid !== undefined && spawnargs.includes(command)) found(pid)
  })
  function onChild(message: unknown) {
    const { process: child } = message as { process: ChildProcess }
    child.once('spawn', () => onSpawn(child))
  }
  subscribe(SPAWNS, onChild)
  return () => void unsubscribe(SPAWNS, onChild)
}
