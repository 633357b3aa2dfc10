import type { Invocation } from '../../shell/invocations'
import type { ShellState } from '../../shell/shell-state'
import { programOf, pwshArguments } from '../../shell/words'
import type { Machine, ScriptFile } from '../machine'
import { BLANK } from './code-tokens'
import { fileNameOf, SCRIPT_EXTENSION } from './names'

/** A file as a command names it, and the places where it may be, the likeliest first. */
export interface FileSource {
  word: string
  paths: string[]
  /** The disk did not say in time which file it stands for. */
  isLate?: boolean
}

/** Where a script comes from: a text in the command, or a file. */
export type Source = string | FileSource

const MAX_FILES = 16
const MAX_PATH_FOLDERS = 64
const PRINTS = /^(?:echo|printf|write-output|write)$/
const SHOWS_FILES = /^(?:cat|type|gc|get-content|head|tail|sed|grep|tr|envsubst|dos2unix)$/
const LISTS = /^(?:ls|find|echo|printf)$/
const COPIES = /^(?:cp|mv|scp|rsync|install|ln|copy|move|copy-item|move-item)$/
const PWSH_WRITES = /^(?:set-content|add-content|out-file|new-item)$/
const APPENDS = />>|\s-a\b|-append|add-content/i
/** Installed packages are other people's programs, and a network share could keep DSH waiting. */
const INSTALLED = /[\\/](?:node_modules|(?:site|dist)-packages)[\\/]|^\/dev\/null$/
const SHARE = /^(?:\\\\|\/\/)/

const operandsOf = (words: string[]) => words.slice(1).filter((word) => word[0] !== '-')

/** The files that one call runs, as they will be by then: what is on disk, and what the call itself writes. */
export class Sources {
  readonly #machine: Machine
  readonly #starts: ShellState[]
  readonly #workspace: string
  /** By file name, since a copy may be on another computer. */
  readonly #written = new Map<string, Source[]>()
  readonly #replaced = new Set<string>()
  readonly #read = new Map<string, ScriptFile | undefined>()
  #found = 0
  #lookUps = 0
  listed: string[] = []

  constructor(machine: Machine, starts: ShellState[], workspace: string) {
    this.#machine = machine
    this.#starts = starts
    this.#workspace = workspace
  }

  /** Where the folder cannot be told, or is on another computer, a file of that name in the call's own folder stands in. */
  locate(word: string, invocation: Invocation, state: ShellState): FileSource {
    const here = { ...invocation, place: 'local' as const }
    const nearby = [word, fileNameOf(word)].flatMap((path) => this.#starts.flatMap((one) => one.paths(path, here)))
    const paths = [...state.paths(word, here), ...nearby]
    return { word, paths: [...new Set(paths)] }
  }

  /** The files that a word with one `*` in its last part stands for. Any other word stands for itself. */
  expand(file: FileSource): FileSource[] {
    const name = fileNameOf(file.word)
    const [start = '', end, ...more] = name.split('*')
    const folder = file.paths[0]?.slice(0, -name.length)
    if (end === undefined || more.length > 0 || !folder || this.#isOnShare(folder)) return [file]
    const names = this.#machine.listFolder(folder)?.filter((one) => one.startsWith(start) && one.endsWith(end))
    if (!names) return [{ ...file, isLate: true }]
    return names.map((one) => ({ word: file.word.slice(0, -name.length) + one, paths: [folder + one] }))
  }

  /** Remembers the scripts that a command lists, which `xargs` or `find -exec` may go on to run. */
  noteListed({ program, words }: Invocation): void {
    if (!LISTS.test(program)) return
    const scripts = words.filter((word) => SCRIPT_EXTENSION.test(word)).slice(0, MAX_FILES)
    this.listed = program === 'find' ? scripts.map((name) => `${words[1]}/${name}`) : scripts
  }

  /** Where a script that is run by its bare name may be. */
  locateOnPath(word: string, invocation: Invocation, state: ShellState): FileSource {
    return { word, paths: [...this.locate(word, invocation, state).paths, ...this.#onPath(word, invocation, state)] }
  }

  /**
   * The script that a name with no extension stands for, if its text is of interest. Most such names are installed tools, so
   * one that cannot be read is no cause for doubt, and takes nothing from the files that a call may have read. A disk
   * that does not answer is.
   */
  findCommand(word: string, invocation: Invocation, state: ShellState, matters: (text: string) => boolean) {
    if (invocation.place !== 'local' || ++this.#lookUps > MAX_FILES) return undefined
    const endings = invocation.dialect === 'pwsh' ? ['.ps1', '.cmd', '.bat'] : ['']
    for (const stem of this.#onPath(word, invocation, state).filter((path) => !this.#isOnShare(path))) {
      for (const ending of endings) {
        const file = this.#machine.readScript(stem + ending)
        if (file?.fault === 'late') return { word, paths: [], isLate: true }
        if (file) return file.text && matters(file.text) ? { word: word + ending, paths: [stem + ending] } : undefined
      }
    }
    return undefined
  }

  #onPath(word: string, invocation: Invocation, state: ShellState): string[] {
    const { env } = this.#machine
    const own = invocation.lead.findLast((one) => one.startsWith('PATH='))?.slice('PATH='.length)
    const [list = ''] = state.values([own ?? '$PATH'], invocation).map((text) => text.replace('$PATH', env.Path ?? ''))
    const folders = list.split(list.includes(';') ? ';' : ':').slice(0, MAX_PATH_FOLDERS)
    return folders.flatMap((folder) => state.paths(`${folder}/${word}`, invocation))
  }

  /** What a command is given on its standard input. `piped` is what the command before it printed. */
  inputOf(invocation: Invocation, state: ShellState, piped: () => Source[]): Source[] {
    for (let holder: Invocation | undefined = invocation; holder; holder = holder.outer) {
      if (holder.input !== undefined) return [holder.input]
      if (holder.inputFile !== undefined) return [this.locate(holder.inputFile, holder, state)]
      if (holder.piped) return piped()
    }
    return []
  }

  /** What a command prints, as far as that is in its words, its input or the files that it shows. */
  printedBy(invocation: Invocation, state: ShellState, input: () => Source[]): Source[] {
    const { program, words, statement } = invocation
    if (statement?.kind === 'expression') return [words.slice(statement.word).join('\n')]
    if (PRINTS.test(program)) {
      const texts = words.slice(1).filter((word, at) => at > 1 || !/^-[neE]+$/.test(word))
      const text =
        program === 'printf' ? texts.join('\n').replaceAll(/%[-\d.]{0,8}[a-z]/g, () => BLANK) : texts.join(' ')
      return [text.replaceAll(String.raw`\n`, '\n')]
    }
    const files = SHOWS_FILES.test(program) ? operandsOf(words).slice(-MAX_FILES) : []
    return [...files.map((word) => this.locate(word, invocation, state)), ...input()]
  }

  /** Remembers what a command writes or copies into a file. */
  noteWrites(invocation: Invocation, state: ShellState, printed: () => Source[]): void {
    const { program, words, outputs = [] } = invocation
    for (const file of program === 'tee' ? [...outputs, ...operandsOf(words)] : outputs) {
      this.#write(file, printed(), invocation, state)
    }
    if (PWSH_WRITES.test(program)) {
      const given = pwshArguments(words, ['path', 'literalpath', 'filepath', 'value', 'inputobject', 'encoding'])
      const { path = [], literalpath = [], filepath = [], value = [], inputobject = [], '': unnamed = [] } = given
      const [file = '', ...texts] = [...path, ...literalpath, ...filepath, ...unnamed].filter((word) => word[0] !== '-')
      this.#write(file, [...texts, ...value, ...inputobject, ...printed()], invocation, state)
    }
    if (!COPIES.test(program)) return
    const operands = operandsOf(words).slice(-MAX_FILES)
    const target = operands.pop()?.replace(/^[^/\\]{2,}:/, '') ?? ''
    for (const word of operands) {
      const copied = [this.locate(word, invocation, state), ...this.writtenTo(word)]
      for (const name of new Set([word, target].map(programOf))) this.#add(name, copied)
    }
  }

  writtenTo(word: string): Source[] {
    return this.#written.get(programOf(word)) ?? []
  }

  /** Undefined when there is no such file, or the call replaces it first. */
  read({ word, paths, isLate }: FileSource): ScriptFile | undefined {
    if (isLate) return { path: word, fault: 'late' }
    for (const path of paths) {
      if (this.#replaced.has(path) || INSTALLED.test(path.replace(this.#workspace, ''))) return undefined
      if (this.#isOnShare(path)) continue
      if (!this.#read.has(path)) {
        if (this.#found >= MAX_FILES) return { path, fault: 'unreadable' }
        this.#read.set(path, this.#machine.readScript(path))
        if (this.#read.get(path)) this.#found++
      }
      const file = this.#read.get(path)
      if (file) return file
    }
    return undefined
  }

  #isOnShare(path: string): boolean {
    return SHARE.test(path) && !path.startsWith(this.#workspace)
  }

  #write(file: string, sources: Source[], invocation: Invocation, state: ShellState): void {
    const { source, joint, lead, place } = invocation
    const isSure = joint !== '||' && lead.length === 0 && place === 'local' && !APPENDS.test(source)
    const isKnown = sources.length > 0 && sources.every((one) => typeof one === 'string')
    if (isSure && isKnown) for (const path of state.paths(file, invocation)) this.#replaced.add(path)
    this.#add(programOf(file), sources)
  }

  #add(name: string, sources: Source[]): void {
    this.#written.set(name, [...new Set([...this.writtenTo(name), ...sources])])
  }
}
