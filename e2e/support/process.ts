import type { ChildProcess } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import spawn from 'cross-spawn'
import type { Scratch } from './scratch'
import { waitFor } from './wait'

const STOP_GRACE_MS = 8000
const PIPE_GRACE_MS = 1000

export interface ProcessOptions {
  cwd?: string
  /** Added to the scratch's environment. `undefined` removes a name. */
  env?: NodeJS.ProcessEnv
  /** Written to stdin. */
  input?: string
  /** Makes it the leader of a process group, so that a signal can be sent as a terminal sends it. */
  ownGroup?: boolean
}

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
}

export interface Running {
  child: ChildProcess
  pid: number
  /** Stdout and stderr so far. */
  output(): string
  exited: Promise<Exit>
  /** Rejects if the process ends without printing a match. */
  waitForOutput(pattern: RegExp): Promise<RegExpExecArray>
  /** Sends the signal and waits for the end, with SIGKILL if that takes too long. */
  stop(signal?: NodeJS.Signals): Promise<Exit>
}

/** Starts a process as the scratch's user. It is stopped when the scratch closes. */
export function startProcess(scratch: Scratch, command: string, args: string[], options: ProcessOptions = {}): Running {
  const name = [command, ...args].join(' ')
  const child = spawn(command, args, {
    cwd: options.cwd ?? scratch.dir,
    env: { ...scratch.env, ...options.env },
    detached: options.ownGroup,
  })
  const printed = { stdout: '', stderr: '', both: '' }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]!.setEncoding('utf8').on('data', (text: string) => {
      printed[stream] += text
      printed.both += text
    })
  }
  child.stdin!.on('error', () => {}).end(options.input)
  child.on('error', (error) => (printed.both += printed.stderr = error.message))
  child.on('exit', () => {
    // A grandchild can hold the pipes open for ever.
    const closePipes = () => [child.stdout, child.stderr].forEach((pipe) => pipe!.destroy())
    setTimeout(() => setImmediate(closePipes), PIPE_GRACE_MS).unref()
  })
  let ended = false
  const exited = new Promise<Exit>((resolve) => {
    child.on('close', (code, signal) => {
      ended = true
      resolve({ code, signal, stdout: printed.stdout, stderr: printed.stderr })
    })
  })

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal)
    if (process.platform !== 'win32') child.kill('SIGCONT')
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS)
    return exited.finally(() => clearTimeout(timer))
  }

  scratch.logs.push({ name, read: () => printed.both })
  scratch.defer(stop)
  return {
    child,
    pid: child.pid!,
    output: () => printed.both,
    exited,
    stop,
    waitForOutput: (pattern) =>
      waitFor(`${pattern} from ${name}`, () => {
        const match = pattern.exec(printed.both)
        if (!match && ended) throw new Error(`${name} ended before it printed ${pattern}:\n${printed.both}`)
        return match
      }),
  }
}

/** Runs a command that must succeed, and returns its stdout. */
export async function runProcess(scratch: Scratch, command: string, args: string[], options?: ProcessOptions) {
  const { code, signal, stdout, stderr } = await startProcess(scratch, command, args, options).exited
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${code ?? signal}:\n${stdout}${stderr}`)
  return stdout
}

function parentOf(pid: string): number | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    return Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2])
  } catch {
    return undefined
  }
}

/** The ids of a process and all its descendants. Linux only. */
export function processTree(rootPid: number): number[] {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: parentOf(name) }))
  const tree = [rootPid]
  for (const parent of tree) tree.push(...all.filter((entry) => entry.parent === parent).map((entry) => entry.pid))
  return tree
}
