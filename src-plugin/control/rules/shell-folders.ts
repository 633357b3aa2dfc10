import { existsSync } from 'node:fs'
import type { PlainCall } from '#shared/plain-call'
import { isRecord } from '#shared/records'
import type { Machine } from '#shared/rules/machine'
import { invocationsOf, shellCallOf } from '#shared/shell/invocations'
import { ShellState } from '#shared/shell/shell-state'
import type { HostAgent, HostCall, HostContext } from '../../host'

const MAY_MOVE = /\b(?:cd|chdir|pushd|sl|\w+-location)\b/i

const mayMove = ({ arguments: args }: HostCall): boolean =>
  isRecord(args) && typeof args.command === 'string' && MAY_MOVE.test(args.command)

/** Follows each agent's persistent shell from folder to folder, so that the scripts of its later calls are found. */
export function followShellFolders(machine: Machine, host: () => HostContext) {
  const folders = new WeakMap<HostAgent, string>()
  const startAfresh = new WeakMap<HostAgent, string[]>()

  /** A shell that starts afresh for each call is told where. */
  function isPersistent(agent: HostAgent, tool: string): boolean {
    if (!startAfresh.has(agent)) {
      const told = host()
        .tools.schemas(agent)
        .filter(({ parameters }) => parameters?.properties?.workdir)
      startAfresh.set(
        agent,
        told.map(({ name }) => name),
      )
    }
    return !startAfresh.get(agent)?.includes(tool)
  }

  function folderAfter(call: PlainCall, start: string | undefined): string | undefined {
    const shell = shellCallOf(call)
    // The `cd` of a subshell, or of a script in the command, ends with it.
    const own = ((shell && invocationsOf(shell)) ?? []).flatMap((one) => (Array.isArray(one) || one.outer ? [] : one))
    const state = new ShellState({ ...machine, workspace: call.folder }, start)
    for (const invocation of own) state.apply(invocation, [])
    return own[0] && state.paths('.', { ...own[0], place: 'local' })[0]
  }

  return {
    place({ agent }: HostCall, call: PlainCall): PlainCall {
      const shellFolder = agent && folders.get(agent)
      return shellFolder === undefined ? call : { ...call, shellFolder }
    },
    /** For a call that is about to run. */
    follow(call: HostCall, plain: () => PlainCall): void {
      if (!call.agent || !mayMove(call) || !isPersistent(call.agent, call.name)) return
      // The shell may have been reset, and a `cd` to no folder leaves it where it was.
      const reached = [folders.get(call.agent), undefined].map((start) => folderAfter(plain(), start))
      const folder = reached.find((path) => path !== undefined && existsSync(path))
      if (folder !== undefined) folders.set(call.agent, folder)
    },
  }
}
