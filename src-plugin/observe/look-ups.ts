import { gitSubcommandAt } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'

/** How a program says "no". */
interface LookUp {
  codes: number[]
  /** It asks a question only with such arguments. */
  when?: RegExp
  /** Its "no" comes with words on stderr. */
  speaks?: true
}

const ONE = { codes: [1] }
const SPOKEN: LookUp = { codes: [1], speaks: true }
const each = (programs: string, lookUp: LookUp) => programs.split(/, */).map((name) => [name, lookUp] as const)

const LOOK_UPS = new Map<string, LookUp>([
  ...each('grep, egrep, fgrep, zgrep, rg, ag, ack, findstr, diff, zdiff, cmp, test, [, [[', ONE),
  ...each('pgrep, pkill, pidof, ps, lsof, fuser, locate, plocate, printenv, findmnt, lsusb, compgen', ONE),
  ...each('git grep, git diff, git diff-index, git diff-files, git check-ignore, git show-ref, git merge-base', ONE),
  ...each('type, hash, where, get-command, gcm, get-process, gps, killall, id, dpkg-query', SPOKEN),
  // GNU's counts the names that it did not find.
  ['which', { ...SPOKEN, codes: [1, 2, 3, 4] }],
  ['command -v', { codes: [1, 127] }],
  ['getent', { codes: [2] }],
  ['mountpoint', { codes: [1, 32] }],
  ['systemctl', { codes: [1, 3, 4], when: / is-(?:active|enabled|failed) / }],
  ['git config', { ...ONE, when: / (?:--get\S*|get) | config (?:--\S+ )*[\w.-]+ $/ }],
  ['git rev-parse', { ...ONE, when: / --verify / }],
  ['jq', { ...ONE, when: / (?:-[a-z]*e[a-z]*|--exit-status) / }],
  ['pkg-config', { ...ONE, when: / --(?:exists|atleast-version)/ }],
  ['rpm', { ...ONE, when: / -q/ }],
  ['dpkg', { ...SPOKEN, when: / (?:-[lsS]|--list|--status|--search) / }],
  ['kill', { ...SPOKEN, when: / -0 / }],
  ['tmux', { ...SPOKEN, when: / (?:has|has-session|ls|list-sessions) / }],
  ...each('pip, pip3', { ...SPOKEN, when: / show / }),
])

/** What `xargs` makes of its command's 1. */
const XARGS_FAILED = 123
const ANSWER_CODES = new Set([XARGS_FAILED, ...[...LOOK_UPS.values()].flatMap(({ codes }) => codes)])
const MAX_ANSWER_CHARS = 2000
const SAYS_NO =
  /not (?:found|installed|recognized)|no (?:\S+ in \(|such (?:process|user)|process found|packages? found|path found|server running)|(?:could not|cannot|can't) find|找不到|未找到|无法找到|无法将/i

/** Whether any look-up could have ended like this. It spares most failed commands from being read. */
export const mayBeAnswer = (exitCode: number, stderr: string): boolean =>
  ANSWER_CODES.has(exitCode) && (!stderr || (stderr.length <= MAX_ANSWER_CHARS && SAYS_NO.test(stderr)))

function nameOf({ program, words, source }: Invocation): string {
  if (/(?:^|\s)command\s+-p?[vV]\s/.test(source)) return 'command -v'
  // The reader splits `[[ a && b ]]` at the operator.
  if (words.at(-1) === ']]') return '[['
  if (/^python[\d.]*$/.test(program) && words[1] === '-m' && words[2] === 'pip') return 'pip'
  return program === 'git' ? `git ${words[gitSubcommandAt(words)]}` : program
}

/** Whether this is how the command says that it found nothing, or that two things differ. */
export function answersNo(command: Invocation, exitCode: number, stderr: string): boolean {
  const name = nameOf(command)
  const lookUp = LOOK_UPS.get(name)
  if (!lookUp || lookUp.when?.test(`${command.words.join(' ')} `) === false) return false
  // A shell uses the same words for a look-up that is itself missing, and exits with 127.
  if (stderr && !lookUp.speaks && !(name === 'command -v' && exitCode === 1)) return false
  return command.wrappers.includes('xargs') ? exitCode === XARGS_FAILED : lookUp.codes.includes(exitCode)
}
