import { spawn } from 'node:child_process'
import type { LookupAddress } from 'node:dns'
import { installPaths } from '../../kernel/install-paths'

export interface Answer {
  hostname: string
  /** Missing when the lookup failed, and `code` then says why. */
  addresses?: LookupAddress[]
  code?: string | undefined
}

/** The part of Electron's `UtilityProcess` that is needed. */
export interface HelperProcess {
  postMessage(hostname: string): void
  on(event: 'message', listener: (answer: Answer) => void): unknown
  on(event: 'exit' | 'error', listener: () => void): unknown
  kill(): unknown
}

type Fork = (script: string, env: NodeJS.ProcessEnv) => HelperProcess

let fork: Fork = (script, env) => {
  const child = spawn(process.execPath, [script], {
    env,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    windowsHide: true,
  })
  child.unref()
  child.channel?.unref()
  return Object.assign(child, { postMessage: (hostname: string) => void (child.connected && child.send(hostname)) })
}

/** For the tray app, whose program cannot be run as Node. */
export function forkHelpersWith(other: Fork): void {
  fork = other
}

/** libuv gives lookups half of its threads, and reads their number only as a process starts. */
export const startHelper = (lookups: number): HelperProcess =>
  fork(installPaths.lookupHelper, { ...process.env, UV_THREADPOOL_SIZE: String(2 * lookups) })
