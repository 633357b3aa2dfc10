export type Dialect = 'bash' | 'pwsh'

export interface Command {
  /** Without quotes, escapes and redirections. Variables and substitutions stay as typed. */
  words: string[]
  /** As typed, without a comment. */
  source: string
  /** A here-document or here-string. */
  input?: string
  /** It reads the output of the command before it. */
  piped: boolean
  /** What joins it to the command before: `&&`, `||`, `|` or `;`. The first of a substitution has `$(`. */
  joint: Joint
  /** The files that its standard output is redirected to. */
  outputs?: string[]
}

export type Joint = '&&' | '||' | '|' | ';' | '$('

/** A nested list runs in a subshell: parentheses or a substitution. */
export type Script = (Command | Script)[]

const MAX_NESTING = 20

export class TooDeepError extends Error {}

const GRAMMARS = {
  bash: {
    escape: '\\',
    plain: /[^\s'"\\`$;&|()<>]+/y,
    quoted: /[^"\\`$]+/y,
    separator: /&&|\|\||\|&?|[;&\n]/y,
    blank: /(?:[^\S\n]|\\\r?\n)+|#.*/y,
    redirection: /\d?(?:<<<|<<-?|[<>]&|>>|>\||[<>](?!\())|&>>?/y,
  },
  pwsh: {
    escape: '`',
    plain: /[^\s'"`$;&|(){}<>,]+/y,
    quoted: /[^"`$]+/y,
    separator: /&&|\|\||[|;&\n{}]/y,
    blank: /(?:[^\S\n]|`\r?\n|,)+|#.*|<#[^]*?(?:#>|$)/y,
    redirection: /[\d*]?(?:>&|>>?|<)/y,
  },
}

const SINGLE_QUOTED = /'[^']*'?/y
const ANSI_QUOTED = /\$'(?:[^'\\]|\\[^])*'?/y
const HERE_STRING = /@(['"])\r?\n[^]*?(?:\n\1@|$)/y
const BRACED_VARIABLE = /\$\{[\w:]*\}/y
const ARITHMETIC = /\$?\(\([^()]*\)\)/y
const SPACES = /[ \t]+/y

const JOINTS: Record<string, Joint> = { '&&': '&&', '||': '||', '|': '|', '|&': '|' }
const TO_FILE = /^[1&*]?>[>|]?$/

/** Finds the commands in a script. It takes any text, and goes over each character once per level of nesting. */
class Parser {
  #at = 0
  #heredocs: { command: Command; end: string; expands: boolean }[] = []
  readonly #text: string
  readonly #bash: boolean
  readonly #grammar: (typeof GRAMMARS)[Dialect]
  #depth: number

  constructor(text: string, dialect: Dialect, depth: number) {
    this.#text = text
    this.#bash = dialect === 'bash'
    this.#grammar = GRAMMARS[dialect]
    this.#depth = depth
  }

  script(closer?: string, joint: Joint = '$('): Script {
    if (++this.#depth > MAX_NESTING) throw new TooDeepError()
    const script: Script = []
    let command: Command = { words: [], source: '', piped: false, joint }
    let start = -1
    let end = 0
    /** For each open PowerShell block, whether a pipe feeds it. */
    const blocks: boolean[] = []
    const finish = (afterPipe: boolean) => {
      const piped = afterPipe || blocks.at(-1) === true
      if (start < 0) return void (command.piped ||= piped)
      command.source = this.#text.slice(start, end)
      script.push(command)
      command = { words: [], source: '', piped, joint: ';' }
      start = -1
    }

    while (this.#at < this.#text.length) {
      if (this.#take(this.#grammar.blank)) continue
      const from = this.#at
      const char = this.#text[from]
      if (char === closer || char === ')') {
        this.#at++
        if (char === closer) break
        finish(false)
        continue
      }
      if (!this.#redirection(command, script)) {
        const separator = this.#take(this.#grammar.separator)
        if (separator) {
          if (separator === '{') blocks.push(command.piped)
          if (separator === '}' && blocks.pop() && start < 0) command.piped = false
          finish(separator === '|' || separator === '|&')
          command.joint = JOINTS[separator] ?? command.joint
          if (separator === '\n') this.#readHeredocs(script)
          continue
        }
        if (this.#bash && char === '(' && !this.#take(ARITHMETIC)) {
          finish(false)
          this.#at++
          script.push(this.script(')', command.joint))
          command.joint = ';'
          continue
        }
        if (this.#at === from) command.words.push(this.#word(script, closer))
      }
      if (start < 0) start = from
      end = this.#at
    }
    finish(false)
    this.#depth--
    return script
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at
    if (!pattern.test(this.#text)) return ''
    const taken = this.#text.slice(this.#at, pattern.lastIndex)
    this.#at = pattern.lastIndex
    return taken
  }

  #redirection(command: Command, script: Script): boolean {
    const operator = this.#take(this.#grammar.redirection)
    if (!operator) return false
    this.#take(SPACES)
    const from = this.#at
    const target = this.#word(script)
    if (TO_FILE.test(operator)) (command.outputs ??= []).push(target)
    else if (operator.endsWith('<<<')) command.input = target
    else if (operator.includes('<<')) {
      this.#heredocs.push({ command, end: target, expands: this.#at - from === target.length })
    }
    return true
  }

  #readHeredocs(script: Script): void {
    for (const { command, end, expands } of this.#heredocs.splice(0)) {
      const from = this.#at
      let to = this.#text.length
      while (this.#at < this.#text.length) {
        const lineStart = this.#at
        this.#at = this.#text.indexOf('\n', lineStart) + 1 || this.#text.length
        if (this.#text.slice(lineStart, this.#at).trim() !== end) continue
        to = lineStart
        break
      }
      command.input = this.#text.slice(from, to)
      if (!expands) continue
      const body = new Parser(command.input, 'bash', this.#depth)
      while (body.#at < command.input.length) body.#doubleQuoted(script)
    }
  }

  #word(script: Script, closer?: string): string {
    const hereString = this.#bash ? '' : this.#take(HERE_STRING)
    if (hereString) return hereString.slice(2, -2).trim()
    let word = ''
    for (;;) {
      word += this.#take(this.#grammar.plain)
      const char = this.#text[this.#at]
      if (char === undefined || char === closer) return word
      if (char === "'") word += this.#take(SINGLE_QUOTED).slice(1, -1)
      else if (char === '"') {
        this.#at++
        word += this.#doubleQuoted(script)
      } else if (char === this.#grammar.escape) word += this.#escaped()
      else if (this.#bash && this.#text.startsWith("$'", this.#at)) {
        word += this.#take(ANSI_QUOTED).slice(2, -1).replaceAll('\\n', '\n')
      } else if (char === '$' || char === '`' || this.#opensGroup()) word += this.#expansion(script)
      else return word
    }
  }

  #opensGroup(): boolean {
    const char = this.#text[this.#at]
    return this.#bash ? (char === '<' || char === '>') && this.#text[this.#at + 1] === '(' : char === '('
  }

  #escaped(): string {
    this.#at += this.#text.startsWith('\r\n', this.#at + 1) ? 3 : 2
    const char = this.#text[this.#at - 1] ?? ''
    return char === '\n' ? '' : char
  }

  #doubleQuoted(script: Script): string {
    let text = ''
    for (;;) {
      text += this.#take(this.#grammar.quoted)
      const char = this.#text[this.#at]
      if (char === undefined || char === '"') break
      if (char !== this.#grammar.escape) text += this.#expansion(script)
      else {
        const escaped = this.#escaped()
        text += this.#bash && !'$`"\\'.includes(escaped) ? char + escaped : escaped
      }
    }
    this.#at++
    return text
  }

  /** Passes over a variable or a substitution, adds the commands in it to `script`, and returns it as typed. */
  #expansion(script: Script): string {
    const from = this.#at
    const whole = this.#take(BRACED_VARIABLE) || (this.#bash && this.#take(ARITHMETIC))
    if (whole) return whole
    const char = this.#text[this.#at++]
    if (char === '`') script.push(this.script('`'))
    else if (char === '(') script.push(this.script(')'))
    else if (this.#text[this.#at] === '(') {
      this.#at++
      script.push(this.script(')'))
    }
    return this.#text.slice(from, this.#at)
  }
}

/** Throws `TooDeepError` past `MAX_NESTING` levels, counted on from `depth`. */
export const parseScript = (text: string, dialect: Dialect, depth: number, joint: Joint = ';'): Script =>
  new Parser(text, dialect, depth).script(undefined, joint)
