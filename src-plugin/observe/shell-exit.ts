import { flatten, gitSubcommandAt } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import type { HostCall } from '../host'
import { readCommand } from '../read-command'
import { CLOSERS, exitSources, isSourced, setsUpShell } from './exit-sources'
import { answersNo, mayBeAnswer } from './look-ups'

const HAS_OWN_PERMISSIONS = new Set(['ssh', 'scp', 'sftp', 'sshpass', 'sudo'])
const NEVER_FAILS = new Set(['', 'echo', 'printf', 'true', ':', 'set', 'for', 'write-host', 'write-output', ...CLOSERS])
const COMPLAINS =
  /^(?:cd|pushd|popd|set-location|pwd|ls|cat|head|tail|wc|sort|uniq|cut|tr|sed|find|mkdir|touch|cp|mv|rm|chmod|sleep|date)$/
const GIT_COMPLAINS = /^(?:status|log|show|add|branch|fetch)$/
const TESTS = new Set(['test', '[', '[['])
const SAVES_EXIT_CODE = /\b(\w+)="?\$\{?(?:\?|PIPESTATUS)/g
const VARIABLE = /\$\{?(\?|\w+)/g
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
function complains(command: Invocation): boolean {
  const { program, words } = command
  if (program === 'git') return GIT_COMPLAINS.test(words[gitSubcommandAt(words)] ?? '')
  return isSourced(command) ? setsUpShell(command) : COMPLAINS.test(program)
}

/** `[ $? -eq 0 ]` asks nothing: it passes on how an earlier command ended. */
function relaysExitCode({ program, words, source }: Invocation, text: string): boolean {
  if (!TESTS.has(program) && words.at(-1) !== ']]') return false
  const holders = new Set(['?', 'PIPESTATUS', ...Array.from(text.matchAll(SAVES_EXIT_CODE), ([, name]) => name)])
  return [...source.matchAll(VARIABLE)].some(([, name]) => holders.has(name))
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
  const others = sources.filter((command) => relaysExitCode(command, text) || !answersNo(command, exitCode, stderr))
  return others.length < sources.length && others.every(isCleared)
}

/** These print "Permission denied" for reasons of their own, which DSH takes for its sandbox. */
export const hasOwnPermissions = ({ name: tool, arguments: args }: HostCall): boolean =>
  flatten(readCommand({ tool, args })?.invocations ?? []).some(({ wrappers, program }) =>
    [...wrappers, program].some((name) => HAS_OWN_PERMISSIONS.has(name)),
  )
