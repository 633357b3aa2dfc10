import { dirname, join, resolve } from 'node:path'
import { expandHome } from '#shared/node/paths'
import { flatten, invocationsOf, programOf } from '#shared/shell/invocations'
import type { Invocation } from '#shared/shell/invocations'
import { shellWord } from '#shared/shell-word'
import { languageRunBy } from './languages'
import type { ScriptLanguage } from './languages'

export type Shell = 'bash' | 'pwsh' | 'cmd'

/** A word of a command that names code to run. */
export interface CodeWord {
  word: string
  /** The word with its variables filled in. Undefined when only running the script would tell. */
  value: string | undefined
  /** Undefined when the file itself decides. */
  language?: ScriptLanguage
  /** It is the command's first word, which is looked for on the `PATH`. */
  isProgram?: boolean
  isSourced?: boolean
}

/** One command of a script, and the code that it starts. */
export interface Launch extends Pick<Invocation, 'source' | 'words' | 'program'> {
  shell: Shell
  /** It is in a text that is handed to another shell. */
  nested: boolean
  /** Undefined after a `cd` that cannot be followed. */
  cwd: string | undefined
  code: CodeWord[]
  /** The paths that it names from the script's own folder, in full. */
  beside: string[]
  python?: { module?: string; text?: string }
  nodeText?: string
  /** A program that finds its own code in the folder, as `make` does. */
  tool?: string
  /** It changes where later code is looked for. */
  movesSearch: boolean
  /** It runs on another computer or in a container. */
  elsewhere: boolean
}

const TOOLS = new Set(
  `npm npx pnpm yarn bun bunx deno tsx ts-node make gmake just task rake bundle cargo go dotnet java mvn gradle cmake ctest
  ninja bazel colcon pytest unittest tox nox uv uvx poetry pipenv pdm hatch pixi docker-compose git`.split(/\s+/),
)
const RUNNERS = /^(uv|poetry|pipenv|pdm|hatch|pixi|conda|mamba|micromamba)$/
const SOURCES = /^(\.|source|import-module)$/
const OPTION_WITH_VALUE: Partial<Record<ScriptLanguage, RegExp>> = {
  python: /^-[WX]$/,
  node: /^(-r|--(require|import|loader|env-file))$/,
  bash: /^-[a-z]*o$/i,
  pwsh: /^-(ex\w*|ep|w\w*|[io]\w*format|config\w*)$/i,
}
const MOVES_SEARCH =
  /\b(PYTHONPATH|NODE_PATH|NODE_OPTIONS|BASH_ENV)\s*\+?=|\bPATH=(\S*:)?["']?(?![/~"']|\$\{?(PATH|HOME))\S/
/** The ways in which a script says "my own folder". */
const OWN_FOLDER =
  /^(?:\$\(.*(?:\$\{?0|BASH_SOURCE).*\)|`.*\$0.*`|\$\{(?:0|BASH_SOURCE\S*?)%\/\*\}|\$PSScriptRoot|%~dp0)/i
const JOINED_TO_OWN_FOLDER = /\(Join-Path (?:-Path )?\$PSScriptRoot (?:-ChildPath )?(["']?)([^"'()\n]+)\1\)/gi
const DATA_NAME = /\.(txt|log|[ct]sv|(nd)?jsonl?|ya?ml|toml|xml)$/i
/** Starts a path that is relative to the running script, and leads into the private copy unless the script is relocated. */
export const BESIDE = '\0'

/** The shell reader also gives conditions, lists and PowerShell's expressions as commands. */
function startsProgram({ source, statement, words: [first = ''] }: Invocation, shell: Shell, script: string): boolean {
  if (DATA_NAME.test(first) || /^[^$`]*\(/.test(first)) return false
  if (shell === 'bash') return !source.endsWith(']]') && !script.includes(`=(${source}`)
  return shell === 'cmd' ? !/^if\b/i.test(source) : statement?.kind === 'command'
}

function interpreted(words: string[], language: ScriptLanguage): Partial<Launch> & { scripts: string[] } {
  const scripts: string[] = []
  for (let index = 1; index < words.length; index++) {
    const [word = '', next = ''] = words.slice(index)
    if (language === 'python') {
      const [, flag, joined] = /^-[bBdEiIOPqsSuv]*([cm])(.*)/s.exec(word) ?? []
      if (flag) return { scripts, python: { [flag === 'm' ? 'module' : 'text']: joined || next } }
    }
    if (language === 'node' && /^(-[ep]+|--eval|--print)$/.test(word)) return { scripts, nodeText: next }
    if (language === 'other' && /^-\w*[er]$/.test(word)) break
    if (!word.startsWith('-')) return { scripts: [...scripts, word] }
    if (!OPTION_WITH_VALUE[language]?.test(word)) continue
    if (language === 'node' && word !== '--env-file' && /^[./]/.test(next)) scripts.push(next)
    index++
  }
  return { scripts }
}

/** The commands of a script that starts in `cwd`. `file` is where the script is, if it is a file. */
export function launchesIn(text: string, shell: Shell, cwd: string | undefined, file?: string): Launch[] | undefined {
  const invocations = invocationsOf({
    command: text.replace(JOINED_TO_OWN_FOLDER, '"$$PSScriptRoot/$2"'),
    dialect: shell === 'bash' ? 'bash' : 'pwsh',
  })
  const variables = new Map<string, string | undefined>([['HOME', expandHome('~')]])

  function valueOf(word: string): string | undefined {
    const own = file && OWN_FOLDER.exec(word)?.[0]
    const ups = own ? Math.max(0, own.split(/dirname|\/\.\./).length - 2) : 0
    const start = own ? `${BESIDE}${join(dirname(file), '../'.repeat(ups))}/` : ''
    const rest = expandHome(own ? word.slice(own.length) : word)
      .replace(/^(\$\{?PWD\}?|\$\(pwd\)|%CD%)/i, (typed) => cwd ?? typed)
      .replace(/\$\{?(\w+)\}?/g, (typed, name: string) => variables.get(name) ?? typed)
    return /[$`*]|%\w+%/.test(rest) ? undefined : start + rest
  }

  function launchOf(invocation: Invocation): Launch {
    const { source, via, place, input, piped, wrappers } = invocation
    const inner = !via ? shell : wrappers.includes('cmd') ? 'cmd' : invocation.dialect
    let words = invocation.words.map((word, index) => (index === 0 && inner === 'cmd' ? word.replace(/^@/, '') : word))
    if (inner !== 'bash' && /^(&|call)$/i.test(words[0] ?? '')) words = words.slice(1)
    const [first = '', second = ''] = words
    const program = programOf(valueOf(first) ?? first).replace(/\.cmd$/, '')
    // The shell reader gives what follows `powershell -File` as a command.
    const isFileOption = invocation.dialect === 'pwsh' && /\s-f(ile)? $/i.test(via)
    const elsewhere = place === 'remote' || /^\S*\b(docker|podman|kubectl)\b/.test(via)
    const launch: Launch = {
      source,
      words,
      program,
      shell: inner,
      nested: via !== '' && !isFileOption,
      cwd,
      code: [],
      beside: words.flatMap((word) => valueOf(word)?.split(BESIDE)[1] ?? []),
      elsewhere,
      movesSearch: !elsewhere && MOVES_SEARCH.test(source),
    }
    if (elsewhere || !first) return launch
    const add = (word: string, more: Partial<CodeWord>) => launch.code.push({ word, value: valueOf(word), ...more })

    if (/^(cd|pushd|set-location)$/.test(program)) {
      const target = valueOf(words.at(-1) ?? '')?.replace(BESIDE, '')
      cwd = target === undefined || cwd === undefined ? undefined : resolve(cwd, target)
    } else if (SOURCES.test(program)) add(second, { language: inner, isSourced: true })
    else if (isFileOption) add(first, { language: 'pwsh' })
    else if (startsProgram(invocation, inner, text)) add(first, { isProgram: true })
    launch.tool = [...wrappers, program].find((name) => TOOLS.has(name))

    const at = RUNNERS.test(program) ? words.findIndex((word) => languageRunBy(programOf(word))) : 0
    const language = languageRunBy(at ? programOf(words[at]) : program)
    if (!language || language === 'cmd') return launch
    const { scripts, ...inline } = interpreted(words.slice(at), language)
    for (const script of scripts) add(script, { language })
    const readsInput = scripts.length === 0 && !inline.python && !inline.nodeText && language !== 'other'
    if (readsInput && input !== undefined && language === 'python') inline.python = { text: input }
    else if (readsInput && (piped || source.includes('<'))) launch.code.push({ word: source, value: undefined })
    if (TOOLS.has(inline.python?.module ?? '')) launch.tool = inline.python?.module
    // With these, Python does not read the module that keeps its imports to the copy.
    if (language === 'python' && /^-[a-zB]*[ES]/.test(words[at + 1] ?? '')) launch.tool = `${program} ${words[at + 1]}`
    return { ...launch, ...inline }
  }

  return (
    invocations &&
    flatten(invocations).map((invocation) => {
      for (const assignment of invocation.assignments) {
        const at = assignment.indexOf('=')
        variables.set(assignment.slice(0, at), valueOf(assignment.slice(at + 1)))
      }
      // A `cd` that only finds the script's folder is in a substitution, and moves nothing after it.
      const before = cwd
      const launch = launchOf(invocation)
      if (text.includes(`(${invocation.source} `) && /^[^)\n]*\bpwd\b/.test(text.split(invocation.source)[1] ?? ''))
        cwd = before
      return launch
    })
  )
}

/** The commands of a check's `command`, in which no word is expanded. */
export const launchesOf = (command: string[], cwd: string): Launch[] | undefined =>
  launchesIn(command.map(shellWord).join(' '), 'bash', cwd)
