import type { PlainCall } from '#shared/plain-call'
import { flatten, gitSubcommandAt } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import { readCommand } from '../read-command'

/** Any other tool, an MCP server's included, may have changed the workspace. */
const READING_TOOLS = new Set([
  'read',
  'read_image',
  'glob',
  'grep',
  'skill',
  'todo_write',
  'web_search',
  'web_fetch',
  'runtime_env',
  'status_check',
])

const names = (list: string) => new Set(list.split(' '))

/** These write no file and start no program, unless an option in `DOES_MORE` says so. */
const READERS = names(
  'cat head tail nl wc cut tr grep egrep fgrep rg ls find stat du diff cmp jq echo printf pwd cd which ' +
    'get-content get-childitem get-item dir test-path select-string select-object measure-object sort-object ' +
    'format-table format-list out-string write-output get-location set-location',
)
const GIT_READERS = names('log show diff status blame grep ls-files rev-parse')
const DOES_MORE = /^-(?:delete|exec|ok|fprint|fls|O|-pre\b|-output|-open-files|-ext-diff)/
/** What could hide another option or another program, or send text to a file. */
const UNCLEAR = /[$`>]|<\(/
const HARMLESS = />(?:&\d| ?\/dev\/null| ?\$null)(?=[\s;|&]|$)/g
/** In PowerShell an argument in brackets is code. */
const PWSH_CODE = /[({]/
const QUOTED = /'[^']*'|"[^"]*"/g

/** As in `sed -n 10,20p`. Other scripts and options can write. */
const printsLines = ([, option, script = '', ...files]: string[]) =>
  option === '-n' && /^[\d,+]+p$/.test(script) && !files.some((file) => file.startsWith('-'))

function reads({ program, words, lead, outer, source, dialect }: Invocation): boolean {
  // With a folder in its name it is some other program.
  if (outer || lead.length > 0 || words[0]?.toLowerCase() !== program || words.some((word) => DOES_MORE.test(word)))
    return false
  if (dialect === 'pwsh' && PWSH_CODE.test(source.replace(QUOTED, ''))) return false
  if (program === 'git') return !words.includes('-c') && GIT_READERS.has(words[gitSubcommandAt(words)] ?? '')
  return program === 'sed' ? printsLines(words) : READERS.has(program)
}

/** Whether a call has surely left the workspace as it was. */
export function onlyReads(call: Pick<PlainCall, 'tool' | 'args'>): boolean {
  const read = readCommand(call)
  if (!read) return READING_TOOLS.has(call.tool)
  return !UNCLEAR.test(read.command.replace(HARMLESS, '')) && flatten(read.invocations).every(reads)
}
