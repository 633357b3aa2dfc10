import type { Invocation } from '../../shell/invocations'
import { isWrapper } from '../../shell/wrappers'
import { isNamed } from './names'
import type { Program } from './names'
import type { Run, Runs, Scope } from './run'

const MAX_RUNS = 200

/** What a search has found so far. */
export class RunList implements Runs {
  readonly runs: Run[] = []
  readonly unread: string[] = []
  readonly #programs: Program[]

  constructor(programs: Program[]) {
    this.#programs = programs
  }

  /** Keeps a command if it names one of the programs, or one of its wrappers does. */
  note(invocation: Invocation, { script, parent, valuesAt }: Scope): Run {
    const { words, lead } = invocation
    const run = { invocation, script, parent, values: () => valuesAt(invocation) }
    const isSought = (word = '') => this.#programs.some((program) => isNamed(program, word))
    if (isSought(words[0])) this.#add(run)
    for (const [at, word] of lead.entries()) {
      if (!isWrapper(word) || !isSought(word)) continue
      this.#add({ ...run, invocation: { ...invocation, words: [...lead.slice(at), ...words], lead: [] } })
    }
    return run
  }

  #add(run: Run): void {
    if (this.runs.length <= MAX_RUNS) this.runs.push(this.runs.length < MAX_RUNS ? run : { ...run, isUnclear: true })
  }

  /** What the command of this scope runs cannot be told. */
  giveUp({ parent, script }: Scope): void {
    if (parent) this.#add({ ...parent, parent, script, isUnclear: true })
  }
}
