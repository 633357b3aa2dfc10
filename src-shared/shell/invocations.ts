import type { PlainCall } from '../plain-call'
import { isRecord } from '../records'
import { newAllowance } from './braces'
import type { Allowance } from './braces'
import { TooDeepError } from './grammar'
import { nestedScript } from './nested'
import { parseScript } from './parse'
import type { Command, Dialect, Script } from './parse'
import { programOf } from './words'
import { ASSIGNMENT, unwrap } from './wrappers'
import type { Unwrapped } from './wrappers'

export { gitSubcommandAt, programOf } from './words'

/** `other` is inside a container, where paths mean something else. */
type Place = 'local' | 'remote' | 'other'

/** A command with `sudo`, `env` and the like taken off its front. */
export interface Invocation extends Command {
  /** In lower case, without its folder and `.exe`. Empty for what runs no program, such as an assignment. */
  program: string
  /** The variables that it sets for later commands, as `name=value`. */
  assignments: string[]
  dialect: Dialect
  place: Place
  /** What it runs inside, such as `ssh robot `. */
  via: string
  /** The programs that it runs under, such as `sudo` and `ssh`, among their options. */
  wrappers: string[]
  /** The words that were taken off its front, as they were. */
  lead: string[]
  /** Texts given to what it runs under, any of which might be run too. */
  beside: string[]
  /** What `xargs` or the like replaces in it with an item of a list. Empty when the items are added at its end. */
  placeholder?: string
  /** The command that hands the script that it is in to another shell. */
  outer?: Invocation
}

export type Invocations = (Invocation | Invocations)[]

export interface ShellCall {
  command: string
  dialect: Dialect
  workdir?: string
}

const LIST_OF_TEXTS = /^@?\(\s*(?:(?:'[^']*'|"[^"]*")[\s,]*)+\)$/

export function shellCallOf({ tool, args }: Pick<PlainCall, 'tool' | 'args'>): ShellCall | undefined {
  if ((tool !== 'bash' && tool !== 'pwsh') || !isRecord(args) || typeof args.command !== 'string') return undefined
  return { command: args.command, dialect: tool, workdir: typeof args.workdir === 'string' ? args.workdir : undefined }
}

type Meaning = Unwrapped & Pick<Invocation, 'program' | 'assignments'> & { taken: number }

function bashCommand({ words: typed }: Pick<Command, 'words'>): Meaning {
  const { words, folder, elsewhere, placeholder } = unwrap(typed)
  const assignments = words.length === 0 ? typed.filter((word) => ASSIGNMENT.test(word)) : []
  const taken = typed.length - words.length
  return { words, folder, elsewhere, placeholder, assignments, taken, program: programOf(words[0]) }
}

/** A command gets each text of `@('a', 'b')` as an argument. */
const spread = (word: string): string[] =>
  LIST_OF_TEXTS.test(word) ? (word.match(/'[^']*'|"[^"]*"/g) ?? []).map((text) => text.slice(1, -1)) : [word]

/** In `$name = git clean -f`, what follows the sign is a command as well as a value. */
function pwshCommand({ words, source, statement }: Command): Meaning {
  const { kind, word: from = words.length, char = source.length } = statement ?? {}
  const [, name] = (from > 1 && /^\$(?:script:|global:)?((?:env:)?\w+)$/i.exec(words[0] ?? '')) || []
  const isText = kind === 'expression' && words.length === from + 1
  const value = words[1] !== '=' ? '$()' : isText ? words[from] : `$(${source.slice(char)})`
  const assignments = name ? [`${name}=${value}`] : []
  if (kind !== 'command') {
    return { words, assignments, taken: 0, program: kind === 'keyword' ? programOf(words[from]) : '' }
  }
  const meaning = bashCommand({ words: words.slice(from).flatMap(spread) })
  return { ...meaning, assignments, taken: from + meaning.taken }
}

type Setting = Pick<
  Invocation,
  'dialect' | 'place' | 'via' | 'wrappers' | 'beside' | 'placeholder' | 'outputs' | 'outer'
>

/** What runs in another folder is listed as a subshell that goes there first. */
function inFolder(folder: string | undefined, outer: Invocation, inner: Invocation | Invocations) {
  if (folder === undefined) return inner
  const cd = { words: ['cd', folder], source: `cd ${folder}`, program: 'cd', assignments: [], lead: [], beside: [] }
  return [{ ...outer, ...cd, input: undefined, outputs: undefined, placeholder: undefined }, inner]
}

function expandOne(command: Command, setting: Setting, depth: number, allowance: Allowance): Invocation | Invocations {
  const { dialect, via } = setting
  const meaning = dialect === 'pwsh' ? pwshCommand(command) : bashCommand(command)
  const { words, program } = meaning
  const lead = words.length > 0 ? command.words.slice(0, meaning.taken) : []
  const invocation: Invocation = {
    words,
    source: command.source,
    input: command.input,
    inputFile: command.inputFile,
    outer: setting.outer,
    piped: command.piped,
    joint: command.joint,
    outputs: command.outputs ?? setting.outputs,
    statement: command.statement,
    block: command.block,
    program,
    assignments: meaning.assignments,
    dialect,
    place: meaning.elsewhere ? 'other' : setting.place,
    via,
    wrappers: lead.length > 0 ? [...setting.wrappers, ...lead.map(programOf)] : setting.wrappers,
    lead,
    beside: lead.length > 0 ? [...setting.beside, ...lead.filter((word) => /\s/.test(word))] : setting.beside,
    placeholder: meaning.placeholder ?? setting.placeholder,
  }
  const nested = program ? nestedScript(invocation) : undefined
  if (!nested?.text) return inFolder(meaning.folder, invocation, invocation)

  const before = words.slice(0, nested.from)
  const unread = [...before.filter((word) => /\s/.test(word)), ...(nested.beside ?? [])]
  if (command.input && command.input !== nested.text) unread.push(command.input)
  const inner: Setting = {
    dialect: nested.dialect ?? dialect,
    place: nested.place ?? invocation.place,
    via: `${via}${before.join(' ')} `,
    wrappers: [...invocation.wrappers, program],
    beside: [...invocation.beside, ...unread.filter(Boolean)],
    placeholder: nested.placeholder ?? invocation.placeholder,
    outputs: invocation.outputs,
    outer: invocation,
  }
  const script = parseScript(nested.text, inner.dialect, depth + 1, command.joint, allowance)
  return inFolder(nested.folder ?? meaning.folder, invocation, expand(script, inner, depth + 1, allowance))
}

const expand = (script: Script, setting: Setting, depth: number, allowance: Allowance): Invocations =>
  script.map((item) =>
    Array.isArray(item) ? expand(item, setting, depth + 1, allowance) : expandOne(item, setting, depth, allowance),
  )

function withinLimits(read: (allowance: Allowance) => Invocations): Invocations | undefined {
  try {
    return read(newAllowance())
  } catch (error) {
    if (error instanceof TooDeepError) return undefined
    throw error
  }
}

/** The commands of a script. Undefined when it is nested too deeply, or expands too far, to tell. */
export function readCommands(script: string, dialect: Dialect): Invocations | undefined {
  const setting: Setting = { dialect, place: 'local', via: '', wrappers: [], beside: [] }
  return withinLimits((allowance) => expand(parseScript(script, dialect, 0, ';', allowance), setting, 0, allowance))
}

/** The rules, the outcome and the control loop ask about the same command in turn, and none changes the answer. */
let latest: { command: string; dialect: Dialect; invocations: Invocations | undefined } | undefined

/** Everything that a shell call would run, in order. */
export function invocationsOf({ command, dialect }: ShellCall): Invocations | undefined {
  if (latest?.command === command && latest.dialect === dialect) return latest.invocations
  const invocations = readCommands(command, dialect)
  latest = { command, dialect, invocations }
  return invocations
}

/** What some of a command's words would run, were they a command that it starts in `folder`. */
export function startedBy(outer: Invocation, words: string[], folder?: string): Invocations | undefined {
  const statement = { kind: 'command', word: 0, char: 0 } as const
  const command = { ...outer, words, statement }
  return withinLimits((allowance) => [inFolder(folder, outer, expandOne(command, outer, 0, allowance))])
}

export function flatten(invocations: Invocations, into: Invocation[] = []): Invocation[] {
  for (const item of invocations) {
    if (Array.isArray(item)) flatten(item, into)
    else into.push(item)
  }
  return into
}
