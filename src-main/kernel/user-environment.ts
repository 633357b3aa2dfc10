import { homedir, userInfo } from 'node:os'
import { delimiter } from 'node:path'

const SHELL_TIMEOUT_MS = 5000
const MAX_ASKS = 3
const ASK_AGAIN_MS = 60_000
const MARK = '-belfry-environment-'
const SHELL_STATE = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL', 'TERM', 'PS1'])

const isComplete = ({ TERM }: NodeJS.ProcessEnv) =>
  process.platform === 'win32' || (!!TERM && !['dumb', 'linux'].includes(TERM))

/**
 * An app started at login misses what the shell's start-up files set: `PATH`, a proxy, the SSH agent, a ROS set-up.
 * One started from a terminal has it all, and so does any program on Windows. Gives `own` itself if the shell says nothing.
 */
export async function readUserEnvironment(own: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (isComplete(own)) return own
  const { runProcess } = await import('#shared/node/subprocess')
  const argv = [own.SHELL || loginShell(), '-ilc', `echo ${MARK}; /usr/bin/env -0`]
  const { stdout } = await runProcess(argv, { env: own, cwd: homedir(), timeoutMs: SHELL_TIMEOUT_MS })
  const printed = stdout.split(`${MARK}\n`)[1]
  if (!printed) return own
  const merged = { ...own }
  for (const line of printed.split('\0').slice(0, -1)) {
    const name = line.slice(0, line.indexOf('='))
    if (!SHELL_STATE.has(name)) merged[name] = line.slice(name.length + 1)
  }
  // A login shell may start `PATH` afresh. Folders that only Belfry was given were meant, so they come first.
  const fromShell = merged.PATH?.split(delimiter) ?? []
  const onlyOwn = own.PATH?.split(delimiter).filter((folder) => !fromShell.includes(folder)) ?? []
  return { ...merged, PATH: [...onlyOwn, ...fromShell].join(delimiter) }
}

/** Asks the shell when the answer is first needed. One that was too slow, as in the rush at login, is asked again later. */
export function lazyUserEnvironment(): () => Promise<NodeJS.ProcessEnv> {
  let environment: Promise<NodeJS.ProcessEnv> | undefined
  let asks = 0
  let askAgainAt = Infinity
  async function ask() {
    askAgainAt = Infinity
    const found = await readUserEnvironment(process.env)
    if (found === process.env && !isComplete(found) && ++asks < MAX_ASKS) askAgainAt = performance.now() + ASK_AGAIN_MS
    return found
  }
  return () => {
    // Nobody waits for a second asking, which could use up a check's deadline.
    if (performance.now() >= askAgainAt) void ask().then((found) => (environment = Promise.resolve(found)))
    return (environment ??= ask())
  }
}

function loginShell(): string {
  try {
    return userInfo().shell ?? '/bin/sh'
  } catch {
    // A container's user may have no entry in the password file.
    return '/bin/sh'
  }
}
