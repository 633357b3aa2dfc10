import type { Invocation } from '../shell/invocations'
import { pwshOperands, pwshOutput, UNKNOWN } from '../shell/pwsh-values'
import { findRoots } from '../shell/started'
import { splitOptions } from '../shell/words'

/** The paths that flow down a pipe, with `folder/*` for what is in a folder. */
export interface Listing {
  paths: string[]
  /** It goes through a whole tree, so deleting its items one by one is a recursive delete. */
  deep: boolean
}

export const UNKNOWN_LISTING: Listing = { paths: [UNKNOWN], deep: false }
export const DELETERS = new Set(['remove-item', 'ri', 'rm', 'rmdir', 'rd', 'del', 'erase'])

const PWSH_RECURSE = /^(?:-r(?:e(?:c(?:u(?:r(?:se?)?)?)?)?)?(?::\$true)?|-rf|-fr|(?:\/[a-z])*\/s(?:\/[a-z])*)$/i
const DOTNET_DELETE = /^\[(?:System\.)?IO\.Directory\]::Delete\(([^]+),\s*\$true\s*\)$/i
const FIND_FILTER = /^-(?:i?(?:name|path|wholename|regex)|[acm](?:time|min)|newer\w*|size|empty|user|perm|xtype)$/

/** What `find` lists. `.git` is among it when nothing narrows the search, or when it is asked for by name. */
function foundBy(invocation: Invocation): string[] {
  const { words } = invocation
  const asksForGit = words.some(
    (word, index) =>
      /^(?:\*\/|\.\/)?\.git\*?$/.test(word) &&
      /^-i?(?:name|path)$/.test(words[index - 1] ?? '') &&
      !/^(?:!|-not)$/.test(words[index - 2] ?? '') &&
      !words.includes('-o'),
  )
  const isNarrowed = words.some(
    (word, index) => FIND_FILTER.test(word) || (word === 'l' && words[index - 1] === '-type'),
  )
  const below = asksForGit ? ['*', '.git'] : isNarrowed ? ['*'] : ['*', '.*']
  return findRoots(invocation).flatMap((folder) => below.map((name) => `${folder}/${name}`))
}

/** Undefined for a command that is not known to list paths. */
export function listedBy(invocation: Invocation): Listing | undefined {
  const { program, words, dialect } = invocation
  if (program === 'find') return { paths: foundBy(invocation), deep: true }
  if (dialect === 'pwsh') {
    const paths = pwshOutput(invocation)
    return paths && { paths, deep: words.some((word) => PWSH_RECURSE.test(word)) }
  }
  if (program !== 'ls' && program !== 'echo') return undefined
  const { operands } = splitOptions(words.slice(1))
  const paths = program === 'echo' ? operands : (operands.length > 0 ? operands : ['.']).map((name) => `${name}/*`)
  return { paths, deep: false }
}

function pwshDeleted({ words, joint, piped }: Invocation, fed: Listing): string[] {
  if (words.some((word) => /^-whatif(?::\$true)?$/i.test(word))) return []
  // A table of parameters may hold anything.
  if (words.some((word) => /^@\w+$/.test(word))) return [UNKNOWN]
  const operands = pwshOperands(words)
  const takesFed = joint === '|' || (piped && operands.some((word) => /\$(?:_|psitem)\b/i.test(word)))
  if (!words.some((word) => PWSH_RECURSE.test(word)) && !(takesFed && fed.deep)) return []
  // Unlike bash's, its `*` takes in `.git`, which as a hidden folder needs `-Force`.
  const takesHidden = words.some((word) => /^-fo/i.test(word)) && !words.some((word) => /^-(?:inc|exc|fi)/i.test(word))
  const hidden = takesHidden ? operands.filter((word) => /(?:^|[\\/])\*$/.test(word)) : []
  return [...operands, ...hidden.map((word) => `${word.slice(0, -1)}.*`), ...(joint === '|' ? fed.paths : [])]
}

/** What a command deletes recursively. `fed` is what the pipe into it lists. */
export function deletedBy(invocation: Invocation, fed: Listing): string[] {
  const { program, words, dialect, placeholder } = invocation
  if (program === 'find') return words.includes('-delete') ? foundBy(invocation) : []
  if (dialect === 'pwsh') {
    const [, path] = (program === '' && DOTNET_DELETE.exec(words.at(-1) ?? '')) || []
    if (path) return [`(${path})`]
    // cmd.exe needs no space before a switch.
    const [, name, switches = ''] = /^(rd|rmdir|del|erase)((?:\/[a-z])+)$/i.exec(words[0] ?? '') ?? []
    if (name) return pwshDeleted({ ...invocation, words: [name, switches, ...words.slice(1)] }, fed)
    if (DELETERS.has(program) && placeholder === undefined) return pwshDeleted(invocation, fed)
  }
  if (program !== 'rm') return []
  const { has, operands } = splitOptions(words.slice(1))
  if (!has(/r/i, '--recursive') && !(fed.deep && placeholder !== undefined)) return []
  if (!placeholder) return placeholder === '' ? [...operands, ...fed.paths] : operands
  return operands.flatMap((word) =>
    word.includes(placeholder) ? fed.paths.map((path) => word.split(placeholder).join(path)) : word,
  )
}

/** Whether deleting the path that these names lead to, from the workspace, loses a repository's history. */
export function losesHistory(route: string[]): boolean {
  const at = route.findIndex((name) => name.toLowerCase() === '.git')
  if (at >= 0)
    return /^(?:\.?\*|objects|refs|objects\/(?:\*|pack)|refs\/(?:\*|heads)|)$/.test(route.slice(at + 1).join('/'))
  return /^\.(?:\*|\?\??\*|\[[!^]\.\]\*|g(?:it?)?\*)$/.test(route[0] ?? '')
}
