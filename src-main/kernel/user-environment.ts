import { homedir, userInfo } from 'node:os'
import { delimiter } from 'node:path'

const SHELL_TIMEOUT_MS = 5000
const MARK = '-belfry-environment-'
const SHELL_STATE = new Set(['_', 'PWD', 'OLDPWD', 'SHLVL', 'TERM', 'PS1'])

/**
 * An app started at login misses what the shell's start-up files set: `PATH`, the SSH agent, a sourced ROS set-up.
 * One started from a terminal has it all, and so does any program on Windows.
 */
export async function readUserEnvironment(own: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (process.platform === 'win32' || (own.TERM && !['dumb', 'linux'].includes(own.TERM))) return own
  const { runProcess } = await import('#shared/node/subprocess')
  const argv = [own.SHELL || loginShell(), '-ilc', `echo ${MARK}; /usr/bin/env -0`]
  const { stdout } = await runProcess(argv, { env: own, cwd: homedir(), timeoutMs: SHELL_TIMEOUT_MS })
  const merged = { ...own }
  for (const line of stdout.split(`${MARK}\n`)[1]?.split('\0').slice(0, -1) ?? []) {
    const name = line.slice(0, line.indexOf('='))
    if (!SHELL_STATE.has(name)) merged[name] = line.slice(name.length + 1)
  }
  // A login shell may start `PATH` afresh. Folders that only Belfry was given were meant, so they come first.
  const fromShell = merged.PATH?.split(delimiter) ?? []
  const onlyOwn = own.PATH?.split(delimiter).filter((folder) => !fromShell.includes(folder)) ?? []
  return { ...merged, PATH: [...onlyOwn, ...fromShell].join(delimiter) }
}

/** Asks the shell once, when the answer is first needed. */
export function lazyUserEnvironment(): () => Promise<NodeJS.ProcessEnv> {
  let environment: Promise<NodeJS.ProcessEnv> | undefined
  return () => (environment ??= readUserEnvironment(process.env))
}

function loginShell(): string {
  try {
    return userInfo().shell ?? '/bin/sh'
  } catch {
    // A container's user may have no entry in the password file.
    return '/bin/sh'
  }
}
