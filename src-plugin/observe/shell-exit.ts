import { flatten, gitSubcommandAt } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import type { HostCall } from '../host'
import { readCommand } from '../read-command'
import { CLOSERS, exitSources } from './exit-sources'
import { answersNo, mayBeAnswer } from './look-ups'

const HAS_OWN_PERMISSIONS = new Set(['ssh', 'scp', 'sftp', 'sshpass', 'sudo'])
const NEVER_FAILS = new Set(['', 'echo', 'printf', 'true', ':', 'set', 'for', 'write-host', 'write-output', ...CLOSERS])
const COMPLAINS =
  /^(?:cd|pushd|popd|set-location|pwd|ls|cat|head|tail|wc|sort|uniq|cut|tr|sed|find|mkdir|touch|cp|mv|rm|chmod|sleep|date)$/
const GIT_COMPLAINS = /^(?:status|log|show|add|branch|fetch)$/
const SETS_UP_SHELL = /(?:activate|setup\.\w*sh|rc|profile|env)$/
const HIDES_STDERR = /[2*]>(?!&1)|&>|> *[^\s&>]+ +2>&1/g
/** A complaint is the last thing said, since nothing runs after it. */
const COMPLAINT_CHARS = 2000

/** What a command left behind. A job's output is not known. */
export interface Exit {
  exitCode: number
  stderr: string
  output: string | undefined
}

const hidings = (text: string) => text.match(HIDES_STDERR)?.length ?? 0

/** These never fail without saying why. */
function complains({ program, words }: Invocation): boolean {
  if (program === 'git') return GIT_COMPLAINS.test(words[gitSubcommandAt(words)] ?? '')
  return program === 'source' || program === '.' ? SETS_UP_SHELL.test(words[1] ?? '') : COMPLAINS.test(program)
}

/** Whether the exit code can only mean "no match", "not there" or "they differ". */
export function endsInAnswer({ name: tool, arguments: args }: HostCall, { exitCode, stderr, output }: Exit): boolean {
  const read = mayBeAnswer(exitCode, stderr) && readCommand({ tool, args })
  if (!read) return false
  const { command: text, invocations } = read
  const hiddenForGroup = hidings(text) > flatten(invocations).reduce((sum, { source }) => sum + hidings(source), 0)

  function isCleared(command: Invocation): boolean {
    if (NEVER_FAILS.has(command.program)) return true
    if (!complains(command) || output === undefined || hiddenForGroup || hidings(command.source) > 0) return false
    // A terminal has one stream, and so has `2>&1`.
    const said = `${output.slice(-COMPLAINT_CHARS)}\n${stderr}`.toLowerCase()
    return !said.includes(`${command.program}: `) && !/^(?:fatal|error): |: no such file/m.test(said)
  }

  const sources = exitSources(invocations, text, output ?? '')
  const others = sources.filter((command) => !answersNo(command, exitCode, stderr))
  return others.length < sources.length && others.every(isCleared)
}

/** These print "Permission denied" for reasons of their own, which DSH takes for its sandbox. */
export const hasOwnPermissions = ({ name: tool, arguments: args }: HostCall): boolean =>
  flatten(readCommand({ tool, args })?.invocations ?? []).some(({ wrappers, program }) =>
    [...wrappers, program].some((name) => HAS_OWN_PERMISSIONS.has(name)),
  )
