import { lookedUp } from '../../shell/constants'
import type { Invocation } from '../../shell/invocations'
import { ASSIGNMENT } from '../../shell/wrappers'

const MAX_VALUES = 16
const MAX_DEPTH = 2
const REFERENCE = /\$\{(?:env:)?(\w+)(?:\[[@*]\])?(?::?[-=]([^{}]{0,200}))?\}|\$(?:env:|script:|global:)?(\w+)|%(\w+)%/i
/** DSH's own values of these are of the folder that it was started in. */
const FOLLOWS_THE_CALL = /^(?:OLD)?PWD$/
const DECLARES = /^(?:declare|typeset|readonly|alias)$/

/** Every value that a call gives each of its variables, on whichever branch, and its aliases. */
export class Variables {
  readonly #values = new Map<string, string[]>()
  readonly #env: Record<string, string | undefined>

  constructor(env: Record<string, string | undefined>) {
    this.#env = env
  }

  get all(): string[] {
    return [...this.#values.values()].flat()
  }

  note({ program, words, assignments, lead }: Invocation): void {
    for (const word of [...assignments, ...lead, ...(DECLARES.test(program) ? words : [])]) {
      const bare = word.replace(/^env:/i, '')
      if (!ASSIGNMENT.test(bare)) continue
      const name = bare.slice(0, bare.indexOf('='))
      this.#add(program === 'alias' ? `alias ${name}` : name, [bare.slice(name.length + 1)])
    }
    if (program === 'for' && words[2] === 'in') this.#add(words[1] ?? '', words.slice(3))
    if (/^(?:set|new)-alias$/.test(program)) {
      const [name, ...value] = words.slice(1).filter((word) => word[0] !== '-')
      this.#add(`alias ${name}`, value)
    }
  }

  /** What the first word of a command may stand for. What cannot be told stays as typed. */
  meanings(word: string): string[] {
    return this.#values.get(`alias ${word.toLowerCase()}`) ?? this.#expand(word, 0)
  }

  #expand(word: string, depth: number): string[] {
    const {
      0: typed,
      1: braced,
      2: fallback,
      3: plain,
      4: percent,
      index = 0,
    } = REFERENCE.exec(word) ?? ({} as RegExpExecArray)
    if (!typed || depth > MAX_DEPTH) return [lookedUp(word)]
    const name = braced ?? plain ?? percent ?? ''
    const inherited = FOLLOWS_THE_CALL.test(name) ? undefined : this.#env[name]
    const values = [this.#values.get(name.toLowerCase()) ?? inherited ?? [], fallback ?? []].flat()
    const [before, after] = [word.slice(0, index), word.slice(index + typed.length)]
    if (values.length === 0) return this.#expand(after, depth + 1).map((rest) => before + typed + rest)
    return [...new Set(values.flatMap((value) => this.#expand(before + value + after, depth + 1)))].slice(0, MAX_VALUES)
  }

  #add(name: string, values: string[]): void {
    const key = name.toLowerCase()
    this.#values.set(key, [...new Set([...(this.#values.get(key) ?? []), ...values])].slice(-MAX_VALUES))
  }
}
