/** Stands for a path that cannot be told. */
export const UNKNOWN = '$'

export function programOf(word = ''): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase()
  return name.endsWith('.exe') ? name.slice(0, -4) : name
}

/** The index of the first word from `from` that is neither an option nor an option's value. */
export function afterOptions(words: string[], from: number, takesValue?: RegExp): number {
  let index = from
  for (let word = words[index]; word?.startsWith('-'); word = words[index]) index += takesValue?.test(word) ? 2 : 1
  return index
}

/** The value of the last option that `name` matches, written as `-C x`, `-Cx`, `--chdir x` or `--chdir=x`. */
export function optionValue(words: string[], name: RegExp): string | undefined {
  let value: string | undefined
  words.forEach((word, index) => {
    const [, option, joined] = /^(--[\w-]+)=([^]*)/.exec(word) ?? /^(-\w)([^]+)/.exec(word) ?? []
    if (name.test(word)) value = words[index + 1]
    else if (option && name.test(option)) value = joined
  })
  return value
}

export function splitOptions(words: string[]): {
  has(short: RegExp | undefined, long: string): boolean
  operands: string[]
} {
  const end = words.includes('--') ? words.indexOf('--') : words.length
  const options = words.slice(0, end).filter((word) => word.startsWith('-'))
  return {
    // Git and GNU's tools take the beginning of a long option for the whole.
    has: (short, long) =>
      options.some((option) =>
        option[1] === '-' ? option.length > 3 && long.startsWith(option) : short?.test(option),
      ),
    operands: [...words.slice(0, end).filter((word) => !word.startsWith('-')), ...words.slice(end + 1)],
  }
}

/** Sorts a cmdlet's arguments by parameter, each of which may be shortened. Those without one are under `''`. */
export function pwshArguments(words: string[], valued: string[], switches: string[] = []): Record<string, string[]> {
  const sorted: Record<string, string[]> = {}
  let current = ''
  for (const word of words.slice(1)) {
    const [, typed, joined] = /^-([a-z]{2,})(?::([^]*))?$/i.exec(word) ?? []
    const name = typed && [...valued, ...switches].find((known) => known.startsWith(typed.toLowerCase()))
    if (name) current = valued.includes(name) ? name : ''
    const value = name ? joined : word
    if (value && (!name || current)) (sorted[current] ??= []).push(value)
    // A parameter whose name ends in "list" takes every word up to the next parameter.
    if (value && !/list$|^args$/.test(current)) current = ''
  }
  return sorted
}

const GIT_OPTION_WITH_VALUE = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace|config-env))$/

export const gitSubcommandAt = (words: string[]): number => afterOptions(words, 1, GIT_OPTION_WITH_VALUE)
