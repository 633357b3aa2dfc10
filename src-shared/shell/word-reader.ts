import type { Allowance } from './braces'
import { GRAMMARS, PWSH } from './grammar'
import type { Dialect } from './grammar'

const ANSI_QUOTED = /\$'(?:[^'\\]|\\[^])*'?/y
const BRACED_VARIABLE = /\$\{[\w:]*\}/y
export const ARITHMETIC = /\$?\(\([^()]*\)\)/y

/** Reads a script's words, and adds the commands in their substitutions to the script that it is given. */
export abstract class WordReader<Script extends { push(inner: Script): unknown }> {
  protected at = 0
  protected readonly text: string
  protected readonly bash: boolean
  protected readonly grammar: (typeof GRAMMARS)[Dialect]
  protected readonly allowance: Allowance | undefined
  protected depth: number
  /** The last word with its quoted parts blanked out, if it has an open brace outside them. */
  protected unquoted = ''

  constructor(text: string, dialect: Dialect, depth: number, allowance?: Allowance) {
    this.allowance = allowance
    this.text = text
    this.bash = dialect === 'bash'
    this.grammar = GRAMMARS[dialect]
    this.depth = depth
  }

  abstract script(closer: string): Script

  protected abstract findSubstitutions(text: string, script: Script): void

  protected take(pattern: RegExp): string {
    pattern.lastIndex = this.at
    if (!pattern.test(this.text)) return ''
    const taken = this.text.slice(this.at, pattern.lastIndex)
    this.at = pattern.lastIndex
    return taken
  }

  protected word(script: Script, closer?: string, inExpression = false): string {
    const hereString = this.bash ? '' : this.take(PWSH.hereString)
    if (hereString[1] === '"') this.findSubstitutions(hereString, script)
    if (hereString) return hereString.slice(2, -2).trim()
    let word = ''
    let unquoted = ''
    for (;;) {
      const plain = this.take(inExpression ? PWSH.operand : this.grammar.plain)
      if (unquoted || plain.includes('{')) unquoted = unquoted.padEnd(word.length) + plain
      word += plain
      const char = this.text[this.at]
      if (char === undefined || char === closer) break
      if (char === "'") word += this.take(this.grammar.singleQuoted).slice(1, -1).replaceAll("''", "'")
      else if (char === '"') {
        this.at++
        word += this.doubleQuoted(script)
      } else if (char === this.grammar.escape) word += this.#escaped()
      else if (this.bash && this.text.startsWith("$'", this.at)) {
        word += this.take(ANSI_QUOTED).slice(2, -1).replaceAll('\\n', '\n')
      } else if (char === '$' || char === '`' || this.#opensGroup()) word += this.#expansion(script)
      else break
    }
    this.unquoted = unquoted
    return word
  }

  #opensGroup(): boolean {
    const char = this.text[this.at]
    return this.bash ? (char === '<' || char === '>') && this.text[this.at + 1] === '(' : char === '('
  }

  #escaped(): string {
    this.at += this.text.startsWith('\r\n', this.at + 1) ? 3 : 2
    const char = this.text[this.at - 1] ?? ''
    return char === '\n' ? '' : char
  }

  protected doubleQuoted(script: Script): string {
    let text = ''
    for (;;) {
      text += this.take(this.grammar.quoted)
      const char = this.text[this.at]
      if (!this.bash && this.text.startsWith('""', this.at)) text += this.text[(this.at += 2) - 1]
      else if (char === undefined || char === '"') break
      else if (char !== this.grammar.escape) text += this.#expansion(script)
      else {
        const escaped = this.#escaped()
        if (this.bash) text += '$`"\\'.includes(escaped) ? escaped : char + escaped
        else text += PWSH.escapes[escaped] ?? escaped
      }
    }
    this.at++
    return text
  }

  /** Passes over a variable or a substitution, adds the commands in it to `script`, and returns it as typed. */
  #expansion(script: Script): string {
    const from = this.at
    const whole = this.take(BRACED_VARIABLE) || (this.bash && this.take(ARITHMETIC))
    if (whole) return whole
    const char = this.text[this.at++]
    if (char === '`') script.push(this.script('`'))
    else if (char === '(') script.push(this.script(')'))
    else if (this.text[this.at] === '(') {
      this.at++
      script.push(this.script(')'))
    }
    return this.text.slice(from, this.at)
  }
}
