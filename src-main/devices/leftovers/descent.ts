import type { Shell } from '#shared/wire/device-events'
import type { ProcessRow, ProcessTable } from './process-table'

/** A process of a call, with the time in which its number is known to have been its own. */
export interface Root extends Shell {
  session?: string
}

export interface Descent {
  /** The processes that are provably of the call. */
  own: ProcessRow[]
  /** Some may be, and nothing proves it. */
  isInDoubt: boolean
}

const startedUnder = ({ started: [earliest, latest] }: ProcessRow, { from, until }: Root) =>
  latest >= from && earliest <= until

/**
 * What is left of a process and of all that it started. A number alone proves nothing, since it is given out again. One that
 * started while the number was the call's does, and so does each of its descendants and the rest of its group.
 */
export async function descentOf(
  root: Root,
  all: ProcessRow[],
  { hasGroups, isMarked }: ProcessTable,
): Promise<Descent> {
  const rows = all.filter(({ pid }) => pid !== process.pid)
  const kin = rows.filter(({ pid, origin }) => pid === root.pid || origin === root.pid)
  const own = new Set(kin.filter((row) => startedUnder(row, root)))
  // A group whose leader runs, and is not the call's shell, is another's.
  const isAnothers = kin.some((row) => row.pid === root.pid && !own.has(row))
  if (hasGroups && isAnothers) own.clear()
  for (const row of hasGroups && own.size === 0 ? kin : []) {
    if (!isAnothers && root.session !== undefined && (await isMarked?.(row.pid, root.session))) own.add(row)
  }
  for (const member of own) {
    for (const row of rows) {
      // Windows keeps the number of a parent that has ended, which a later process may have.
      const isChild = row.parent === member.pid && (hasGroups || row.started[0] >= member.started[0])
      const isFellow = hasGroups && (row.origin === root.pid || row.origin === member.pid)
      if (isChild || isFellow) own.add(row)
    }
  }
  return { own: [...own], isInDoubt: hasGroups && !isAnothers && kin.length > 0 && own.size === 0 }
}
