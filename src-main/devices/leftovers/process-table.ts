import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { runProcess } from '#shared/node/subprocess'

/** A process that is running. Times are wall times. */
export interface ProcessRow {
  pid: number
  parent: number
  /**
   * The process that it goes back to, even once that has ended: the leader of its session on Linux and of its group on
   * macOS, and its parent on Windows.
   */
  origin: number
  /** It started within these two times. */
  started: [earliest: number, latest: number]
}

export interface ProcessTable {
  /** Undefined if the system does not tell. */
  list(): Promise<ProcessRow[] | undefined>
  /** Whether `origin` is a group, whose number is not given out again while it has a member. */
  hasGroups: boolean
  /** Whether a process carries this session's mark from DSH, where the system shows that. */
  isMarked?(pid: number, session: string): Promise<boolean>
}

/** USER_HZ, which /proc uses whatever the kernel's own tick. */
const MS_PER_TICK = 10
/** The clocks of Linux and Windows tick more coarsely than `Date.now()`. */
const SLACK_MS = 20
const LIMITS = { timeoutMs: 20_000, maxStdoutBytes: 8 * 2 ** 20 }

const readProc = (file: string) => readFile(`/proc/${file}`, 'latin1').catch(() => '')
const unlessEmpty = (rows: ProcessRow[]) => (rows.length > 0 ? rows : undefined)

async function listOnLinux(): Promise<ProcessRow[] | undefined> {
  const before = Date.now()
  const uptimeMs = Number.parseFloat(await readProc('uptime')) * 1000
  const [earliest, latest] = [before - uptimeMs - SLACK_MS, Date.now() - uptimeMs + SLACK_MS]
  const pids = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name))
  const rows: ProcessRow[] = []
  while (pids.length > 0) {
    for (const stat of await Promise.all(pids.splice(0, 32).map((pid) => readProc(`${pid}/stat`)))) {
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      if (stat === '' || fields[0] === 'Z') continue
      const [parent, origin, sinceBoot] = [Number(fields[1]), Number(fields[3]), Number(fields[19]) * MS_PER_TICK]
      rows.push({ pid: Number.parseInt(stat), parent, origin, started: [earliest + sinceBoot, latest + sinceBoot] })
    }
  }
  return unlessEmpty(rows)
}

async function listByPs(): Promise<ProcessRow[] | undefined> {
  const columns = ['pid', 'ppid', 'pgid', 'state', 'lstart'].flatMap((column) => ['-o', `${column}=`])
  const { stdout, exitCode } = await runProcess(['/bin/ps', '-A', ...columns], {
    ...LIMITS,
    env: { LC_ALL: 'C', TZ: 'UTC' },
  })
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.+)/gm)].map(
    ([, pid, parent, group, date]): ProcessRow => {
      const second = Date.parse(`${date} UTC`)
      return { pid: Number(pid), parent: Number(parent), origin: Number(group), started: [second, second + 1000] }
    },
  )
  return exitCode === 0 ? unlessEmpty(rows) : undefined
}

// systeminformation starts a shell that stays, and gives the start in whole seconds, in which Windows reuses a number.
const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate | Where-Object CreationDate | ' +
  "ForEach-Object { $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() -join ' ' }"

/** A file time counts tenths of a microsecond from 1601. */
export const parseWindowsList = (output: string): ProcessRow[] =>
  [...output.matchAll(/^(\d+) (\d+) (\d+)\d{4}\r?$/gm)].map(([, pid, parent, ms]) => {
    const at = Number(ms) + Date.UTC(1601, 0)
    return { pid: Number(pid), parent: Number(parent), origin: Number(parent), started: [at, at + SLACK_MS] }
  })

async function listOnWindows(): Promise<ProcessRow[] | undefined> {
  const shell = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
  const { stdout, exitCode } = await runProcess(
    [shell, '-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY],
    LIMITS,
  )
  return exitCode === 0 ? unlessEmpty(parseWindowsList(stdout)) : undefined
}

export function processTableOf(platform: NodeJS.Platform): ProcessTable {
  if (platform === 'win32') return { list: listOnWindows, hasGroups: false }
  if (platform !== 'linux') return { list: listByPs, hasGroups: true }
  const isMarked = async (pid: number, session: string) =>
    (await readProc(`${pid}/environ`)).split('\0').includes(`DSH_SESSION_ID=${session}`)
  return { list: listOnLinux, hasGroups: true, isMarked }
}
