import type { PlainCall } from '../plain-call'
import { isRecord } from '../records'
import { parseScript, TooDeepError } from './parse'
import type { Command, Dialect, Script } from './parse'

/** `other` is inside a program that this does not know, such as a container, where paths mean something else. */
type Place = 'local' | 'remote' | 'other'

/** A command with `sudo`, `env` and the like taken off its front. */
export interface Invocation extends Command {
  /** In lower case, without its folder and `.exe`. */
  program: string
  /** The variables that it sets for later commands, as `name=value`. */
  assignments: string[]
  dialect: Dialect
  place: Place
  /** What it runs inside, such as `ssh robot `. */
  via: string
  /** The programs that it runs under, such as `sudo` and `ssh`, among their options. */
  wrappers: string[]
}

export type Invocations = (Invocation | Invocations)[]

export interface ShellCall {
  command: string
  dialect: Dialect
  workdir?: string
}

const MAX_WRAPPERS = 20
const ASSIGNMENT = /^[A-Za-z_]\w*=/
const KEYWORDS = new Set(['!', '{', 'if', 'then', 'elif', 'else', 'while', 'until', 'do', 'export', 'local'])
const BASH_NAMES = /^(?:ba|da|z|k|a)?sh$/
const PWSH_NAMES = /^(?:pwsh|powershell)$/
const GIT_OPTION_WITH_VALUE = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace|config-env))$/
const SSH_OPTION_WITH_VALUE = /^-[A-Za-z]*[BbcDEeFIiJLlmOoPpQRSWw]$/

/** Programs that run the rest of their line, with those of their options that take a value. */
const WRAPPERS = new Map([
  ['sudo', /^(?:-[A-Za-z]*[CDghpRrTtUu]|--(?:user|group|chdir))$/],
  ['doas', /^-[Cu]$/],
  ['env', /^(?:-[Cu]|--(?:chdir|unset))$/],
  ['nice', /^-n$/],
  ['ionice', /^-[cn]$/],
  ['timeout', /^(?:-[ks]|--(?:kill-after|signal))$/],
  ['xargs', /^-[adEILnPs]$/],
  ['sshpass', /^-[dfPp]$/],
  ['stdbuf', /^-[eio]$/],
  ['wsl', /^(?:-[du]|--(?:cd|distribution|user))$/],
  ...['builtin', 'command', 'exec', 'nohup', 'setsid', 'time'].map((name) => [name, /^$/] as const),
])

export function shellCallOf({ tool, args }: Pick<PlainCall, 'tool' | 'args'>): ShellCall | undefined {
  if ((tool !== 'bash' && tool !== 'pwsh') || !isRecord(args) || typeof args.command !== 'string') return undefined
  return { command: args.command, dialect: tool, workdir: typeof args.workdir === 'string' ? args.workdir : undefined }
}

export function programOf(word = ''): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase()
  return name.endsWith('.exe') ? name.slice(0, -4) : name
}

/** The index of the first word from `from` that is neither an option nor an option's value. */
function afterOptions(words: string[], from: number, takesValue: RegExp): number {
  let index = from
  for (let word = words[index]; word?.startsWith('-'); word = words[index]) index += takesValue.test(word) ? 2 : 1
  return index
}

export const gitSubcommandAt = (words: string[]): number => afterOptions(words, 1, GIT_OPTION_WITH_VALUE)

function unwrap(words: string[]): string[] {
  let index = 0
  for (let round = 0; round < MAX_WRAPPERS; round++) {
    while (KEYWORDS.has(words[index] ?? '') || ASSIGNMENT.test(words[index] ?? '')) index++
    const program = programOf(words[index])
    const takesValue = WRAPPERS.get(program)
    if (!takesValue) break
    index = afterOptions(words, index + 1, takesValue) + (program === 'timeout' ? 1 : 0)
  }
  return index === 0 ? words : words.slice(index)
}

type Meaning = Pick<Invocation, 'words' | 'assignments'>

function bashCommand(command: Command): Meaning {
  const words = unwrap(command.words)
  return { words, assignments: words.length === 0 ? command.words.filter((word) => ASSIGNMENT.test(word)) : [] }
}

/** In `$name = git clean -f`, what follows the sign is a command as well as a value. */
function pwshAssignment({ words }: Command): Meaning | undefined {
  const [, name, value] = /^\$(\w+) ?= ?(.+)/.exec(words.join(' ')) ?? []
  if (value === undefined) return undefined
  const runs = words[1] === '=' && words.length > 3
  return { words: runs ? words.slice(2) : words, assignments: [`${name}=${runs ? `$(${value})` : value}`] }
}

interface Nested {
  text: string | undefined
  dialect: Dialect
  place: Place
  /** How many words come before the script. */
  from: number
}

/** Puts back the quotes that a script given as several words has lost. */
const rejoin = (words: string[]): string =>
  words.length === 1 ? (words[0] ?? '') : words.map((word) => (/\s/.test(word) ? `'${word}'` : word)).join(' ')

/** The script that a command hands to another shell. */
function nestedScript({ program, words, input, dialect, place }: Invocation): Nested | undefined {
  const rest = (from: number) => (from < words.length ? words.slice(from).join(' ') : input)
  if (/^(?:eval|iex|invoke-expression)$/.test(program)) return { text: rest(1), dialect, place, from: 1 }
  if (program === 'git' && words[1] === 'submodule' && words.includes('foreach')) {
    const from = afterOptions(words, words.indexOf('foreach') + 1, /^$/)
    return { text: rest(from), dialect: 'bash', place, from }
  }
  if (program === 'ssh') {
    const from = afterOptions(words, afterOptions(words, 1, SSH_OPTION_WITH_VALUE) + 1, SSH_OPTION_WITH_VALUE)
    const text = input !== undefined && BASH_NAMES.test(programOf(words[from])) ? input : rest(from)
    return { text, dialect: 'bash', place: place === 'other' ? place : 'remote', from }
  }
  if (program === 'cmd' || PWSH_NAMES.test(program)) {
    const from = words.findIndex((word) => /^(?:\/[ck]|-c|-com\w*)$/i.test(word)) + 1
    return from ? { text: rejoin(words.slice(from)), dialect: 'pwsh', place, from } : undefined
  }
  const shell = program === 'su' ? 0 : words.findIndex((word) => BASH_NAMES.test(programOf(word)))
  if (shell < 0) return undefined
  const flag = words.findIndex((word, index) => index > shell && /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word))
  const from = flag < 0 ? words.length : afterOptions(words, flag + 1, /^-o$/)
  if (flag < 0 && afterOptions(words, shell + 1, /^-[a-z]*o$/) < words.length) return undefined
  return { text: words[from] ?? input, dialect: 'bash', place: shell === 0 ? place : 'other', from }
}

type Setting = Pick<Invocation, 'dialect' | 'place' | 'via' | 'wrappers'>

function expand(script: Script, setting: Setting, depth: number): Invocations {
  return script.map((command) => {
    if (Array.isArray(command)) return expand(command, setting, depth + 1)
    const { words, assignments } = (setting.dialect === 'pwsh' && pwshAssignment(command)) || bashCommand(command)
    const { source, input, piped, joint, outputs } = command
    const { dialect, place, via } = setting
    const wrappers = [...setting.wrappers, ...command.words.slice(0, -words.length).map(programOf)]
    const program = programOf(words[0])
    const invocation = {
      words,
      source,
      input,
      piped,
      joint,
      outputs,
      program,
      assignments,
      dialect,
      place,
      via,
      wrappers,
    }
    const nested = nestedScript(invocation)
    if (!nested?.text) return invocation
    const inner = {
      dialect: nested.dialect,
      place: nested.place,
      via: `${via}${words.slice(0, nested.from).join(' ')} `,
      wrappers: [...wrappers, program],
    }
    return expand(parseScript(nested.text, nested.dialect, depth + 1, joint), inner, depth + 1)
  })
}

/** Everything that a shell call would run, in order. Undefined when it is nested too deeply to tell. */
export function invocationsOf({ command, dialect }: ShellCall): Invocations | undefined {
  try {
    return expand(parseScript(command, dialect, 0), { dialect, place: 'local', via: '', wrappers: [] }, 0)
  } catch (error) {
    if (error instanceof TooDeepError) return undefined
    throw error
  }
}

export const flatten = (invocations: Invocations): Invocation[] =>
  invocations.flatMap((item) => (Array.isArray(item) ? flatten(item) : item))
