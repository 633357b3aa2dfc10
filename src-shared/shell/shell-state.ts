import type { Invocation } from './invocations'
import { MAX_VALUES, pwshValues } from './pwsh-values'
import { UNKNOWN } from './words'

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

const MAX_VALUE_CHARS = 4096
const VARIABLE = /\$\{((?:env:)?\w+)(?::[?-][^}]{0,200})?\}|\$((?:env:)?\w+|@)|%(\w+)%/gi
const TEMP_MAKER = /^(?:\$\(|`)mktemp\b[^)`]*[)`]/
const CURRENT_FOLDER = /^(?:\$\(pwd\)|`pwd`|%cd%)/i
const FOREACH = /^\(\s*\$(\w+)\s+in\b([^]*)\)$/i
/** Another drive's current folder, or a PowerShell drive that is no disk. */
const OTHER_DRIVE = /^(?:[a-z]:(?!\/)|\w{2,}:)/i
const UNRESOLVED_START = /^(?:[$`(~]|%\w+%|@\()/
const CHANGES_FOLDER = new Set(['cd', 'chdir', 'pushd', 'set-location', 'push-location', 'sl'])

/** The folder that a command goes to. On Windows `cd..`, `cd\` and `D:` are commands too. */
function folderEntered({ program, words, dialect, statement }: Invocation): string | undefined {
  const [first = '', ...rest] = words
  const operand = rest.find((word) => !/^(?:-.|\/d$)/i.test(word))
  const [, attached] =
    (dialect === 'pwsh' && statement?.kind === 'command' && /^(?:cd(?=[.\\/~])|(?=[a-z]:$))(.+)/i.exec(first)) || []
  if (attached !== undefined) return /^\/d$/i.test(attached) ? operand : attached
  return CHANGES_FOLDER.has(program) ? (operand ?? '~') : undefined
}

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

  /** The texts that each of these words stands for. */
  values(words: string[], invocation: Invocation): string[] {
    const values = words.slice(0, MAX_VALUES + 1).flatMap((word) => this.#expand(word, invocation))
    return values.length > MAX_VALUES ? [...values.slice(0, MAX_VALUES), UNKNOWN] : values
  }

  set(name: string, words: string[], invocation: Invocation): void {
    this.#variables.set(invocation.dialect === 'pwsh' ? name.toLowerCase() : name, this.values(words, invocation))
  }

  /** Follows a change of folder or of a variable. `fed` is what the pipe into the command lists. */
  apply(invocation: Invocation, fed: string[]): void {
    const { program, words, assignments } = invocation
    const set = (name: string, values: string[]) => this.set(name, values, invocation)
    for (const word of assignments) set(word.slice(0, word.indexOf('=')), [word.slice(word.indexOf('=') + 1)])
    if (program === 'for' && words[2] === 'in') set(words[1] ?? '', words.slice(3))
    if (program === 'read') set(words.at(-1) ?? '', fed)
    const [, name, list] = (program === 'foreach' && FOREACH.exec(words.at(-1) ?? '')) || []
    if (name) set(name, [`(${list})`])

    const goesBack = program === 'popd' || program === 'pop-location'
    const folder = goesBack ? '-' : folderEntered(invocation)
    if (folder === undefined) return
    const [next, ...others] = folder === '-' ? [this.#previous] : this.#locate(folder, invocation)
    this.#previous = this.#cwd
    // Of several folders, any that is outside the workspace is the one that matters.
    this.#cwd = others.every((other) => other !== undefined && this.#route(other) !== undefined) ? next : undefined
  }

  /** The paths that `word` names, as far as they can be told. */
  paths(word: string, invocation: Invocation): string[] {
    return this.#locate(word, invocation).filter((path) => path !== undefined)
  }

  /** For each path that `word` names in the workspace, the names that lead to it. None lead to the workspace itself. */
  routesTo(word: string, invocation: Invocation): string[][] {
    if (invocation.place !== 'local') return []
    const routes = this.#locate(word, invocation).map((target) => (target ? this.#route(target) : undefined))
    return routes.filter((route) => route !== undefined)
  }

  #route(target: string): string[] | undefined {
    const route = this.#path.relative(this.#around.workspace, target)
    const names = route.split(this.#path.sep).filter(Boolean)
    return names[0] === '..' || this.#path.isAbsolute(route) ? undefined : names
  }

  /** Whether `word` surely names something below the workspace or a temp folder, and not the workspace itself. */
  isDisposable(word: string, invocation: Invocation): boolean {
    const { workspace, temp, home } = this.#around
    const { posix } = this.#around.paths
    const remote = invocation.place === 'remote'
    const path = remote ? posix : this.#path
    const holds = (folder: string, target: string) => {
      const route = path.relative(folder, target)
      return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route)
    }
    const isBelow = (folder: string, target: string) => holds(folder, target) && !holds(target, folder)
    // A home that lies in a temp folder is still someone's home.
    const reachesHome = (folder: string, target: string) =>
      !remote && folder !== workspace && isBelow(folder, home) && (holds(home, target) || holds(target, home))
    const shared = path === posix ? ['/tmp', '/var/tmp', '/private/tmp'] : []
    const folders = remote ? shared : [workspace, temp, ...shared]
    return this.#locate(word, invocation).every(
      (target) =>
        target !== undefined &&
        (remote || !holds(target, workspace)) &&
        folders.some((folder) => isBelow(folder, target) && !reachesHome(folder, target)),
    )
  }

  #locate(word: string, invocation: Invocation): (string | undefined)[] {
    const { posix } = this.#around.paths
    const remote = invocation.place === 'remote'
    const path = remote ? posix : this.#path
    return this.#expand(word, invocation).map((expanded) => {
      if (UNRESOLVED_START.test(expanded)) return undefined
      const text = invocation.dialect === 'pwsh' ? expanded.replaceAll('\\', '/') : expanded
      if (path === posix && /^[a-z]:[\\/]/i.test(text)) return undefined
      if (invocation.dialect === 'pwsh' && OTHER_DRIVE.test(text)) return undefined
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
    const texts = invocation.dialect === 'pwsh' ? pwshValues(word) : [word]
    return texts.flatMap((text) => this.#fillIn(text, invocation))
  }

  #fillIn(word: string, invocation: Invocation): string[] {
    const local = invocation.place !== 'remote'
    const text = word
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
