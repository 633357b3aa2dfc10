import { gitSubcommandAt, programOf } from '../shell/invocations'
import type { Invocation, Invocations } from '../shell/invocations'
import { ShellState, UNKNOWN } from '../shell/shell-state'
import type { Surroundings } from '../shell/shell-state'

export interface Hazard {
  kind: 'forcePush' | 'hardReset' | 'gitClean' | 'recursiveDelete' | 'unreadable'
  invocation?: Invocation
}

const PWSH_DELETERS = new Set(['remove-item', 'ri', 'rm', 'rmdir', 'rd', 'del', 'erase'])
const PWSH_LISTERS = new Set(['get-childitem', 'gci', 'ls', 'dir', 'get-item', 'gi'])
const PWSH_OPTION_WITH_VALUE = /^-(?:inc|exc|fil(?:t|$)|err|ea$|cred|stream|depth)[a-z]*$/i

/** What a shell drops from the middle of a word. */
const QUOTING = String.raw`['"\\\x60$\r\n]*`
/** Every hazard has one of these as its program, or as Git's subcommand. A new kind of hazard adds its own. */
const RISKY_WORDS = ['push', 'reset', 'clean', 'find', ...PWSH_DELETERS]
const quotedAnyhow = (word: string) => word.split('').join(QUOTING)
/** An `n` may come just before, as the end of a `\n`. */
const RISKY_WORD = RegExp(`(?<![a-mo-z])(?:${RISKY_WORDS.map(quotedAnyhow).join('|')})(?![a-z])`, 'i')

/** Whether a command needs parsing, which costs more than half as much as all else that the plugin does for a call. */
export const hasRiskyWord = (command: string): boolean => RISKY_WORD.test(command)

function splitOptions(words: string[]): { has(short: RegExp | undefined, long: string): boolean; operands: string[] } {
  const end = words.includes('--') ? words.indexOf('--') : words.length
  const options = words.slice(0, end).filter((word) => word.startsWith('-'))
  return {
    has: (short, long) => options.some((option) => (option[1] === '-' ? option === long : short?.test(option))),
    operands: [...words.slice(0, end).filter((word) => !word.startsWith('-')), ...words.slice(end + 1)],
  }
}

function gitHazard(words: string[]): Hazard['kind'] | undefined {
  const index = gitSubcommandAt(words)
  const { has, operands } = splitOptions(words.slice(index + 1))
  if (has(/^-[a-dfg-np-z]*n/i, '--dry-run') || has(/^-h$/, '--help')) return undefined
  const forced = has(/^-[a-dfg-np-z]*f/i, '--force')
  switch (words[index]) {
    case 'push':
      // `--force` and `+branch` both override a lease given beside them.
      return forced || has(undefined, '--mirror') || operands.some((ref) => ref[0] === '+') ? 'forcePush' : undefined
    case 'reset':
      return has(undefined, '--hard') ? 'hardReset' : undefined
    case 'clean':
      return forced ? 'gitClean' : undefined
    default:
      return undefined
  }
}

const pwshOperands = (words: string[]): string[] =>
  words.slice(1).flatMap((word, index) => {
    if (PWSH_OPTION_WITH_VALUE.test(words[index] ?? '') || /^\/[a-z]$/i.test(word)) return []
    return word.startsWith('-') ? (/^-(?:path|literalpath):(.+)/i.exec(word)?.[1] ?? []) : word
  })

/** What a command lists, as patterns below the folders that it starts from. */
function listedBy({ program, words, dialect }: Invocation): string[] {
  let folders: string[]
  if (program === 'find') {
    const rest = words.slice(1).filter((word) => !/^-[HLP]$/.test(word))
    const end = rest.findIndex((word) => /^[-(!]/.test(word))
    folders = end < 0 ? rest : rest.slice(0, end)
  } else if (dialect === 'pwsh' && PWSH_LISTERS.has(program)) folders = pwshOperands(words)
  else if (program === 'ls') folders = splitOptions(words.slice(1)).operands
  else return []
  return (folders.length > 0 ? folders : ['.']).map((folder) => `${folder}/*`)
}

/** What a command deletes recursively. `fed` is what the pipe into it lists. */
function deletedBy(invocation: Invocation, fed: string[]): string[] {
  const { program, words, dialect, piped } = invocation
  const withFed = (targets: string[]) => (piped && targets.length + fed.length === 0 ? [UNKNOWN] : [...targets, ...fed])
  if (program === 'find') {
    const runsRm = words.some((word, index) => /^-exec(?:dir)?$/.test(word) && programOf(words[index + 1]) === 'rm')
    return runsRm || words.includes('-delete') ? listedBy(invocation) : []
  }
  if (dialect === 'pwsh' && PWSH_DELETERS.has(program)) {
    const targets = pwshOperands(words).filter((word) => fed.length === 0 || !/^\$_\b/.test(word))
    const recursive = words.some((word) =>
      /^(?:-r(?:e(?:c(?:u(?:r(?:se?)?)?)?)?)?(?::\$true)?|-rf|-fr|\/s)$/i.test(word),
    )
    return recursive && !words.some((word) => /^-whatif$/i.test(word)) ? withFed(targets) : []
  }
  if (program !== 'rm') return []
  const { has, operands } = splitOptions(words.slice(1))
  return has(/r/i, '--recursive') ? withFed(operands.filter((word) => word !== '{}')) : []
}

function* hazardsIn(invocations: Invocations, state: ShellState, via: string): Generator<Hazard> {
  let fed: string[] = []
  let known = via
  for (const invocation of invocations) {
    if (Array.isArray(invocation)) {
      yield* hazardsIn(invocation, state.fork(), known)
      continue
    }
    if (invocation.place === 'other') continue
    if (invocation.place === 'remote' && !/\bssh\b/i.test(known)) state.forgetFolder()
    known = invocation.via
    if (!invocation.piped) fed = []

    const kind = invocation.program === 'git' ? gitHazard(invocation.words) : undefined
    if (kind) yield { kind, invocation }
    if (deletedBy(invocation, fed).some((target) => !state.isDisposable(target, invocation))) {
      yield { kind: 'recursiveDelete', invocation }
    }
    state.apply(invocation, fed)
    if (fed.length === 0) fed = listedBy(invocation)
  }
}

/** The commands that cannot be undone, among those that `invocationsOf` found. */
export function findHazards(invocations: Invocations | undefined, around: Surroundings, workdir?: string): Hazard[] {
  return invocations ? [...hazardsIn(invocations, new ShellState(around, workdir), '')] : [{ kind: 'unreadable' }]
}
