import type { Invocation } from '../shell/invocations'
import { pwshOperands, pwshOutput, PWSH_RECURSE, takesHidden } from '../shell/pwsh-values'
import type { ShellState } from '../shell/shell-state'
import { fdRoots, findRoots, isFd } from '../shell/started'
import { splitOptions, UNKNOWN } from '../shell/words'

export const DELETERS = new Set(['remove-item', 'ri', 'rm', 'rmdir', 'rd', 'del', 'erase'])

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
  const below = asksForGit ? ['**', '.git/**'] : isNarrowed ? ['**'] : ['**', '.*/**']
  return findRoots(invocation).flatMap((folder) => below.map((name) => `${folder}/${name}`))
}

/** The paths that a command prints, as `pwshOutput` gives them. Undefined if it is not known to print any. */
export function listedBy(invocation: Invocation): string[] | undefined {
  const { program, words, dialect } = invocation
  if (program === 'find') return foundBy(invocation)
  if (isFd(program)) return fdRoots(invocation).map((folder) => `${folder}/${words.includes('.git') ? '.git/' : ''}**`)
  if (dialect === 'pwsh') return pwshOutput(invocation)
  if (program !== 'ls' && program !== 'echo') return undefined
  const { operands } = splitOptions(words.slice(1))
  return program === 'echo' ? operands : (operands.length > 0 ? operands : ['.']).map((name) => `${name}/*`)
}

interface Deletion {
  targets: string[]
  recursive: boolean
}

function pwshDeletion({ words: typed, joint }: Invocation, fed: string[]): Deletion | undefined {
  // PowerShell takes any dash for a hyphen.
  const words = typed.map((word) => word.replace(/^[–—]/, '-'))
  if (words.some((word) => /^-whatif(?::\$true)?$/i.test(word))) return undefined
  // A table of parameters may hold anything.
  if (words.some((word) => /^@\w+$/.test(word))) return { targets: [UNKNOWN], recursive: true }
  const operands = pwshOperands(words)
  const hidden = takesHidden(words) ? operands.filter((word) => /(?:^|[\\/])\*$/.test(word)) : []
  return {
    targets: [...operands, ...hidden.map((word) => `${word.slice(0, -1)}.*`), ...(joint === '|' ? fed : [])],
    recursive: words.some((word) => PWSH_RECURSE.test(word)),
  }
}

function deletionOf(invocation: Invocation, fed: string[]): Deletion | undefined {
  const { program, words, dialect, placeholder } = invocation
  if (program === 'find')
    return words.includes('-delete') ? { targets: foundBy(invocation), recursive: true } : undefined
  if (dialect === 'pwsh') {
    const [, path] = (program === '' && DOTNET_DELETE.exec(words.at(-1) ?? '')) || []
    if (path) return { targets: [`(${path})`], recursive: true }
    // cmd.exe needs no space before a switch.
    const [, name, switches = ''] = /^(rd|rmdir|del|erase)((?:\/[a-z])+)$/i.exec(words[0] ?? '') ?? []
    if (name) return pwshDeletion({ ...invocation, words: [name, switches, ...words.slice(1)] }, fed)
    if (DELETERS.has(program) && placeholder === undefined) return pwshDeletion(invocation, fed)
  }
  if (program !== 'rm') return undefined
  const { has, operands } = splitOptions(words.slice(1))
  const filledIn = (word: string) =>
    placeholder && word.includes(placeholder) ? fed.map((path) => word.split(placeholder).join(path)) : word
  return {
    targets: [...operands.flatMap(filledIn), ...(placeholder === '' ? fed : [])],
    recursive: has(/r/i, '--recursive'),
  }
}

/** What a command deletes recursively, which it also does by deleting each item of a tree. `fed` is what is piped in. */
export function deletedBy(invocation: Invocation, fed: string[], state: ShellState): string[] {
  const { targets = [], recursive } = deletionOf(invocation, fed) ?? {}
  return recursive
    ? targets
    : targets.filter((word) => state.values([word], invocation).some((path) => path.endsWith('/**')))
}

/** Whether deleting the path that these names lead to, from the workspace, loses a repository's history. */
export function losesHistory(route: string[]): boolean {
  const at = route.findIndex((name) => name.toLowerCase() === '.git')
  if (at >= 0)
    return /^(?:\.?\*+|\.\*\/\*\*|objects|refs|objects\/(?:\*|pack)|refs\/(?:\*|heads)|)$/.test(
      route.slice(at + 1).join('/'),
    )
  return /^\.(?:\*|\?\??\*|\[[!^]\.\]\*|g(?:it?)?\*)$/.test(route[0] ?? '')
}
