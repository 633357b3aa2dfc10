import { spawn } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { isAbsolute, join, resolve } from 'node:path'
import type { Readable } from 'node:stream'
import { codeOf } from '../errors'
import { reportCaught } from '../signal'
import { decodeText } from './json-file'
import { pathEntries } from './paths'
import { killGroup, killTree } from './process-tree'

const DEFAULT_MAX_STDOUT_BYTES = 2 * 2 ** 20
const MAX_STDERR_BYTES = 256 * 2 ** 10
/** How long to keep reading after the exit, when a daemon that it started holds the pipes open. */
const DRAIN_MS = 200
/** How long a process has to go once it was killed. */
const GIVE_UP_MS = 3000
const isWindows = process.platform === 'win32'

export interface ProcessOptions {
  cwd?: string
  /** The whole environment. By default this process's. */
  env?: NodeJS.ProcessEnv
  timeoutMs?: number
  signal?: AbortSignal
  /** More than this ends the process. 2 MiB by default. Standard error is cut at 256 KiB and ends nothing. */
  maxStdoutBytes?: number
  /** On Windows, look in `cwd` for a name that is not on the `PATH`. Otherwise only absolute `PATH` entries count. */
  searchCwd?: boolean
  /** Of both outputs. By default UTF-8, or what a byte order mark says. */
  encoding?: string
}

/** What a command left behind, on this computer or another. */
export interface CommandOutput {
  /** Null unless it exited by itself. */
  exitCode: number | null
  /** The signal that ended it, if one did. */
  signal: string | null
  stdout: string
  stderr: string
}

export interface ProcessResult extends CommandOutput {
  end: 'exited' | 'notStarted' | 'timedOut' | 'aborted' | 'tooLarge'
  /** Why it did not start, such as `ENOENT`. */
  errorCode?: string
  /** Set if it, or something that it started, could not be ended. Resolves when that has gone. */
  leftRunning?: Promise<void>
}

const isPath = (name: string) => (isWindows ? /[\\/]/ : /\//).test(name)

function placesOf(name: string, { cwd = '.', env = process.env, searchCwd }: ProcessOptions): string[] {
  const folders = [...pathEntries(env).filter(isAbsolute), ...(searchCwd && isWindows ? ['.'] : [])]
  return (isPath(name) ? [name] : folders.map((folder) => join(folder, name))).map((place) => resolve(cwd, place))
}

/** The absolute path of the program that a name stands for, with Windows' `PATHEXT` applied. */
export async function findProgram(name: string, options: ProcessOptions = {}): Promise<string | undefined> {
  const { default: which } = await import('which')
  for (const place of placesOf(name, options)) {
    const found = await which(place, { nothrow: true })
    if (found) return found
  }
  // Starting it gives the better error when the file is there but not executable.
  return isPath(name) && !isWindows ? resolve(options.cwd ?? '.', name) : undefined
}

/**
 * Python or PowerShell from the Microsoft Store is an alias that `stat` refuses, so `which` misses it. It is the last
 * resort, because Windows also ships aliases that only advertise the Store.
 */
const findStoreAlias = (name: string, options: ProcessOptions): string | undefined =>
  placesOf(name, options)
    .map((place) => place.replace(/(\.exe)?$/i, '.exe'))
    .find((place) => /[\\/]Microsoft[\\/]WindowsApps[\\/]/i.test(place) && existsSync(place))

const programToStart = async (name: string, options: ProcessOptions): Promise<string | undefined> =>
  (await findProgram(name, options)) ?? findStoreAlias(name, options)

/** Whether there is a program of this name to start. */
export async function canStart(name: string, options: ProcessOptions): Promise<boolean> {
  const program = await programToStart(name, options)
  return program !== undefined && existsSync(program)
}

function collect(stream: Readable | null, maxBytes: number, onOverflow?: () => void): () => Buffer {
  const chunks: Buffer[] = []
  let size = 0
  stream?.on('error', () => {})
  stream?.on('data', (chunk: Buffer) => {
    if (size < maxBytes) chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) onOverflow?.()
  })
  return () => Buffer.concat(chunks, Math.min(size, maxBytes))
}

const neverRan = (end: ProcessResult['end'], errorCode?: string): ProcessResult => ({
  end,
  exitCode: null,
  signal: null,
  stdout: '',
  stderr: '',
  errorCode,
})

/** One more turn of the loop first: under load a timer may fire with output or an exit still unread. */
const after = (ms: number, work: () => void) => setTimeout(() => setImmediate(work), ms)

/** Stops waiting for a process that outlived its killing, so that it holds up neither its caller nor this program's end. */
function abandon(child: ChildProcess): Promise<void> {
  reportCaught('ending a command', new Error(`Process ${child.pid}, or one that it started, is still running`))
  for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref()
  return new Promise((gone) => child.once('close', () => gone()))
}

function supervise(child: ChildProcess, options: ProcessOptions): Promise<ProcessResult> {
  const text = (bytes: Buffer) => decodeText(bytes, options.encoding)
  return new Promise((settle) => {
    let end: ProcessResult['end'] = 'exited'
    let state: 'running' | 'exited' | 'closed' = 'running'
    let killing = Promise.resolve(true)
    const timers: NodeJS.Timeout[] = []
    const whileOpen = (ms: number, work: () => void) => {
      if (state !== 'closed') timers.push(after(ms, () => state !== 'closed' && work()))
    }
    const closePipes = () => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy())
    function finish(leftRunning?: Promise<void>) {
      const exitCode = end === 'exited' ? child.exitCode : null
      settle({ end, exitCode, signal: child.signalCode, stdout: text(stdout()), stderr: text(stderr()), leftRunning })
    }
    function stop(why: typeof end) {
      if (end !== 'exited') return
      end = why
      if (state !== 'running') return
      killing = killTree(child)
      void killing.then(() => {
        // Its flood would otherwise be read for as long as it lives.
        if (why === 'tooLarge') child.stdout?.destroy()
        whileOpen(GIVE_UP_MS, () => finish(abandon(child)))
      })
    }
    const abort = () => stop('aborted')
    const stdout = collect(child.stdout, options.maxStdoutBytes ?? DEFAULT_MAX_STDOUT_BYTES, () => stop('tooLarge'))
    const stderr = collect(child.stderr, MAX_STDERR_BYTES)
    const deadline = options.timeoutMs === undefined ? undefined : setTimeout(stop, options.timeoutMs, 'timedOut')
    options.signal?.addEventListener('abort', abort)
    const release = () => {
      clearTimeout(deadline)
      options.signal?.removeEventListener('abort', abort)
    }

    child.on('error', (error) => {
      release()
      settle(neverRan('notStarted', codeOf(error)))
    })
    child.on('exit', async () => {
      state = 'exited'
      release()
      if (child.pid) killGroup(child.pid)
      // Where descendants were out of reach, the pipes that they hold are the only sign of them.
      if (await killing) whileOpen(DRAIN_MS, closePipes)
    })
    child.on('close', async () => {
      state = 'closed'
      timers.forEach(clearTimeout)
      await killing
      finish()
    })
  })
}

/** Starts a program with no shell or console window. Undefined if there is none of that name. */
export async function startProgram(
  argv: readonly string[],
  options: Pick<ProcessOptions, 'cwd' | 'env' | 'searchCwd' | 'signal'>,
  input: 'ignore' | 'pipe',
): Promise<ChildProcess | undefined> {
  const [name = '', ...args] = argv
  const program = await programToStart(name, options)
  if (!program) return undefined
  // Node refuses .cmd and .bat files; cross-spawn quotes their arguments for cmd.exe.
  const start = isWindows && !/\.exe$/i.test(program) ? (await import('cross-spawn')).default : spawn
  options.signal?.throwIfAborted()
  const { cwd, env = process.env } = options
  return start(program, args, {
    cwd,
    // Keeps a batch file from finding the programs that it calls in the working directory.
    env: isWindows ? { ...env, NoDefaultCurrentDirectoryInExePath: '1' } : env,
    stdio: [input, 'pipe', 'pipe'],
    detached: !isWindows,
    windowsHide: true,
  })
}

/** Runs a program with no shell, input or console window, and ends what is left of it. Never rejects. */
export async function runProcess(argv: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
  try {
    const child = await startProgram(argv, options, 'ignore')
    return child ? await supervise(child, options) : neverRan('notStarted', 'ENOENT')
  } catch (error) {
    return options.signal?.aborted ? neverRan('aborted') : neverRan('notStarted', codeOf(error) ?? 'EINVAL')
  }
}
