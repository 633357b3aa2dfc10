import { startedBy } from './invocations'
import type { Invocation, Invocations } from './invocations'
import { optionValue } from './words'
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

/**
 * What a command may start, beyond what `invocationsOf` lists: those of `find -exec`, and for a program that may be a
 * wrapper, its words from each that `beginsCommand` picks. Undefined stands for one that cannot be read.
 */
export function mayStart(
  invocation: Invocation,
  beginsCommand: (word: string, before: string) => boolean,
): (Invocations | undefined)[] {
  const { program, words, statement } = invocation
  if (program === 'find') return startedByFind(invocation)
  // A trap runs later, when its variables may hold something else.
  if (program === 'trap') return words[1]?.includes('$') ? [] : [startedBy(invocation, ['eval', words[1] ?? ''])]
  if (!program || !mayWrap(program) || statement?.kind === 'expression') return []
  const outer = runsContainers(program) ? { ...invocation, place: 'other' as const } : invocation
  const started: (Invocations | undefined)[] = []
  for (let index = 1; index < words.length && started.length < MAX_STARTED; index++) {
    if (!beginsCommand(words[index] ?? '', words[index - 1] ?? '')) continue
    started.push(startedBy(outer, words.slice(index), optionValue(words.slice(0, index), FOLDER_OPTION)))
  }
  return started
}
