import type { Invocation } from '../../shell/invocations'
import { programOf } from '../../shell/words'
import { isWrapper } from '../../shell/wrappers'
import { isInterpreter, RUN_WORD } from './kinds'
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

/** Whether a word of a program that may be a wrapper begins the command that it runs. A name that nothing follows is more likely looked for. */
export function beginsCommand(programs: Program[], words: string[], at: number): boolean {
  const [word = '', before = ''] = [words[at], words[at - 1]]
  const wrapper = programOf(words[0])
  if (NAMES_SOMETHING.test(before) || SESSION_OPTIONS.get(wrapper)?.test(before)) return false
  if (SCRIPT_EXTENSION.test(word) && (RUN_WORD.test(words[1] ?? '') || PROFILERS.test(wrapper))) return true
  if (/^(?:call|-file(?:path)?)$/i.test(before) || SCRIPT_HERE.test(word)) return true
  const hasArguments = at < words.length - 1
  if (!programs.some((program) => isNamed(program, word))) {
    return hasArguments && (isInterpreter(programOf(word)) ? word !== '.' : isWrapper(word) || word === 'ssh')
  }
  return hasArguments || before === '--' || IN_BIN_FOLDER.test(word) || words.some((other) => RUN_WORD.test(other))
}

/** The arguments of a program that may be a wrapper that could be whole lines for a shell, as in `hyperfine 'armctl move 3'`. */
export const linesAmong = (programs: Program[], { words }: Invocation): string[] =>
  words.flatMap((word, at) => {
    const [, option = words[at - 1] ?? '', line = word] = /^(--[\w-]+)=([^]*)/.exec(word) ?? []
    return at > 0 && /\s/.test(line) && !NAMES_SOMETHING.test(option) && mentions(programs, line) ? line : []
  })
