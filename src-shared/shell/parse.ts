import { expandBraces } from './braces'
import type { Allowance } from './braces'
import { PWSH, TooDeepError } from './grammar'
import type { Dialect } from './grammar'
import { ARITHMETIC, WordReader } from './word-reader'

export type { Dialect }
export { TooDeepError }

export interface Command {
  /** Without quotes, escapes and redirections. Variables and substitutions stay as typed. */
  words: string[]
  /** As typed, without a comment. */
  source: string
  /** A here-document or here-string. */
  input?: string
  /** The file that its standard input is redirected from. */
  inputFile?: string
  /** It reads the output of the command before it. */
  piped: boolean
  /** What joins it to the command before: `&&`, `||`, `|` or `;`. The first of a substitution has `$(`. */
  joint: Joint
  /** The files that its standard output is redirected to. */
  outputs?: string[]
  /** In PowerShell, what follows any `$name =` or `return`. */
  statement?: Statement
  /** Where the innermost PowerShell block around it opens. */
  block?: number
}

interface Statement {
  kind: 'command' | 'expression' | 'keyword'
  /** How many words, and how many characters of the source, come before it. */
  word: number
  char: number
}

/** An open PowerShell block. */
interface Block {
  at: number
  piped: boolean
  /** The command that it is an argument of, which goes on after it. */
  owner?: Command
  /** It is the body of a `switch`, where a bare word is a label. */
  hasLabels: boolean
}

export type Joint = '&&' | '||' | '|' | ';' | '$('

/** A nested list runs in a subshell: parentheses or a substitution. */
export type Script = (Command | Script)[]

const MAX_NESTING = 20

const PLUS = /\+/y
const SPACES = /[ \t]+/y

const JOINTS: Record<string, Joint> = { '&&': '&&', '||': '||', '|': '|', '|&': '|' }
const TO_FILE = /^[1&*]?>[>|]?$/

const keywordOf = ({ statement, words }: Command): string | undefined =>
  statement?.kind === 'keyword' ? words[statement.word]?.toLowerCase() : undefined

/** Finds the commands in a script. It takes any text, and goes over each character once per level of nesting. */
class Parser extends WordReader<Script> {
  #heredocs: { command: Command; end: string; expands: boolean }[] = []

  script(closer?: string, joint: Joint = '$('): Script {
    if (++this.depth > MAX_NESTING) throw new TooDeepError()
    const script: Script = []
    let command: Command = { words: [], source: '', piped: joint === '|', joint }
    let start = -1
    let end = 0
    /** The source so far of a command that goes on after a block. */
    let resumed: string | undefined
    let called = false
    const blocks: Block[] = []
    const finish = (afterPipe: boolean) => {
      const piped = afterPipe || blocks.at(-1)?.piped === true
      called = false
      if (start < 0) return void (command.piped ||= piped)
      if (end > start) command.source = (resumed ?? '') + this.text.slice(start, end)
      if (resumed === undefined) script.push(command)
      command = { words: [], source: '', piped, joint: ';' }
      resumed = undefined
      start = -1
    }
    const closeBlock = () => {
      const { owner, at = 0 } = blocks.pop() ?? {}
      command.piped = blocks.at(-1)?.piped === true
      if (!owner) return
      // The commands in a block are listed apart, so that they are no part of their owner's text.
      const block = this.text.slice(at, this.at)
      command = owner
      resumed = owner.source + (/\s/.test(block) ? ' {}' : block)
      start = end = this.at
    }

    while (this.at < this.text.length) {
      if (this.take(this.grammar.blank)) continue
      const from = this.at
      const char = this.text[from]
      if (char === closer || char === ')') {
        this.at++
        if (char === closer) break
        finish(false)
        continue
      }
      if (!this.bash && !command.statement && resumed === undefined) {
        if (this.take(PWSH.call)) {
          called = true
          continue
        }
        const { at = 0, hasLabels = false } = blocks.at(-1) ?? {}
        const isHead = !called && this.#statementHead(command, this.text[at - 1] === '@')
        if (!isHead && !/[|;&\n{}]/.test(char ?? '')) {
          const word = command.words.length
          const kind = called ? 'command' : hasLabels ? 'expression' : this.#statementKind(command)
          command.statement = { kind, word, char: start < 0 ? 0 : from - start }
        }
      }
      if (this.at === from && !this.#redirection(command, script)) {
        const separator = this.take(this.grammar.separator)
        if (separator) {
          const { piped, statement } = command
          const owner = statement && statement.kind !== 'keyword' ? command : undefined
          if (separator === '{') blocks.push({ at: from, piped, owner, hasLabels: keywordOf(command) === 'switch' })
          finish(separator === '|' || separator === '|&')
          command.joint = JOINTS[separator] ?? command.joint
          if (separator === '}') closeBlock()
          if (separator === '\n') this.#readHeredocs(script)
          continue
        }
        if (this.bash && char === '(' && !this.take(ARITHMETIC)) {
          finish(false)
          this.at++
          script.push(this.script(')', command.joint))
          Object.assign(command, { joint: ';', piped: false })
          continue
        }
        if (this.at === from) this.#addWord(command, script, closer)
      }
      if (start < 0 && blocks.length > 0) command.block = blocks.at(-1)?.at
      if (start < 0) start = from
      end = this.at
      if (keywordOf(command) === 'param' && command.words.length > 1) finish(false)
    }
    finish(false)
    this.depth--
    return script
  }

  /** Takes a `$name =`, a table's `key =` or a `return`, after each of which a statement begins anew. */
  #statementHead({ words }: Command, inTable: boolean): boolean {
    for (const pattern of inTable && words.length === 0 ? [PWSH.key] : [PWSH.assignment, PWSH.handsOn]) {
      pattern.lastIndex = this.at
      const [whole, ...parts] = pattern.exec(this.text) ?? []
      if (whole === undefined) continue
      words.push(...(parts.length > 0 ? parts : [whole]))
      this.at += whole.length
      return true
    }
    return false
  }

  /** Takes the keyword, if the statement begins with one. After a pipe, `foreach` is a command. */
  #statementKind({ words, joint }: Command): Statement['kind'] {
    const keyword = joint === '|' ? '' : this.take(PWSH.keyword)
    if (keyword) {
      words.push(keyword)
      return 'keyword'
    }
    PWSH.expression.lastIndex = this.at
    return PWSH.expression.test(this.text) ? 'expression' : 'command'
  }

  #addWord({ words, statement }: Command, script: Script, closer?: string): void {
    const inExpression = statement?.kind === 'expression'
    const word = (inExpression && this.take(PLUS)) || this.word(script, closer, inExpression)
    if (!this.bash || !this.allowance || !this.unquoted || (words.length === 0 && /^\w+=/.test(word))) words.push(word)
    else for (const one of expandBraces(word, this.unquoted, this.allowance)) words.push(one)
  }

  #redirection(command: Command, script: Script): boolean {
    const operator = this.take(this.grammar.redirection)
    if (!operator) return false
    this.take(SPACES)
    const from = this.at
    const target = this.word(script)
    if (TO_FILE.test(operator)) (command.outputs ??= []).push(target)
    else if (operator === '<' || operator === '0<') command.inputFile = target
    else if (operator.endsWith('<<<')) command.input = target
    else if (operator.includes('<<')) {
      this.#heredocs.push({ command, end: target, expands: this.at - from === target.length })
    }
    return true
  }

  #readHeredocs(script: Script): void {
    for (const { command, end, expands } of this.#heredocs.splice(0)) {
      const from = this.at
      let to = this.text.length
      while (this.at < this.text.length) {
        const lineStart = this.at
        this.at = this.text.indexOf('\n', lineStart) + 1 || this.text.length
        if (this.text.slice(lineStart, this.at).trim() !== end) continue
        to = lineStart
        break
      }
      command.input = this.text.slice(from, to)
      if (expands) this.findSubstitutions(command.input, script)
    }
  }

  protected findSubstitutions(text: string, script: Script): void {
    const body = new Parser(text, this.bash ? 'bash' : 'pwsh', this.depth, this.allowance)
    while (body.at < text.length) body.doubleQuoted(script)
  }
}

/** Throws `TooDeepError` past `MAX_NESTING` levels, counted on from `depth`. Braces are expanded if given an `allowance`. */
export const parseScript = (
  text: string,
  dialect: Dialect,
  depth: number,
  joint: Joint = ';',
  allowance?: Allowance,
): Script => new Parser(text, dialect, depth, allowance).script(undefined, joint)
