import { readFileSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { runProcess } from '#shared/node/subprocess'
import { absent } from './absent'

const TOP_COUNT = 5
const PROCESSES_AT_ONCE = 32
/** USER_HZ, which /proc uses whatever the kernel's own tick. */
const TICKS_PER_SECOND = 100
const PS_LIMITS = { timeoutMs: 30_000, maxStdoutBytes: 32 * 2 ** 20 }
const INTERPRETER = /^(python|pypy|node|bun|deno|ruby|perl|php|java|(ba|da|z)?sh|pwsh|powershell)[\d.]*w?$/i

export interface RunningProcess {
  name: string
  argv: string[]
  cpuSeconds: number
  memoryBytes: number
}

function readStat(pid: string) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const nameEnd = stat.lastIndexOf(')')
    const columns = stat.slice(nameEnd + 2).split(' ')
    const name = stat.slice(stat.indexOf('(') + 1, nameEnd)
    const ticks = Number(columns[11]) + Number(columns[12])
    return columns[0] === 'Z' ? undefined : { name, ticks, pages: Number(columns[21]) }
  } catch {
    // It has just ended.
    return undefined
  }
}

// systeminformation guesses names from the output of ps, and would call `tail logs/nginx` nginx.
async function listOnLinux(): Promise<RunningProcess[]> {
  // Node does not tell the page size, which is 16 KiB on a Raspberry Pi 5.
  const pageBytes = 2 ** Math.round(Math.log2(process.memoryUsage.rss() / (readStat('self')?.pages ?? NaN)))
  async function read(pid: string): Promise<RunningProcess[]> {
    const stat = readStat(pid)
    if (!stat) return []
    // Kernel threads have no command line. Reading another's can wait on a lock, so it stays off this thread.
    const cmdline = stat.pages > 0 ? await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '') : ''
    const [cpuSeconds, memoryBytes] = [stat.ticks / TICKS_PER_SECOND, stat.pages * pageBytes]
    return [{ name: stat.name, argv: cmdline.split('\0'), cpuSeconds, memoryBytes }]
  }
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const found: RunningProcess[] = []
  while (pids.length > 0) {
    found.push(...(await Promise.all(pids.splice(0, PROCESSES_AT_ONCE).map(read))).flat())
    await setImmediate()
  }
  return found
}

/**
 * `ps` joins the arguments with spaces, and a program's path may hold some. So `programs` gives each pid's state, CPU
 * time, memory and program, and `commandLines` is read only for what follows that program.
 */
export function parseMacProcesses(programs: string, commandLines: string): RunningProcess[] {
  const lines = new Map([...commandLines.matchAll(/^ *(\d+) (.*)/gm)].map(([, pid, line = '']) => [pid, line.trim()]))
  return [...programs.matchAll(/^ *(\d+) +([^Z\s]\S*) +([\d:.,]+) +(\d+) +(.+)/gm)].map(
    ([, pid, , time = '', kib, program = '']) => {
      const [path, line] = [program.trim(), lines.get(pid) ?? '']
      const args = line.startsWith(path) ? line.slice(path.length) : line.replace(/^\S+/, '')
      const clock = time.replace(',', '.').split(':')
      return {
        // A login shell's name starts with a dash, and a program that sets its title may follow its name with a colon.
        name: baseName(path.replace(/^-|: .*/g, '')),
        argv: [path.replace(/: .*/, ''), ...(args.match(/\S+/g) ?? [])],
        cpuSeconds: clock.reduce((sum, part) => sum * 60 + Number(part), 0),
        memoryBytes: Number(kib) * 1024,
      }
    },
  )
}

async function listOnMac(): Promise<RunningProcess[]> {
  // In another locale, ps escapes every character outside ASCII.
  const options = { ...PS_LIMITS, env: { ...process.env, LC_ALL: 'en_US.UTF-8' } }
  const ps = (...columns: string[]) =>
    runProcess(['/bin/ps', '-axww', ...columns.flatMap((column) => ['-o', `${column}=`])], options)
  const [programs, lines] = await Promise.all([ps('pid', 'state', 'time', 'rss', 'comm'), ps('pid', 'args')])
  return programs.exitCode === 0 && lines.exitCode === 0 ? parseMacProcesses(programs.stdout, lines.stdout) : []
}

async function listElsewhere(): Promise<RunningProcess[]> {
  const { processes } = await import('systeminformation/processes')
  return (await processes()).list
    .filter(({ pid, state }) => pid !== 0 && state !== 'zombie')
    .map(({ name, command, params, cpuTime, memRss }) => ({
      name,
      argv: `${command} ${params}`.match(/"[^"]*"|\S+/g)?.map((word) => word.replaceAll('"', '')) ?? [],
      cpuSeconds: cpuTime ?? 0,
      memoryBytes: memRss * 1024,
    }))
}

const LISTERS: Partial<Record<NodeJS.Platform, typeof listElsewhere>> = { linux: listOnLinux, darwin: listOnMac }

export async function listProcesses(): Promise<RunningProcess[]> {
  const found = await (LISTERS[process.platform] ?? listElsewhere)()
  if (found.length === 0) throw absent((say) => say.noProcessList)
  return found
}

const withoutExe = (name: string) => name.replace(/\.exe$/i, '')
const baseName = (path: string) => path.replace(/.*[\\/]/, '')

/** The keys are those of PowerShell's Get-Process. */
export const busiest = (all: RunningProcess[]) =>
  all
    .toSorted((a, b) => b.cpuSeconds - a.cpuSeconds)
    .slice(0, TOP_COUNT)
    .map(({ name, cpuSeconds, memoryBytes }) => ({
      Name: withoutExe(name),
      CPU: cpuSeconds,
      WorkingSet64: memoryBytes,
    }))

/** Every name that a person might use: Linux cuts a process's own to 15 bytes, and a script goes by its interpreter's. */
export function namesOf(all: RunningProcess[]): string[] {
  const names = all.flatMap(({ name, argv: [path = '', ...args] }) => {
    const program = baseName(path)
    const script = INTERPRETER.test(withoutExe(program)) ? args.find((arg) => !arg.startsWith('-')) : undefined
    // Text after -c or -e is code, which merely mentions names.
    const isCode = script !== undefined && /^-\w*[ce]$|^--eval$|^-command$/i.test(args[args.indexOf(script) - 1] ?? '')
    return [name, withoutExe(name), program, script && !isCode ? baseName(script) : '']
  })
  return [...new Set(names)].filter(Boolean)
}
