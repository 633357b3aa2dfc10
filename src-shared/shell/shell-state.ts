import type { Invocation } from './invocations'

/** The part of Node's `path` that is used here. */
interface PathTools {
  sep: string
  isAbsolute(path: string): boolean
  relative(from: string, to: string): string
  resolve(...paths: string[]): string
}

/** Where a command runs. The form of `workspace` tells whether that is Windows. */
export interface Surroundings {
  workspace: string
  home: string
  temp: string
  env: Record<string, string | undefined>
  paths: { posix: PathTools; win32: PathTools }
}

/** Stands for a path that cannot be told. */
export const UNKNOWN = '$'

const MAX_VALUE_CHARS = 4096
const MAX_LOOP_VALUES = 50
const VARIABLE = /\$\{((?:env:)?\w+)(?::[?-][^}]{0,200})?\}|\$((?:env:)?\w+)|%(\w+)%/gi
const TEMP_MAKER = /^(?:\$\(|`)mktemp\b[^)`]*[)`]/
const CURRENT_FOLDER = /^(?:\$\(pwd\)|`pwd`|\$?\(Get-Location\))/i
const JOIN_PATH = /^\$?\(Join-Path +["']?([^\s"']+)["']? +["']?([^\s"')]+)["']?\)$/i
const FOREACH_OVER_TEXTS = /^\(\$(\w+) in (?:@\()?((?:["'][^"']*["'],? *)+)\)+$/i
const UNRESOLVED_START = /^(?:[$`(~]|%\w+%|@\()/
const CHANGES_FOLDER = new Set(['cd', 'chdir', 'pushd', 'set-location', 'push-location', 'sl'])

/** The folder and variables of a shell, as far as they can be told without running anything. */
export class ShellState {
  readonly #around: Surroundings
  readonly #path: PathTools
  /** Undefined when it cannot be told. */
  #cwd: string | undefined
  #previous: string | undefined
  /** A loop variable has several values. */
  #variables = new Map<string, string[]>()
  readonly #outer: ShellState | undefined

  constructor(around: Surroundings, workdir = '.', outer?: ShellState) {
    const { posix, win32 } = around.paths
    this.#around = around
    this.#path = /^(?:[a-z]:|\\\\)/i.test(around.workspace) ? win32 : posix
    this.#cwd = this.#path.resolve(around.workspace, workdir)
    this.#outer = outer
  }

  /** A subshell, whose changes are its own. */
  fork(): ShellState {
    const child = new ShellState(this.#around, '.', this)
    child.#cwd = this.#cwd
    return child
  }

  /** Follows a change of folder or of a variable. `fed` is what the pipe into the command lists. */
  apply(invocation: Invocation, fed: string[]): void {
    const { program, words, assignments, dialect } = invocation
    const set = (name: string, values: string[]) => {
      const expanded = values.slice(0, MAX_LOOP_VALUES).flatMap((value) => this.#expand(value, invocation))
      this.#variables.set(dialect === 'pwsh' ? name.toLowerCase() : name, expanded.slice(0, MAX_LOOP_VALUES))
    }
    for (const word of assignments) set(word.slice(0, word.indexOf('=')), [word.slice(word.indexOf('=') + 1)])
    if (program === 'for' && words[2] === 'in') set(words[1] ?? '', words.slice(3))
    if (program === 'read') set(words.at(-1) ?? '', fed.length > 0 ? fed : [UNKNOWN])
    const [, name, texts] = (program === 'foreach' && FOREACH_OVER_TEXTS.exec(words[1] ?? '')) || []
    if (name && texts)
      set(
        name,
        texts.split(/["']/).filter((_text, index) => index % 2 === 1),
      )

    const folder = words.slice(1).find((word) => !/^(?:-.|\/d$)/i.test(word)) ?? '~'
    const goesBack = program === 'popd' || program === 'pop-location'
    if (!goesBack && !CHANGES_FOLDER.has(program)) return
    const next = goesBack || folder === '-' ? this.#previous : this.#locate(folder, invocation)[0]
    this.#previous = this.#cwd
    this.#cwd = next
  }

  /** Whether `word` surely names something below the workspace or a temp folder, and not the workspace itself. */
  isDisposable(word: string, invocation: Invocation): boolean {
    const { workspace, temp } = this.#around
    const { posix } = this.#around.paths
    const remote = invocation.place === 'remote'
    const path = remote ? posix : this.#path
    const holds = (folder: string, target: string) => {
      const route = path.relative(folder, target)
      return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route)
    }
    const shared = path === posix ? ['/tmp', '/var/tmp', '/private/tmp'] : []
    const folders = remote ? shared : [workspace, temp, ...shared]
    return this.#locate(word, invocation).every(
      (target) =>
        target !== undefined &&
        (remote || !holds(target, workspace)) &&
        folders.some((folder) => holds(folder, target) && !holds(target, folder)),
    )
  }

  #locate(word: string, invocation: Invocation): (string | undefined)[] {
    const { posix } = this.#around.paths
    const remote = invocation.place === 'remote'
    const path = remote ? posix : this.#path
    return this.#expand(word, invocation).map((expanded) => {
      if (UNRESOLVED_START.test(expanded)) return undefined
      const text = invocation.dialect === 'pwsh' ? expanded.replaceAll('\\', '/') : expanded
      if (path === posix && /^[a-z]:\//i.test(text)) return undefined
      if (!path.isAbsolute(text) && this.#cwd === undefined) return undefined
      const target = path.resolve(this.#cwd ?? '/', text)
      return target.length > MAX_VALUE_CHARS ? undefined : target
    })
  }

  #valuesOf(name: string, { dialect, place }: Invocation): string[] | undefined {
    const key = dialect === 'pwsh' ? name.toLowerCase() : name
    // oxlint-disable-next-line typescript/no-this-alias
    for (let state: ShellState | undefined = this; state; state = state.#outer) {
      if (state.#variables.has(key)) return state.#variables.get(key)
    }
    if (place === 'remote') return undefined
    const { home, temp, env, paths } = this.#around
    const bare = name.replace(/^env:/i, '')
    const known = new Map([
      ['PWD', this.#cwd],
      ['HOME', home],
      ['USERPROFILE', home],
      ...['TMPDIR', 'TEMP', 'TMP'].map((alias) => [alias, temp] as const),
    ])
    const upper = dialect === 'pwsh' || this.#path === paths.win32 ? bare.toUpperCase() : bare
    const value = known.has(upper) ? known.get(upper) : env[bare]
    return typeof value === 'string' ? [value] : undefined
  }

  /** One text for each value of a loop variable. What cannot be told stays as typed. */
  #expand(word: string, invocation: Invocation): string[] {
    if (word.length > MAX_VALUE_CHARS) return [UNKNOWN]
    const local = invocation.place !== 'remote'
    const text = word
      .replace(JOIN_PATH, '$1/$2')
      .replace(CURRENT_FOLDER, '$PWD')
      .replace(TEMP_MAKER, () => `${local ? this.#around.temp : '/tmp'}/made`)
      .replace(/^~(?=$|[\\/])/, () => (local ? this.#around.home : '~'))
    const expanded: string[] = []
    for (let index = 0, count = 1; index < count; index++) {
      const one = text.replace(VARIABLE, (typed, braced?: string, plain?: string, percent?: string) => {
        const values = this.#valuesOf(braced ?? plain ?? percent ?? '', invocation) ?? []
        count = Math.max(count, values.length)
        return values[index] ?? values[0] ?? typed
      })
      expanded.push(one.length > MAX_VALUE_CHARS ? UNKNOWN : one)
    }
    return expanded
  }

  /** On another machine nothing is known of the folder until a command sets it. */
  forgetFolder(): void {
    this.#cwd = undefined
  }
}
