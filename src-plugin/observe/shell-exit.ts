import { isRecord } from '#shared/records'
import { flatten, gitSubcommandAt, invocationsOf } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import type { HostCall } from '../host'

const MAX_COMMAND_CHARS = 65_536

const ANSWERS_WITH_ONE = new Set(['grep', 'egrep', 'fgrep', 'rg', 'findstr', 'diff', 'cmp', 'test', '[', '[['])
const HAS_OWN_PERMISSIONS = new Set(['ssh', 'scp', 'sftp', 'sshpass', 'sudo'])
/** These leave the exit code of the command before them. */
const CLOSERS = new Set(['', '}', 'fi', 'done', 'esac'])

function commandsOf({ name, arguments: args }: HostCall): Invocation[] {
  const command = isRecord(args) ? args.command : undefined
  if (typeof command !== 'string' || command.length > MAX_COMMAND_CHARS) return []
  return flatten(invocationsOf({ command, dialect: name === 'pwsh' ? name : 'bash' }) ?? [])
}

/** Whether exit code 1 of this call means "no match" or "they differ". */
export function endsInQuestion(call: HostCall): boolean {
  const last = commandsOf(call).findLast(({ program }) => !CLOSERS.has(program))
  if (!last) return false
  return ANSWERS_WITH_ONE.has(last.program === 'git' ? (last.words[gitSubcommandAt(last.words)] ?? '') : last.program)
}

/** These print "Permission denied" for reasons of their own, which DSH takes for its sandbox. */
export const hasOwnPermissions = (call: HostCall): boolean =>
  commandsOf(call).some(({ wrappers, program }) => [...wrappers, program].some((name) => HAS_OWN_PERMISSIONS.has(name)))
