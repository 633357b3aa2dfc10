import { startedBy } from './invocations'
import type { Invocation, Invocations } from './invocations'
import { afterOptions, optionValue } from './words'
import { FOLDER_OPTION, mayWrap, runsContainers } from './wrappers'

/** Of one command, no more than this many are followed. */
const MAX_STARTED = 8

/** The folders that a `find` starts from. */
export function findRoots({ words }: Invocation): string[] {
  const rest = words.slice(1).filter((word) => !/^-[HLP]$/.test(word))
  const end = rest.findIndex((word) => /^[-(!]/.test(word))
  const folders = end < 0 ? rest : rest.slice(0, end)
  return folders.length > 0 ? folders : ['.']
}

function startedByFind(invocation: Invocation): (Invocations | undefined)[] {
  const { words } = invocation
  const fed = { ...invocation, piped: true, placeholder: '{}' }
  const starts = [...words.keys()].filter((index) => /^-(?:exec|ok)(?:dir)?$/.test(words[index] ?? ''))
  if (starts.length > MAX_STARTED) return [undefined]
  return starts.flatMap((start) => {
    const end = words.findIndex((word, index) => index > start && (word === ';' || word === '+'))
    const command = words.slice(start + 1, end < 0 ? undefined : end)
    // `-execdir` runs in the folder of each thing found, of which the root is the highest.
    const folders = words[start]?.endsWith('dir') ? findRoots(invocation).slice(0, MAX_STARTED) : [undefined]
    return folders.map((folder) => startedBy(fed, command, folder))
  })
}

export const isFd = (program: string): boolean => program === 'fd' || program === 'fdfind'

const FD_EXEC = /^(?:-[a-zA-Z]{0,8}[xX]|--exec(?:-batch)?)$/
const FD_VALUED =
  /^(?:-[a-zA-Z]{0,8}[cCdeEjoSt]|--(?:(?:max|min|exact)-depth|type|extension|exclude|size|owner|color|threads|changed-\w+|search-path|base-directory|ignore-file|max-results|batch-size|and))$/

/** An `fd`'s own words, and those of the command that it runs. */
function partsOfFd(words: string[]) {
  const start = words.findIndex((word) => FD_EXEC.test(word))
  if (start < 0) return { own: words, command: [] }
  const end = words.includes(';', start) ? words.indexOf(';', start) : words.length
  return { own: [...words.slice(0, start), ...words.slice(end + 1)], command: words.slice(start + 1, end) }
}

/** The folders that an `fd` searches. Its first operand is the pattern. */
export function fdRoots({ words }: Invocation): string[] {
  const { own } = partsOfFd(words)
  const operands: string[] = []
  for (let at = afterOptions(own, 1, FD_VALUED); at < own.length; at = afterOptions(own, at + 1, FD_VALUED)) {
    operands.push(own[at] ?? '')
  }
  const roots = [
    ...operands.slice(1),
    ...own.flatMap((_, at) => optionValue(own.slice(at, at + 2), /^--search-path$/) ?? []),
  ]
  const base = optionValue(own, /^(?:-C|--base-directory)$/)
  return (roots.length > 0 ? roots : ['.']).map((root) => (base && !/^[/~$]/.test(root) ? `${base}/${root}` : root))
}

function startedByFd(invocation: Invocation): (Invocations | undefined)[] {
  const command = partsOfFd(invocation.words).command.map((word) => word.replaceAll(/\{(?:\.|\/\/?|\/\.)\}/g, '{}'))
  const placeholder = command.some((word) => word.includes('{}')) ? '{}' : ''
  return command.length > 0 ? [startedBy({ ...invocation, piped: true, placeholder }, command)] : []
}

/**
 * What a command may start, beyond what `invocationsOf` lists: those of `find -exec` and `fd -x`, and for a program that may be a
 * wrapper, its words from each that `beginsCommand` picks. Undefined stands for one that cannot be read.
 */
export function mayStart(
  invocation: Invocation,
  beginsCommand: (word: string, before: string) => boolean,
): (Invocations | undefined)[] {
  const { program, words, statement } = invocation
  if (program === 'find') return startedByFind(invocation)
  if (isFd(program)) return startedByFd(invocation)
  if (!program || !mayWrap(program) || statement?.kind === 'expression') return []
  const outer = runsContainers(program) ? { ...invocation, place: 'other' as const } : invocation
  const started: (Invocations | undefined)[] = []
  for (let index = 1; index < words.length && started.length < MAX_STARTED; index++) {
    if (!beginsCommand(words[index] ?? '', words[index - 1] ?? '')) continue
    started.push(startedBy(outer, words.slice(index), optionValue(words.slice(0, index), FOLDER_OPTION)))
  }
  return started
}
