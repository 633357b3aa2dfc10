import type { Invocation } from '../../shell/invocations'
import { afterOptions } from '../../shell/words'
import { mayWrap } from '../../shell/wrappers'

/** How a script is read. `code` is JavaScript, Perl and their like. */
export type ScriptLanguage = 'bash' | 'pwsh' | 'batch' | 'python' | 'code'

const names = (list: string) => new Set(list.split(' '))

/** Beyond those that `mayWrap` knows. */
const TAKE_TEXT = names(
  'ack pt sift rga fzf cscope global sd rename locate plocate mdfind tree bat batcat more nl tac rev sort uniq cut tr tee jq yq xxd hexdump od cmp ' +
    'nvim emacs code gedit notepad patch ed basename dirname rmdir unlink zip unzip gzip gunzip 7z curl wget ' +
    'apropos whatis ps top htop pidof killall kill lsof fuser pstree logger notify-send say mail journalctl systemctl ' +
    'service supervisorctl dmesg make gmake just cmake ninja meson colcon catkin catkin_make rosdep gcc g++ cc c++ clang clang++ ' +
    'ld rustc javac tsc objdump readelf nm strip pytest py.test unittest tox mypy ruff black flake8 pylint isort eslint ' +
    'prettier vitest jest shellcheck shfmt py_compile compileall pydoc venv cloc ctags hg svn glab apt-cache dpkg-query ' +
    'dnf yum pacman winget choco scoop useradd usermod groupadd id ping read declare typeset readonly unset set pushd ' +
    'dig nslookup host nc nmap traceroute tokei doxygen pyright bandit cppcheck sqlite3 psql mysql mosquitto_sub ' +
    ': dos2unix unix2dos true false exit return select function dir gc gci sls rem title copy move del ren foreach switch param',
)
const SHELL_WORDS = names('done fi esac sleep wait export local shift break continue pwd date npm npx')
/** These take text, but for a subcommand that runs something. */
const RUN_ON_REQUEST = names(
  'cargo go dotnet yarn pnpm uv uvx pipx poetry conda mamba micromamba bazel bazelisk buck2 pants nix snap flatpak docker ' +
    'docker-compose podman nerdctl kubectl lxc incus apptainer singularity ros2 adb',
)
export const runsOnRequest = (program: string): boolean => RUN_ON_REQUEST.has(program)
const GIT_RUNS = /^(?:bisect run|rebase -x|submodule foreach)$/
export const RUN_WORD = /^(?:run|exec|x|dlx|shell)$/
const CMDLET =
  /^(?!invoke-|start-|register-)(?:get|set|new|add|remove|copy|move|rename|test|select|where|out|write|format|measure|sort|stop|resolve|join|split|convert\w+)-\w+$/

/** There are too many tools that search or check source to list, but their names tell. */
const READS_SOURCE = /(?:grep|search|lint|fmt|-format|-tidy)$|^sphinx-/

/** What scripts call the functions that print their messages. */
const REPORTS = /^(?:log|(?:log_|print_)?(?:die|err|error|warn|warning|info|debug|fail|fatal|msg|usage))$/

/** Whether a program only reads, prints, builds or looks up what it is given, so that a name among its arguments is not run. */
export function takesText({ program, words }: Pick<Invocation, 'program' | 'words'>): boolean {
  if (program === 'git') return !GIT_RUNS.test(words.slice(1, 3).join(' ')) && !words.includes('--exec')
  // ast-grep shares this name with the command that runs a line in another group.
  if (program === 'sg') return /^(?:run|scan|test|new|-.*)$/.test(words[1] ?? '') && words[1] !== '-'
  if (program === 'npm') return words[1] !== 'x'
  if (runsOnRequest(program)) return program !== 'uvx' && !words.some((word) => RUN_WORD.test(word))
  return (
    !mayWrap(program) || TAKE_TEXT.has(program) || [CMDLET, READS_SOURCE, REPORTS].some((kind) => kind.test(program))
  )
}

/** Whether a bare name could be a script of the user's on the `PATH`, and not a tool that Belfry knows. */
export const isUnknownName = (word: string): boolean =>
  /^[\p{L}\d_-]+$/u.test(word) &&
  mayWrap(word) &&
  !(TAKE_TEXT.has(word) || RUN_ON_REQUEST.has(word) || CMDLET.test(word.toLowerCase())) &&
  !(SHELL_WORDS.has(word) || isInterpreter(word) || READS_COMMANDS.test(word))

interface Interpreter {
  name: RegExp
  language: ScriptLanguage
  /** Its options that take a value. */
  valued?: RegExp
  /** The options whose value is the code. */
  inline?: RegExp
  /** With one of these options it runs nothing. */
  onlyChecks?: RegExp
}

const INTERPRETERS: Interpreter[] = [
  {
    name: /^(?:(?:ba|da|z|k|a)?sh|fish|source|\.)$/,
    language: 'bash',
    valued: /^(?:-[a-z]*o|-O|--rcfile|--init-file)$/,
    inline: /^-[a-z]{0,8}c$/,
    onlyChecks: /^(?:-[a-z]{0,8}n[a-z]{0,8}|--version)$/,
  },
  { name: /^(?:pwsh|powershell)$/, language: 'pwsh', valued: /^-(?:ex|ep|w|in|o)/i },
  { name: /^(?:i?python[\d.]*w?|pyw?|pypy3?)$/, language: 'python', valued: /^-[WX]$/, inline: /^-[a-zA-Z]{0,8}c$/ },
  {
    name: /^(?:node|nodejs|deno|bun|tsx|ts-node|zx)$/,
    language: 'code',
    valued: /^(?:-r|--require|--import|--loader|--env-file)$/,
    inline: /^(?:-p?e|-p|--eval|--print|eval)$/,
    onlyChecks: /^(?:-c|--check)$/,
  },
  { name: /^(?:perl|ruby|php|lua|julia|rscript)$/, language: 'code', inline: /^-(?:[a-z]{0,8}[eE]|r)$/ },
]

export interface Interpreted {
  language: ScriptLanguage
  code?: string
  /** Where its script or module is named. With neither this nor `code`, it runs its input. */
  at?: number
  isModule?: boolean
}

export const isInterpreter = (program: string): boolean => INTERPRETERS.some(({ name }) => name.test(program))

/** These take commands from their input when they are given none. */
const READS_COMMANDS = /^(?:ssh|plink|su|sudo|iex|invoke-expression|wsl|at|batch|adb|parallel|cmd)$/
const STANDARD_INPUT = /^(?:-|\/dev\/stdin)$/

/** What a shell or an interpreter is told to run. */
export function interpreted({ program, words, dialect }: Invocation): Interpreted | undefined {
  if (/^[gm]?awk$/.test(program)) return { language: 'code', code: words[afterOptions(words, 1, /^-[Fv]$/)] ?? '' }
  if (READS_COMMANDS.test(program)) {
    return { language: program === 'cmd' ? 'batch' : program.startsWith('i') ? dialect : 'bash' }
  }
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program))
  if (!interpreter) return undefined
  const { language, valued, inline, onlyChecks } = interpreter
  for (let at = 1; at < words.length; at++) {
    const word = words[at] ?? ''
    if (onlyChecks?.test(word)) return { language, code: '' }
    if (inline?.test(word)) return { language, code: words[at + 1] ?? '' }
    if (STANDARD_INPUT.test(word) || (language === 'bash' && word === '-s')) break
    if (language === 'python' && /^-[a-zA-Z]{0,8}m$/.test(word)) return { language, at: at + 1, isModule: true }
    if (valued?.test(word)) at++
    else if (!/^[-+]/.test(word) && !(word === 'run' && /^(?:deno|bun)$/.test(program))) return { language, at }
  }
  return { language }
}

/** The language of a file that is run by itself. */
export function languageOf(name: string, text: string): ScriptLanguage {
  const [shebang] = /^#![^\n]{0,200}/.exec(text) ?? []
  if (/\.ps1$/i.test(name) || shebang?.includes('pwsh')) return 'pwsh'
  if (/\.(?:bat|cmd)$/i.test(name)) return 'batch'
  if (shebang ? shebang.includes('python') : /\.pyw?$/i.test(name)) return 'python'
  if (shebang) return /\b(?:(?:ba|da|z|k|a|fi)?sh)\b/.test(shebang) ? 'bash' : 'code'
  return /\.(?:[cm]?[jt]s|pl|rb|php|lua)$/i.test(name) ? 'code' : 'bash'
}
