import { setTimeout as delay } from 'node:timers/promises'
import { descentOf } from './descent'
import type { Root } from './descent'
import type { ProcessRow, ProcessTable } from './process-table'

/** Between two looks. One that cannot be killed, as under `sudo`, is waited for at the slower pace. */
const LOOK_MS = { first: 50, later: 1000 }
/** From the request to end, to the kill. */
const PATIENCE_MS = 1000
/** A process that is just starting or ending shows no mark, so a doubt counts only once it has lasted. */
const LOOKS_IN_DOUBT = 3

export interface Swept {
  ended: number[]
  /** It is not known that nothing is left. */
  unseen: boolean
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // Already gone, or another user's.
  }
}

/** Ends what is left of some calls. Resolves once a look finds nothing, or to undefined once that is no longer wanted. */
export async function sweep(calls: Root[], table: ProcessTable, isWanted: () => boolean): Promise<Swept | undefined> {
  const ended = new Map<number, Root>()
  let since: number | undefined
  let doubts = 0
  for (;;) {
    const rows = await table.list()
    if (!isWanted()) return undefined
    if (!rows) return { ended: [], unseen: true }
    const own = new Set<ProcessRow>()
    let unseen = false
    for (const root of [...calls, ...ended.values()]) {
      const descent = await descentOf(root, rows, table)
      for (const row of descent.own) own.add(row)
      unseen ||= descent.isInDoubt
    }
    doubts = unseen ? doubts + 1 : 0
    if (own.size === 0 && (!unseen || doubts >= LOOKS_IN_DOUBT)) return { ended: [...ended.keys()], unseen }

    if (own.size > 0) since ??= performance.now()
    const waitedMs = since === undefined ? 0 : performance.now() - since
    for (const { pid, started } of own) {
      if (waitedMs >= PATIENCE_MS || !ended.has(pid)) signal(pid, waitedMs >= PATIENCE_MS ? 'SIGKILL' : 'SIGTERM')
      // What it started at the last moment is found through it at the next look.
      ended.set(pid, { pid, from: started[0], until: Date.now() })
    }
    await delay(waitedMs < 2 * PATIENCE_MS ? LOOK_MS.first : LOOK_MS.later, undefined, { ref: false })
  }
}
