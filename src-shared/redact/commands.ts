import { programOf } from '../shell/invocations'
import { parseScript, TooDeepError } from '../shell/parse'
import type { Command, Dialect, Script } from '../shell/parse'
import { mentionsIn, partOf, readArguments } from './arguments'
import type { InputPlace } from './arguments'
import { lowerCase } from './known-secrets'
import type { Secret } from './known-secrets'
import { fitsSecret, isSecretName } from './names'
import { matchAt } from './spans'

/** Scripts inside a word or a here-document are read to this depth, so no character is read more often. */
const MAX_DEPTH = 4
/** How far back along a pipe, or into a group, the source of a program's input is looked for. */
const MAX_FEEDERS = 8
const PRINTS = /^(?:echo|printf|yes|write-output)$/
const SHELL = /^(?:ssh|su|eval|wsl|(?:ba|da|z|k|a)?sh|(pwsh|powershell|cmd))$/
const BARE_VALUE = /^(?:\$\w+ ?= ?)?(?:@?["'][^]*["']@?|\$\w+)$/
const VARIABLE = /^\$\w+$/
const LIKE_POWERSHELL = /`\r?\n|\$env:|\b[A-Z][a-z]+(?:To)?-[A-Z][a-z]/

const LITERAL = String.raw`"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'`
const LIST_ITEM = new RegExp(String.raw`[fbr]?(${LITERAL})|[\w.]{1,80}(?:\([\w.]{0,80}\))?`, 'g')
/** `['sshpass', '-p', 'x']` and `spawn('mysql', ['-px'])`, in Python, JavaScript, JSON and the like. */
const ARGUMENT_LIST = new RegExp(
  String.raw`[[({]\s{0,80}(?:[\w.]{1,80}, ?)?(?:${LITERAL})(?:\s{0,8},\s{0,80}(?:\[\s{0,80})?(?:${LIST_ITEM.source})){1,100}`,
  'g',
)
const LIST_HINT = /["'],/

/** What a command prints, where that can be told from its words. */
function printedBy({ words, input, source }: Command): string {
  const at = words.findIndex((word) => PRINTS.test(programOf(word)))
  // In PowerShell a bare text or variable is a command, after an assignment too.
  if (at < 0) return input ?? (BARE_VALUE.test(source) ? (words.at(-1) ?? '').replace(/^\$\w+=/, '') : '')
  const args = words.slice(at + 1).filter((word) => !/^-(?:[neE]{1,3}|-)$/.test(word))
  const [format = '', ...values] = args
  if (words[at] !== 'printf' || values.length === 0) return args.join(' ')
  // The format is used again for as long as there are values.
  const parts = format.split(/%[sb]/)
  const slots = Math.max(1, parts.length - 1)
  return values.map((value, n) => (n % slots ? '' : parts[0]) + value + (parts[(n % slots) + 1] ?? '')).join('')
}

/** The commands whose output may be piped into the one at `index`. */
function feedersOf(script: Script, index: number): Command[] {
  const feeders: Command[] = []
  let inBraces = false
  for (const item of script.slice(Math.max(0, index - MAX_FEEDERS), index).reverse()) {
    if (Array.isArray(item)) {
      // A substitution is listed before the command that holds it.
      if (!Array.isArray(item[0]) && item[0]?.joint === '$(') continue
      return [...item.filter((inner): inner is Command => !Array.isArray(inner)), ...feeders]
    }
    feeders.unshift(item)
    inBraces = item.words[0] === '}' || (inBraces && item.words[0] !== '{')
    if (!item.piped && !inBraces) break
  }
  return feeders
}

/** What a command reads, or undefined if that is its script's own input. */
function inputOf({ piped, input, source }: Command, script: Script, index: number): string | undefined {
  if (piped) return feedersOf(script, index).map(printedBy).join('\n')
  const before = script[index - 1]
  if (!Array.isArray(before) || !source.includes('< <(')) return input
  return before.map((inner) => (Array.isArray(inner) ? '' : printedBy(inner))).join('\n')
}

/** One word that is written to a file such as `.vault_password` or `token.txt`. */
function savedSecrets(command: Command): Secret[] {
  const name = command.outputs?.map((path) => programOf(path).replace(/\.txt$/, '')).find(isSecretName)
  const value = name && !/.\./.test(name) ? printedBy(command).trim().replace(/\\n$/, '') : ''
  return /^\S+$/.test(value) ? partOf(value, 0) : []
}

function secretsInInput(input: string, { lines, part }: InputPlace): Secret[] {
  const all = input.split(/\r?\n|(?:\\r)?\\n/).filter((line) => line.trim())
  return (lines === 'first' ? all.slice(0, 1) : all).flatMap((line) => partOf(line.trim(), 0, part))
}

const shellAt = (words: string[]) => words.findIndex((word) => SHELL.test(programOf(word)))

/** `NAME=value` as one word, whose end only the shell's quoting tells. */
function assignedSecrets(words: string[]): Secret[] {
  const script = shellAt(words)
  return words.flatMap((typed, index) => {
    // PowerShell's sign is a word of its own.
    const word = words[index + 1] === '=' && words.length === index + 3 ? words.slice(index).join('') : typed
    const name = /^(?:\$(?:env:)?)?(\w{2,80})=/.exec(word)?.[1]
    if (!name || !isSecretName(name) || (script >= 0 && index > script && /\s/.test(word))) return []
    return partOf(word, word.indexOf('=') + 1).filter(({ value }) => fitsSecret(name, value))
  })
}

/** Collects the secrets that commands are given. Variables and substitutions are collected as typed. */
class SecretReader {
  readonly secrets: Secret[] = []

  /** Gives the way in which the script reads a secret from its own input, if it does. */
  script(text: string, dialect: Dialect, depth: number): InputPlace | undefined {
    try {
      return this.#commands(parseScript(text, dialect, 0), dialect, depth)
    } catch (error) {
      if (!(error instanceof TooDeepError)) throw error
      return this.script(text.replace(/[()`]/g, ' '), dialect, depth)
    }
  }

  /** Finds commands in any text: prose, code, a log, or a script for another shell. */
  text(text: string, dialect: Dialect, depth: number): InputPlace | undefined {
    if (depth > MAX_DEPTH) return undefined
    const lower = lowerCase(text)
    if (LIST_HINT.test(text)) this.#lists(text, dialect, depth)
    let input: InputPlace | undefined
    let done = 0
    for (const mention of mentionsIn(lower, depth > 0)) {
      if (mention < done) continue
      const [from, to] = commandAround(lower, mention, done)
      const reads = this.script(text.slice(from, to), dialect, depth)
      input ??= reads
      done = to
    }
    return input
  }

  words(words: string[], dialect: Dialect, depth: number, input = ''): InputPlace | undefined {
    // PowerShell's `Start-Process` takes all the arguments as one text.
    const split = words.flatMap((word, index) => (/^-Arg/i.test(words[index - 1] ?? '') ? word.split(' ') : word))
    const found = readArguments(split)
    for (const secret of [...found.secrets, ...assignedSecrets(words)]) this.secrets.push(secret)

    const shell = depth < MAX_DEPTH ? SHELL.exec(programOf(words[shellAt(words)])) : null
    const read = (inner: string) =>
      shell ? this.script(inner, shell[1] ? 'pwsh' : 'bash', depth + 1) : this.text(inner, dialect, depth + 1)
    const inWords = words.filter((word) => /[\s,]/.test(word)).map(read)
    if (input) read(input)
    return found.input ?? inWords.find(Boolean)
  }

  #lists(text: string, dialect: Dialect, depth: number): void {
    // Code between double quotes has its own quotes escaped.
    const code = /[[(,] ?\\"/.test(text) ? text.replaceAll('\\"', '"') : text
    for (const [list] of code.matchAll(ARGUMENT_LIST)) {
      const words = Array.from(list.matchAll(LIST_ITEM), ([typed, literal]) =>
        literal ? literal.slice(1, -1).replace(/\\(["'\\])/g, '$1') : `\${${typed}}`,
      )
      this.words(words, dialect, depth + 1)
    }
  }

  #commands(script: Script, dialect: Dialect, depth: number): InputPlace | undefined {
    const unfed = script.map((command, index) => {
      if (Array.isArray(command)) return this.#commands(command, dialect, depth)
      const from = this.secrets.length
      const place = this.words(command.words, dialect, depth, command.input)
      const input = inputOf(command, script, index)
      if (place && input) for (const secret of secretsInInput(input, place)) this.secrets.push(secret)
      for (const secret of savedSecrets(command)) this.secrets.push(secret)
      // The words have lost the quotes that tell `'$x'` from a variable.
      for (const secret of this.secrets.slice(from)) {
        if (VARIABLE.test(secret.value) && !command.source.includes(`'${secret.value}'`)) {
          secret.value = `\${${secret.value.slice(1)}}`
        }
      }
      return input === undefined ? place : undefined
    })
    return unfed.find(Boolean)
  }
}

const MAX_LEAD_CHARS = 400
const FEEDER_START = /\b(?:echo|printf|yes|write-output|cat)\s|(?<=^|[\s;=(])["'][^\n|]{0,200}["'] ?\|/
const REST_OF_COMMAND = /(?:[\\`|]\r?\n|<<[^]*|[^\n])*/y

/** Where the command that a program's name is part of starts and ends. The words before it may be prose. */
function commandAround(lower: string, mention: number, earliest: number): [from: number, to: number] {
  const leadAt = Math.max(earliest, mention - MAX_LEAD_CHARS)
  const lead = lower.slice(leadAt, mention)
  const feeder = lead.includes('|') ? lead.search(FEEDER_START) : -1
  let from = feeder < 0 ? mention : leadAt + feeder
  while (from > earliest && /[\w./:-]/.test(lower.charAt(from - 1))) from--
  // A command in quotes is read as a word, so that it ends where they do.
  if (from > earliest && /["'`]/.test(lower.charAt(from - 1))) from--
  const hasHeredoc = lower.slice(from, mention).includes('<<')
  return [from, hasHeredoc ? lower.length : mention + matchAt(REST_OF_COMMAND, lower, mention).length]
}

/** The secrets that the commands in a text are given. With a dialect, the whole text is also read as a script. */
export function secretsInCommands(text: string, dialect?: Dialect): Secret[] {
  const reader = new SecretReader()
  if (dialect) reader.script(text, dialect, 0)
  reader.text(text, dialect ?? (LIKE_POWERSHELL.test(text) ? 'pwsh' : 'bash'), 0)
  return reader.secrets
}

/** The same for a program and its arguments that no shell reads. */
export function secretsInArguments(words: string[]): Secret[] {
  const reader = new SecretReader()
  reader.words(words, 'bash', 0)
  return reader.secrets
}
