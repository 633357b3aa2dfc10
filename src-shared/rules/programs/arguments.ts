import type { Invocation } from '../../shell/invocations'
import { programOf } from '../../shell/words'
import { isWrapper } from '../../shell/wrappers'
import { isInterpreter, RUN_WORD, runsOnRequest } from './kinds'
import { isNamed, mentions, SCRIPT_EXTENSION } from './names'
import type { Program } from './names'

/** The value of one of these options is a name or a message. */
const NAMES_SOMETHING =
  /^(?:-[kmo]|--(?:name|message|title|body|text|note|comment|reason|description|prompt|grep|pattern|filter|query|output|package|user|device|robot|host|topic|label|prefix|include|exclude))$/
/** The options that name a session or a window. */
const SESSION_OPTIONS = new Map([
  ['tmux', /^-[a-zA-Z]?[stnL]$/],
  ['screen', /^-(?:[dm]*S|[rtp])$/],
])
/** Besides a subcommand such as `run`, these are followed by a script that is run. */
const PROFILERS = /^(?:c?profile|i?pdb|trace|debugpy|kernprof|pyinstrument|memory_profiler|torchrun)$/i
const IN_BIN_FOLDER = /(?:^|[\\/])s?bin[\\/][^\\/]+$/
const SCRIPT_HERE = /^\.{1,2}[\\/].*\.(?:(?:ba|z)?sh|ps1|bat|cmd)$/i
/** What a build tool is told to run: `//pkg:armctl`, `@repo//pkg:armctl`, `:armctl`, `pkg:armctl` or `.#armctl`. */
const TARGET = /^[^\s:#=]*[:#]([\w./+-]+)$/
/** In a tool with subcommands, these mostly choose what to build or test. */
const CHOOSES = /^(?:-[bep]|--(?:env|environment|target|board|project|profile|preset|config|suite))$/
const SUBCOMMAND = /^[a-z][a-z-]*$/

/** The program that a word may stand for. */
const programAt = (words: string[], at: number): string =>
  (words.slice(1, at).includes('run') && TARGET.exec(words[at] ?? '')?.[1]) || (words[at] ?? '')

/** As in `platformio run -e armctl -t upload`: it follows such an option, and only other options follow it. */
function isChosen(words: string[], at: number): boolean {
  if (!CHOOSES.test(words[at - 1] ?? '') || !SUBCOMMAND.test(words[1] ?? '')) return false
  const isOption = (word = '') => /^--?\w/.test(word)
  const hasOperands = words.some((word, index) => index > at && !isOption(word) && !isOption(words[index - 1]))
  return !hasOperands && !words.includes('--', at) && !runsOnRequest(programOf(words[0]))
}

/** The command that begins at a word. In `bazel run //pkg:armctl -- stop`, the dashes are the build tool's. */
export const commandAt = (words: string[], at: number): string[] => [
  programAt(words, at),
  ...words.slice(words[at + 1] === '--' && words.slice(1, at).includes('run') ? at + 2 : at + 1),
]

/** Whether a word of a program that may be a wrapper begins the command that it runs. A name that nothing follows is more likely looked for. */
export function beginsCommand(programs: Program[], words: string[], at: number): boolean {
  const [word = '', before = ''] = [words[at], words[at - 1]]
  const wrapper = programOf(words[0])
  if (NAMES_SOMETHING.test(before) || SESSION_OPTIONS.get(wrapper)?.test(before)) return false
  if (SCRIPT_EXTENSION.test(word) && (RUN_WORD.test(words[1] ?? '') || PROFILERS.test(wrapper))) return true
  if (/^(?:call|-file(?:path)?)$/i.test(before) || SCRIPT_HERE.test(word)) return true
  const hasArguments = at < words.length - 1
  const name = /[:#]/.test(word) ? programAt(words, at) : word
  if (!programs.some((program) => isNamed(program, name))) {
    return hasArguments && (isInterpreter(programOf(word)) ? word !== '.' : isWrapper(word) || word === 'ssh')
  }
  if (isChosen(words, at)) return false
  return hasArguments || before === '--' || IN_BIN_FOLDER.test(word) || words.some((other) => RUN_WORD.test(other))
}

/** The arguments of a program that may be a wrapper that could be whole lines for a shell, as in `hyperfine 'armctl move 3'`. */
export const linesAmong = (programs: Program[], { words }: Invocation): string[] =>
  words.flatMap((word, at) => {
    const [, option = words[at - 1] ?? '', line = word] = /^(--[\w-]+)=([^]*)/.exec(word) ?? []
    return at > 0 && /\s/.test(line) && !NAMES_SOMETHING.test(option) && mentions(programs, line) ? line : []
  })
