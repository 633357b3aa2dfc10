import { readFileSync } from 'node:fs'
import { processTree } from '../../e2e/support/process'

// Linux reports process times in hundredths of a second on every architecture that Node runs on.
const MS_PER_TICK = 10

export interface Usage {
  /** User and system time so far. */
  cpuMs: number
  /** Memory with each shared page divided among its users, so it can be summed over processes. */
  pssMb: number
  rssMb: number
  processes: number
}

/** Empty if the process has just ended. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch {
    return ''
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

/** Its own time and that of the children it has waited for. */
export function cpuOf(pid: number): { ownMs: number; childrenMs: number } {
  const stat = readProc(`${pid}/stat`)
  const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').map(Number)
  return { ownMs: sum(ticks.slice(12, 14)) * MS_PER_TICK, childrenMs: sum(ticks.slice(14, 16)) * MS_PER_TICK }
}

/** What a process and all its descendants use. Linux only. CPU time moves in steps of 10 ms for each process. */
export function usageOf(pid: number): Usage {
  if (!readProc(`${pid}/stat`)) throw new Error(`Process ${pid} is not in /proc: it has ended, or this is not Linux`)
  const pids = processTree(pid)
  const maps = pids.map((id) => readProc(`${id}/smaps_rollup`))
  const megabytes = (field: RegExp) => sum(maps.map((text) => Number(field.exec(text)?.[1] ?? 0))) / 1024
  return {
    cpuMs: sum(pids.flatMap((id) => Object.values(cpuOf(id)))),
    pssMb: megabytes(/^Pss:\s+(\d+)/m),
    rssMb: megabytes(/^Rss:\s+(\d+)/m),
    processes: pids.length,
  }
}

/** Runs `work`, and gives the usage at its end with the CPU time that was spent during it. */
export async function usageDuring(pid: number, work: () => Promise<unknown>) {
  const [before, startedAt] = [usageOf(pid), performance.now()]
  await work()
  const [after, wallMs] = [usageOf(pid), performance.now() - startedAt]
  const spentMs = after.cpuMs - before.cpuMs
  return { ...after, cpuMs: spentMs, wallMs, cpuPercent: (100 * spentMs) / wallMs }
}
