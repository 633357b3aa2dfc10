import type { PlainCall } from '#shared/plain-call'
import { isRecord } from '#shared/records'
import { flatten, gitSubcommandAt } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import { readCommand } from '../read-command'
import { anyOf } from './volatile'

const EDITING_TOOLS = new Set(['edit', 'write', 'apply_patch'])

const ALWAYS = /(?:)/
const IN_PLACE = / (?:-[a-zA-Z0]*i|--in-?place)/
const WRITES_FROM_CODE =
  /\.write_(?:text|bytes)\(|\bopen\([^\n]{1,200}?, *(?:mode *= *)?['"](?:[wa]|r\+)|writeFile|inplace *= *True|File\.write/

/** The programs that change files, each with what its arguments or its input must hold. */
const EDITORS = new Map(
  Object.entries({
    'sed gsed yq clang-format': IN_PLACE,
    'perl ruby': new RegExp(String.raw` -[0-9lanpw]*i|${WRITES_FROM_CODE.source}`),
    'awk gawk': / -i ?inplace/,
    'python node': WRITES_FROM_CODE,
    'patch apply_patch ed ex sd cp mv copy-item move-item rename-item': ALWAYS,
    find: / -exec(?:dir)? (?:g?sed|perl)(?: -\w+)* -\w*i/,
  }).flatMap(([programs, sign]) => programs.split(' ').map((program) => [program, sign] as const)),
)
const GIT_EDITS = /^(?:apply|am|mv|rm|restore|checkout|switch|revert|cherry-pick|merge|rebase|pull|stash)$/
const DRY_RUN = / --(?:dry-run|check)\b|^git stash (?:list|show)/
/** What these print is text that the agent chose. What a build or a test prints is a log. */
const MAKES_TEXT = /^(?:echo|printf|cat|g?sed|g?awk|jq|yq|head|tail|sort|tr|envsubst)$/
const SAVES_INPUT = /^(?:tee|sponge|set-content|add-content|out-file)$/
const SCRATCH_FILE = /^\/dev\/|^\$null$|^nul$|\.(?:log|out)$/i

/** One of these is in the text of every edit. */
const SIGN = new RegExp(
  anyOf(
    /(?<![2=-])>(?![&=]| *\/dev\/)/,
    /\b(?:tee|sponge|patch|apply_patch|ed|ex|sd|cp|mv)\b|-(?:content|item|file)\b/,
    /\b(?:apply|am|restore|checkout|switch|revert|cherry-pick|merge|rebase|pull|stash)\b|^(?=[^]*?\bgit )[^]*? rm /,
    /^(?=[^]*?(?:sed|yq|format|perl|ruby) )[^]*? -[\w-]{0,6}i|write|open\(|inplace/,
  ),
  'i',
)

const isKept = (file: string) => !file.startsWith('-') && !SCRATCH_FILE.test(file)

function edits(command: Invocation, index: number, all: Invocation[]): boolean {
  const { program, words, input = '', outputs = [], piped, dialect } = command
  const line = words.join(' ')
  if (DRY_RUN.test(line)) return false
  if (program === 'git') return GIT_EDITS.test(words[gitSubcommandAt(words)] ?? '')
  if (EDITORS.get(program.replace(/[\d.]+$/, ''))?.test(`${line} ${input}`)) return true
  const files = SAVES_INPUT.test(program) ? words.slice(1) : MAKES_TEXT.test(program) ? outputs : []
  if (!files.some(isKept)) return false
  const head = piped ? all.findLast((other, at) => at < index && !other.piped) : undefined
  // A PowerShell pipeline starts from a string or an expression as often as from a command.
  return !head || MAKES_TEXT.test(head.program) || (dialect === 'pwsh' && program !== 'out-file' && program !== 'tee')
}

/** Whether a call that succeeded has changed a file, with a tool or through the shell. */
export function editsFile(call: PlainCall): boolean {
  const { tool, args } = call
  if (tool === 'str_replace_editor') return isRecord(args) && 'command' in args && args.command !== 'view'
  return EDITING_TOOLS.has(tool) || flatten(readCommand(call, SIGN)?.invocations ?? []).some(edits)
}
