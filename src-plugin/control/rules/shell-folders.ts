import { readApart } from '#shared/node/scripts/readers'
import { firstPresent } from '#shared/node/scripts/with-files'
import type { PlainCall } from '#shared/plain-call'
import { isRecord } from '#shared/records'
import type { Computer } from '#shared/rules/machine'
import { invocationsOf, shellCallOf } from '#shared/shell/invocations'
import { ShellState } from '#shared/shell/shell-state'
import { caughtIn } from '../../contain'
import type { HostAgent, HostCall, HostContext } from '../../host'

const MAY_MOVE = /\b(?:cd|chdir|pushd|sl|\w+-location)\b/i

const mayMove = ({ arguments: args }: HostCall): boolean =>
  isRecord(args) && typeof args.command === 'string' && MAY_MOVE.test(args.command)

/** Follows each agent's persistent shell from folder to folder, so that the scripts of its later calls are found. */
export function followShellFolders(computer: Computer, host: () => HostContext) {
  const folders = new WeakMap<HostAgent, string>()
  /** Where a call that moves its shell began, should it be tried again. */
  const starts = new WeakMap<HostCall, string | undefined>()
  const moving = new WeakMap<HostAgent, Promise<unknown>>()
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
    const state = new ShellState({ ...computer, workspace: call.folder }, start)
    for (const invocation of own) state.apply(invocation, [])
    return own[0] && state.paths('.', { ...own[0], place: 'local' })[0]
  }

  return {
    place(call: HostCall, plain: PlainCall): PlainCall {
      const shellFolder = starts.has(call) ? starts.get(call) : call.agent && folders.get(call.agent)
      return shellFolder === undefined ? plain : { ...plain, shellFolder }
    },
    /** Set while it is not yet known where the agent's last `cd` has led. */
    moving: ({ agent }: HostCall) => agent && moving.get(agent),
    /** For a call that is about to run. */
    follow(call: HostCall, plain: () => PlainCall): void {
      const { agent } = call
      if (!agent || !mayMove(call) || !isPersistent(agent, call.name)) return
      starts.set(call, folders.get(agent))
      // The shell may have been reset, and a `cd` to no folder leaves it where it was.
      const reached = [folders.get(agent), undefined].flatMap((start) => folderAfter(plain(), start) ?? [])
      const move = firstPresent(reached, { reader: readApart })
        .then((folder) => folder !== undefined && folders.set(agent, folder))
        .catch(caughtIn('following a shell'))
        .finally(() => moving.get(agent) === move && moving.delete(agent))
      moving.set(agent, move)
    },
  }
}
