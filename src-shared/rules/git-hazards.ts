import { gitSubcommandAt, splitOptions } from '../shell/words'

export type GitHazard = 'forcePush' | 'remoteDelete' | 'hardReset' | 'gitClean' | 'discardChanges' | 'dropStashes'

type Given = ReturnType<typeof splitOptions> & {
  forced: boolean
  /** The words before the subcommand. */
  settings: string[]
  /** Its paths take in the whole of the folder or of the repository. */
  everything: boolean
  namesPaths: boolean
  repeats: boolean
}

interface Setting {
  isWorkspace(path: string): boolean
  /** It is run in a loop, or for each item of a list. */
  repeats: boolean
}

const EVERY_PATH =
  /^(?:(?:\.{1,2}[/\\]?)+\**|\*+|\*\*\/\*|:\/?[.*]?|:\(top\)[.*]?|\$?\(git rev-parse --show-toplevel\)\/?)$/
const EVERY_CHANGE = /^\$?\(git (?:diff(?: HEAD)? --name-only(?: HEAD)?|ls-files(?: -m| --modified)?)(?: -z)?\)$/
const EXCLUDED_PATH = /^:(?:[!^]|\(exclude\))/

const SUBCOMMANDS: Record<string, (given: Given) => GitHazard | false> = {
  push({ has, operands, forced }) {
    // `--force` and `+branch` both override a lease given beside them.
    if (forced || has(undefined, '--mirror') || operands.some((ref) => ref[0] === '+')) return 'forcePush'
    const deletes = has(/^-[a-np-z]*d/, '--delete') || has(undefined, '--prune')
    return (deletes || operands.some((ref) => /^:./.test(ref))) && 'remoteDelete'
  },
  reset: ({ has }) => has(undefined, '--hard') && 'hardReset',
  'read-tree': ({ has }) => has(undefined, '--reset') && has(/u/, '') && 'hardReset',
  clean({ has, forced, settings }) {
    const needsNoForce = settings.some((word) => /^clean\.requireForce=(?:false|no|off|0|)$/i.test(word))
    return (forced || (needsNoForce && !has(/^-[dqx]*i/i, '--interactive'))) && 'gitClean'
  },
  checkout({ has, operands, everything, namesPaths }) {
    // Taking one side is how conflicts are settled, and with `--patch` a person picks.
    if (has(/^-p$/, '--patch') || has(undefined, '--ours') || has(undefined, '--theirs')) return false
    const switchesByForce = !namesPaths && has(/^-[qf]*f/, '--force') && (operands.length <= 1 || has(/^-[qf]*b$/i, ''))
    return (everything || switchesByForce) && 'discardChanges'
  },
  'checkout-index': ({ has, forced }) => forced && has(/a/, '--all') && 'discardChanges',
  switch: ({ has }) => (has(/^-q?f/, '--force') || has(undefined, '--discard-changes')) && 'discardChanges',
  restore({ has, everything }) {
    const onlyUnstages = has(/^-[qW]?S/, '--staged') && !has(/^-[qS]?W/, '--worktree')
    const picks = has(/^-p$/, '--patch') || has(undefined, '--ours') || has(undefined, '--theirs')
    return everything && !onlyUnstages && !picks && 'discardChanges'
  },
  rm: ({ has, forced, everything }) => forced && everything && !has(undefined, '--cached') && 'discardChanges',
  stash: ({ operands: [verb], repeats }) => (verb === 'clear' || (verb === 'drop' && repeats)) && 'dropStashes',
  'update-ref': ({ has, operands }) => has(/^-d$/, '') && operands[0] === 'refs/stash' && 'dropStashes',
  reflog: ({ has, operands }) =>
    operands[0] === 'expire' &&
    (has(undefined, '--all') || operands.some((ref) => ref.endsWith('stash'))) &&
    'dropStashes',
}

export const RISKY_SUBCOMMANDS = Object.keys(SUBCOMMANDS)

export function gitHazard(words: string[], { isWorkspace, repeats }: Setting): GitHazard | undefined {
  const index = gitSubcommandAt(words)
  const name = words[index] ?? ''
  if (!Object.hasOwn(SUBCOMMANDS, name)) return undefined
  const { has, operands } = splitOptions(words.slice(index + 1))
  if (has(/^-[a-dfg-np-z]*n$|^-[dfqrux]*n/i, '--dry-run') || has(/^-h$/, '--help')) return undefined
  const forced = has(/^-[a-dfg-np-z]*f/i, '--force')
  // Paths that only exclude leave everything else.
  const everything =
    operands.some((path) => EVERY_PATH.test(path) || EVERY_CHANGE.test(path) || isWorkspace(path)) ||
    (operands.length > 0 && operands.every((path) => EXCLUDED_PATH.test(path)))
  return (
    SUBCOMMANDS[name]?.({
      has,
      operands,
      forced,
      settings: words.slice(1, index),
      everything,
      repeats,
      namesPaths: words.slice(index, -1).includes('--'),
    }) || undefined
  )
}
