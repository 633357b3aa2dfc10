import type { CoreContext } from '../../kernel/context'
import type { Device, Trace } from '../device'
import type { Keeper } from '../keeper'
import { descentOf } from './descent'
import type { Root } from './descent'
import { processTableOf } from './process-table'
import { sweep } from './sweep'
import { leftOf } from './traces'

/** Each time that so many more calls have ended, those that left nothing are forgotten. */
const TIDY_EVERY = 50

const rootsOf = (traces: Trace[]): Root[] =>
  traces.flatMap(({ shell, session }) => (shell ? { ...shell, session } : []))

/**
 * A script outlives its call when it was started with `&`, or when DSH dies, and would move the device again after the stop.
 * So while a stop is being tried, what is left of the device's calls is ended, and it is not stopped before that is done.
 */
export function endLeftovers({ log }: CoreContext, keeper: Keeper, table = processTableOf(process.platform)): void {
  const busy = new Set<string>()
  /** How many of each device's calls had something left at the last look. */
  const kept = new Map<string, number>()

  async function end(id: string, calls: Trace[]) {
    const swept = await sweep(rootsOf(calls), table, () => keeper.isStopping(id))
    if (!swept) return
    if (swept.ended.length > 0) log.write('device', `${id}: ended what its calls left: ${swept.ended.join(', ')}`)
    if (swept.unseen) log.write('device', `${id}: cannot tell whether its calls left a process running`)
    keeper.tell({ type: 'swept', calls, unseen: swept.unseen }, [id])
  }

  async function tidy(id: string, calls: Trace[]) {
    const rows = await table.list()
    const over: Trace[] = []
    for (const call of calls) {
      const [root] = rootsOf([call])
      const descent = rows && root && (await descentOf(root, rows, table))
      if (descent?.own.length === 0 && !descent.isInDoubt) over.push(call)
    }
    kept.set(id, calls.length - over.length)
    keeper.tell({ type: 'tidied', calls: over }, [id])
  }

  async function look(id: string, device: Device) {
    const calls = leftOf(device)
    const isStopping = keeper.isStopping(id)
    if (calls.length === 0) kept.delete(id)
    if (busy.has(id) || calls.length < (isStopping ? 1 : (kept.get(id) ?? 0) + TIDY_EVERY)) return
    busy.add(id)
    await (isStopping ? end : tidy)(id, calls).finally(() => busy.delete(id))
    keeper.review()
  }

  keeper.onDecided((devices) => {
    for (const [id, device] of devices) {
      if (device.traces) look(id, device).catch((error) => log.caught('ending what a call left running', error))
    }
  })
}
