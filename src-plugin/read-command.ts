import type { PlainCall } from '#shared/plain-call'
import { flatten, invocationsOf, shellCallOf } from '#shared/shell/invocations'
import type { Invocations } from '#shared/shell/invocations'

const MAX_COMMAND_CHARS = 65_536
const MAX_COMMANDS = 200

/** A shell call's commands. Reading takes time, so one without `sign` in its text is not read, nor a huge one. */
export function readCommand(
  call: Pick<PlainCall, 'tool' | 'args'>,
  sign?: RegExp,
): { command: string; invocations: Invocations } | undefined {
  const shell = shellCallOf(call)
  if (!shell || shell.command.length > MAX_COMMAND_CHARS || sign?.test(shell.command) === false) return undefined
  const invocations = invocationsOf(shell)
  return invocations && flatten(invocations).length <= MAX_COMMANDS
    ? { command: shell.command, invocations }
    : undefined
}
