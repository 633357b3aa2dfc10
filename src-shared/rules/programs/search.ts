import { flatten, readCommands, startedBy } from '../../shell/invocations'
import type { Invocation, Invocations, ShellCall } from '../../shell/invocations'
import { isFd, mayStart } from '../../shell/started'
import { isWrapper } from '../../shell/wrappers'
import type { ScriptFile } from '../machine'
import { valuesIn } from '../pieces'
import { beginsCommand, commandAt, linesAmong } from './arguments'
import { batchToPwsh } from './batch'
import { commandsIn } from './code'
import { BLANK } from './code-tokens'
import { interpreted, isUnknownName, languageOf, takesText } from './kinds'
import type { ScriptLanguage } from './kinds'
import { fileNameOf, isNamed, mentions, SCRIPT_EXTENSION } from './names'
import type { Program } from './names'
import type { Run, Scope, Task, Within } from './run'
import { RunList } from './run-list'
import type { Sources } from './sources'
import type { FileSource, Source } from './sources'
import { taskOf } from './tasks'
import type { Variables } from './variables'

const MAX_STEPS = 5000
const MAX_GROUP = 200
const MAX_NESTING = 12
const MAX_PARSED_CHARS = 128 * 1024
const SUBSTITUTION = /^(?:[$<]?\(([^]*)\)|`([^]*)`)$/
const ENDS_GROUP = /^(?:\}|done|fi|esac)$/
const EDITS = /^(?:sed|patch|git|ed|perl|ruby|node|python[\d.]*|py)$/
const SYSTEM_PROGRAM = /^(?:\/usr)?\/s?bin\/[^/.]+$|\.exe$/i
const MAY_NAME_SCRIPT = /[./]|sh\b|make|npm|yarn/
const DATA_FILE = /\.(?!exe$)[a-z]\w*$/i
const NOTHING = () => []

/** Follows a call through wrappers, pipes, inline code and scripts to every command that it may run. */
export class Search {
  readonly found: RunList
  readonly #programs: Program[]
  readonly #sources: Sources
  readonly #variables: Variables
  /** What a group of commands may have printed. */
  readonly #printed: (() => Source[])[] = []
  /** The commands so far that name a program and could write it into a script. */
  readonly #edits: string[] = []
  readonly #entered = new Map<Invocation, Run>()
  #steps = 0

  constructor(programs: Program[], sources: Sources, variables: Variables) {
    this.found = new RunList(programs)
    this.#programs = programs
    this.#sources = sources
    this.#variables = variables
  }

  walk(tree: Invocations, outerScope: Scope): void {
    let scope = outerScope
    for (const item of tree) {
      const from = this.#printed.length
      if (Array.isArray(item)) this.walk(item, { ...scope, state: scope.state.fork() })
      const piped = Array.isArray(item) ? this.#printedBetween(from) : this.#command(item, this.#inside(item, scope))
      scope = { ...scope, piped }
    }
  }

  #printedBetween(from: number): () => Source[] {
    const to = this.#printed.length
    return once(() => this.#printed.slice(Math.max(from, to - MAX_GROUP), to).flatMap((printed) => printed()))
  }

  /** The scope of a command in a script that the shell reader has opened, such as that of `ssh robot '…'`. */
  #inside({ outer }: Invocation, scope: Scope): Scope {
    if (!outer || outer === scope.parent?.invocation.outer) return scope
    let parent = this.#entered.get(outer)
    if (!parent) {
      this.#entered.set(outer, (parent = this.found.note(outer, this.#inside(outer, scope))))
      // What follows the script of `sh -c` is its "$@".
      if (interpreted(outer)?.code) this.#wrapped(outer, { ...scope, parent }, false)
    }
    return { ...scope, parent }
  }

  /** Returns what it prints. */
  #command(invocation: Invocation, scope: Scope): () => Source[] {
    const { program, source } = invocation
    const { state } = scope
    const input = () => this.#sources.inputOf(invocation, state, scope.piped)
    const own = once(() => this.#sources.printedBy(invocation, state, input))
    // A redirection by itself follows a subshell.
    const printed = ENDS_GROUP.test(program) ? this.#printedBetween(0) : invocation.words.length > 0 ? own : scope.piped
    this.#printed.push(own)
    this.#variables.note(invocation)
    this.#sources.noteListed(invocation)
    this.#visit(invocation, scope)
    if (this.#steps <= MAX_STEPS) this.#sources.noteWrites(invocation, state, printed)
    const text = EDITS.test(program) && !/^git (?!apply)/.test(source) ? `${source}\n${invocation.input ?? ''}` : ''
    if (text && /\s-i|apply|patch|write/i.test(text) && mentions(this.#programs, text)) this.#edits.push(text)
    state.apply(invocation, [])
    return printed
  }

  #visit(invocation: Invocation, outerScope: Scope): void {
    const { program, words, statement, source, outer, placeholder } = invocation
    const isEvaluated = statement?.kind === 'expression' && /^i(?:ex|nvoke-expression)$/.test(outer?.program ?? '')
    if (!program && !isEvaluated) {
      const startsProcess = statement?.kind === 'expression' && /Process\]::Start/i.test(source)
      if (startsProcess)
        this.#text(source, 'code', { ...outerScope, parent: this.found.note({ ...invocation, words: [] }, outerScope) })
      return
    }
    const scope = { ...outerScope, parent: this.found.note(invocation, outerScope) }
    if (++this.#steps > MAX_STEPS) return void (this.#steps === MAX_STEPS + 1 && this.found.giveUp(scope))

    const [first = '', ...rest] = words
    if (first === placeholder || (placeholder === '' && isWrapper(first))) this.#run(scope.piped(), 'bash', scope)
    const meanings = this.#variables.meanings(first).filter((meaning) => meaning !== first)
    for (const meaning of meanings) this.#meaning(meaning, rest, scope)
    if (meanings.length === 0 && SUBSTITUTION.test(first)) return this.#substitution(first, invocation.dialect, scope)

    const task = taskOf(invocation)
    if (task && !scope.isInFile) this.#task(task, scope)
    if (this.#interpreter(invocation, scope)) return
    const script = this.#scriptNamed(first, scope)
    if (script) this.#script(script, undefined, scope)
    if (program === 'find' || isFd(program)) {
      for (const started of mayStart(invocation, () => false)) this.#started(started, scope)
    } else if (!takesText(invocation) && !this.found.runs.includes(scope.parent)) this.#wrapped(invocation, scope, true)
  }

  #task({ folder, files, linesIn }: Task, scope: Within): void {
    const places = files.map((name) => this.#locate(`${folder}/${name}`, scope).paths)
    const file = this.#sources.read({
      word: folder,
      paths: [...places.flatMap(([own]) => own ?? []), ...places.flat()],
    })
    if (!file) return
    const state = scope.state.fork()
    state.apply({ ...scope.parent.invocation, program: 'cd', words: ['cd', folder] }, [])
    const inner = { ...scope, state, script: scope.script ?? fileNameOf(file.path) }
    const { text = '' } = file
    if (isUnread(file) || (text.length > MAX_PARSED_CHARS && mentions(this.#programs, text))) this.found.giveUp(inner)
    else if (text.length <= MAX_PARSED_CHARS) this.#text(linesIn(withUnixLines(text)), 'bash', inner)
  }

  /** The file that a command's first word stands for, if that may be a script. */
  #scriptNamed(word: string, scope: Within): FileSource | undefined {
    const { parent, state, isInFile } = scope
    // A project's `./test` or `./install` is not the system's.
    if (/[\\/]/.test(word) && !SYSTEM_PROGRAM.test(word)) return this.#locate(word, scope)
    if (SCRIPT_EXTENSION.test(word)) return this.#sources.locateOnPath(word, parent.invocation, state)
    if (isInFile || !isUnknownName(word) || this.#programs.some((program) => isNamed(program, word))) return undefined
    return this.#sources.findCommand(word, parent.invocation, state, (text) => mentions(this.#programs, text))
  }

  /** Whether that was all that the command runs. */
  #interpreter(invocation: Invocation, scope: Within): boolean {
    const { language, code, at, isModule } = interpreted(invocation) ?? {}
    if (!language) return false
    const [name, ...rest] = at === undefined ? [] : invocation.words.slice(at)
    if (code !== undefined) this.#code(code, language, scope)
    else if ((name ?? '') === invocation.placeholder) {
      for (const word of this.#sources.listed) this.#script(this.#locate(word, scope), language, scope)
    } else if (name === undefined) {
      this.#run(this.#sources.inputOf(invocation, scope.state, scope.piped), language, scope)
      return false
    } else if (isModule) {
      const [start = ''] = name.split('.')
      this.#start([start, ...rest], scope)
      const path = name.replaceAll('.', '/')
      const paths = [`${path}.py`, `${path}/__main__.py`].flatMap((file) => this.#locate(file, scope).paths.slice(0, 1))
      const isGuarded = this.#programs.some((program) => isNamed(program, start))
      if (!isGuarded && !scope.isInFile && this.#sources.read({ word: name, paths }))
        this.#script({ word: name, paths }, language, scope)
    } else if (SUBSTITUTION.test(name)) this.#substitution(name, language, scope)
    else {
      for (const word of this.#variables.meanings(name)) {
        const script = { ...invocation, words: [word, ...rest], lead: [] }
        const inner = { ...scope, parent: this.found.note(script, scope) }
        this.#script(this.#locate(word, scope), language, inner)
        if (!this.found.runs.includes(inner.parent)) this.#wrapped(script, inner, false)
      }
    }
    return true
  }

  #code(code: string, language: ScriptLanguage, scope: Within): void {
    if (SUBSTITUTION.test(code)) this.#substitution(code, language, scope)
    for (const text of /^\$\S+$/.test(code) ? this.#variables.meanings(code) : [code]) this.#text(text, language, scope)
  }

  /** Any program that is not known to take text may be a wrapper. */
  #wrapped(invocation: Invocation, scope: Within, takesLines: boolean): void {
    const { words } = invocation
    const at = words.findIndex((_word, index) => index > 0 && beginsCommand(this.#programs, words, index))
    if (at > 0) this.#start(commandAt(words, at), scope)
    const own = at > 0 ? { ...invocation, words: words.slice(0, at) } : invocation
    if (takesLines) for (const line of linesAmong(this.#programs, own)) this.#text(line, 'bash', scope)
  }

  /** What a variable or an alias in the program's place stands for: a path, which may have spaces, or a line. */
  #meaning(meaning: string, rest: string[], scope: Within): void {
    const { dialect } = scope.parent.invocation
    if (SUBSTITUTION.test(meaning)) return this.#substitution(meaning, dialect, scope)
    if (/[;&|\n'"]/.test(meaning)) return this.#text(rest.length > 0 ? `${meaning} ${BLANK}` : meaning, dialect, scope)
    if (/^(?:[a-z]:|[/~.$]).* .*[\\/]/i.test(meaning)) this.#start([meaning, ...rest], scope)
    this.#start([...meaning.split(' ').filter(Boolean), ...rest], scope)
  }

  /** What a substitution prints is run. */
  #substitution(word: string, language: ScriptLanguage, scope: Within): void {
    const { invocation } = scope.parent
    const [, inParentheses, inBackticks = ''] = SUBSTITUTION.exec(word) ?? []
    let printed: Source[] = []
    const commands = flatten(readCommands(inParentheses ?? inBackticks, invocation.dialect) ?? [])
    for (const command of commands) printed = this.#sources.printedBy(command, scope.state, () => printed)
    this.#run(printed, language, scope)
    // It works out a path, as `$(find /opt -name armctl)` does.
    const names = commands.flatMap(({ words }) => (printed.length > 0 ? [] : words.slice(1)))
    const found = names.find((name) => this.#programs.some((program) => isNamed(program, name)))
    if (found && word === invocation.words[0]) this.#start([found, ...invocation.words.slice(1)], scope)
    else if (found) this.#start([found, BLANK], scope)
  }

  #start(words: string[], scope: Within): void {
    const line = words.join(' ')
    if (words.length === 0 || scope.texts.includes(line)) return
    this.#started(startedBy({ ...scope.parent.invocation, source: line, via: '' }, words), scope, line)
  }

  #started(tree: Invocations | undefined, scope: Within, text = ''): void {
    const { parent } = scope
    if (!tree || scope.texts.length > MAX_NESTING) return this.found.giveUp(scope)
    const inner = { ...scope, state: scope.state.fork(), texts: [...scope.texts, text], valuesAt: parent.values }
    this.walk(tree, inner)
  }

  #locate(word: string, { parent, state }: Within): FileSource {
    return this.#sources.locate(word, parent.invocation, state)
  }

  #run(sources: Source[], language: ScriptLanguage | undefined, scope: Within): void {
    for (const source of sources) {
      if (typeof source !== 'string') this.#file(source, language, scope)
      else this.#code(source, language ?? languageOf(scope.script ?? '', source), scope)
    }
  }

  /** A file that is run, by itself if no language is given. */
  #script(file: FileSource, language: ScriptLanguage | undefined, scope: Within): void {
    const name = fileNameOf(file.word)
    const inner = { ...scope, script: scope.script ?? file.word }
    const written = this.#sources.writtenTo(file.word)
    if (name && this.#edits.some((edit) => edit.includes(name))) this.found.giveUp(inner)
    const texts = written.filter((source) => typeof source === 'string')
    const files = written.filter((source) => typeof source !== 'string')
    this.#run([...(texts.length > 0 ? [texts.join('\n')] : []), ...files], language, inner)
    const found = this.#sources.expand(file).filter((one) => this.#file(one, language, scope))
    if (found.length + written.length === 0) this.found.unread.push(file.word)
  }

  /** Whether there is such a file to read. */
  #file(source: FileSource, language: ScriptLanguage | undefined, scope: Within): boolean {
    const file = scope.isInFile ? undefined : this.#sources.read(source)
    if (!file) return false
    const { invocation } = scope.parent
    const inner = { ...scope, script: source.word, isInFile: true }
    // A link may have another name than what it leads to.
    if (source.word === invocation.words[0] && fileNameOf(file.path) !== fileNameOf(source.word)) {
      inner.parent = this.found.note({ ...invocation, words: [file.path, ...invocation.words.slice(1)] }, scope)
    }
    if (isUnread(file)) this.found.giveUp(inner)
    const isRelevant = file.text && mentions(this.#programs, `${file.text}\n${this.#variables.all.join('\n')}`)
    if (file.text && isRelevant) this.#text(file.text, language ?? languageOf(source.word, file.text), inner)
    return true
  }

  #text(typed: string, language: ScriptLanguage, outerScope: Within): void {
    if (outerScope.texts.includes(typed) || this.#steps > MAX_STEPS) return
    const scope = { ...outerScope, state: outerScope.state.fork(), texts: [...outerScope.texts, typed], piped: NOTHING }
    const giveUp = () => void (mentions(this.#programs, typed) && this.found.giveUp(scope))
    if (typed.length > MAX_PARSED_CHARS || scope.texts.length > MAX_NESTING) return giveUp()
    const text = withUnixLines(typed)
    if (language === 'python' || language === 'code') {
      for (const command of commandsIn(text, language)) {
        if (!MAY_NAME_SCRIPT.test(String(command)) && !mentions(this.#programs, String(command))) continue
        if (typeof command === 'string') this.#text(command, 'bash', scope)
        else if (!DATA_FILE.test(command[0] ?? '') || SCRIPT_EXTENSION.test(command[0] ?? ''))
          this.#start(command, scope)
      }
      return
    }
    const dialect = language === 'bash' ? language : 'pwsh'
    const command = language === 'batch' ? batchToPwsh(text) : text
    const tree = readCommands(command, dialect)
    if (tree) this.walk(tree, { ...scope, valuesAt: valuesAtIn({ command, dialect }, tree) })
    else giveUp()
  }
}

const isUnread = ({ fault }: ScriptFile) => fault === 'unreadable' || fault === 'late'

const withUnixLines = (text: string) => text.replaceAll('\r\n', '\n')

function once<T>(make: () => T): () => T {
  let made: T | undefined
  return () => (made ??= make())
}

export function valuesAtIn(shell: ShellCall, tree: Invocations): Scope['valuesAt'] {
  const values = once(() => valuesIn(shell, tree))
  return (invocation) => values()(invocation)
}
