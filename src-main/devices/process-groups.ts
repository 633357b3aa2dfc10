import { readdir, readFile } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'

const LOOK_MS = 50
const PATIENCE_MS = 1000

/** Whether the group exists, and may be signalled. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0 = 0): boolean {
  try {
    return group > 1 && process.kill(-group, signal)
  } catch {
    return false
  }
}

const readOf = (pid: string, file: string) => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '')

/** A number may be another group's by now, or be a container's. What DSH starts names its session, until it is a zombie. */
async function runsFor(session: string, group: number): Promise<boolean> {
  const pids = signalGroup(group) ? await readdir('/proc').catch(() => []) : []
  for (const pid of pids.filter((name) => /^\d+$/.test(name)).reverse()) {
    const stat = await readOf(pid, 'stat')
    const [, , itsGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (Number(itsGroup) !== group) continue
    if ((await readOf(pid, 'environ')).split('\0').includes(`DSH_SESSION_ID=${session}`)) return true
  }
  return false
}

/** Ends what is left of a session's command, on Linux. Resolves once nothing is, to whether anything was. */
export async function endGroup(session: string, group: number): Promise<boolean> {
  if (!(await runsFor(session, group))) return false
  const since = performance.now()
  signalGroup(group, 'SIGTERM')
  while (await delay(LOOK_MS).then(() => runsFor(session, group))) {
    if (performance.now() - since >= PATIENCE_MS) signalGroup(group, 'SIGKILL')
  }
  return true
}
