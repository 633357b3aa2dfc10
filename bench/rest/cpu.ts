import { readdirSync, readFileSync } from 'node:fs'
import { processTree } from '../../e2e/support/process'

/** Nanoseconds on a core so far, for each thread of a process and its descendants. */
function threadTimes(pid: number): Map<string, number> {
  const files = processTree(pid).flatMap((id) =>
    readdirSync(`/proc/${id}/task`).map((thread) => `/proc/${id}/task/${thread}/schedstat`),
  )
  return new Map(files.map((file) => [file, Number.parseInt(readFileSync(file, 'utf8'))]))
}

/**
 * Returns what tells the share of a core taken since, in percent. A process's own count moves in steps of 10 ms, which
 * is too coarse at rest. This one misses only a thread that has ended meanwhile.
 */
export function watchCpu(pid: number): () => number {
  const [before, startedAt] = [threadTimes(pid), performance.now()]
  return () => {
    const spentNs = [...threadTimes(pid)].reduce((sum, [thread, ns]) => sum + ns - (before.get(thread) ?? 0), 0)
    return (100 * spentNs) / 1e6 / (performance.now() - startedAt)
  }
}
