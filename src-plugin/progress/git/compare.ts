import { join } from 'node:path'
import type { ChangedFile, Commit } from '#shared/wire/progress-events'
import { isForeign } from './moves'
import type { Move } from './moves'
import { lstatOf, stampOf } from './snapshot'
import type { Snapshot } from './snapshot'

const MAX_FOREIGN_MOVES = 50
/** Some file systems keep times to two seconds. */
const TIME_SLACK_MS = 2000

export interface Comparison {
  top: string
  start: Snapshot
  startedAt: number
  now: Snapshot
  moves: Move[]
  commits: Commit[]
  hasFilters: boolean
  /** Null stands for the time before the first commit. */
  diff(from: string | null, to?: string): Promise<ChangedFile[]>
}

const namesOf = ({ path, from }: ChangedFile) => (from === undefined ? [path] : [path, from])

/** Adds a change to a file's total, or with a `sign` of -1 takes it off. */
function addTo(totals: Map<string, ChangedFile>, file: ChangedFile, sign = 1) {
  const known = totals.get(file.path)
  if (!known) return void (sign > 0 && totals.set(file.path, file))
  const sum = (side: 'added' | 'removed') =>
    known[side] === null || file[side] === null ? null : Math.max(0, known[side] + sign * file[side])
  const total = { ...known, added: sum('added'), removed: sum('removed') }
  const isUndone = sign < 0 ? !total.added && !total.removed : known.status === 'added' && file.status === 'deleted'
  if (isUndone) totals.delete(file.path)
  else totals.set(file.path, sign > 0 && file.status === 'deleted' ? { ...total, status: 'deleted' } : total)
}

/**
 * A checkout, pull, merge or rebase changes files that the agent never touched. For those files, its part is its own
 * commits and what it has left uncommitted.
 */
async function withoutForeign(files: ChangedFile[], { start, now, moves, commits, diff }: Comparison) {
  const foreign = new Set<string>()
  for (const { from, to } of moves.filter(isForeign).slice(-MAX_FOREIGN_MOVES))
    for (const name of (await diff(from, to)).flatMap(namesOf)) foreign.add(name)
  if (foreign.size === 0) return files
  // Both names of a rename are settled in the same way.
  for (const names of files.map(namesOf))
    if (names.some((name) => foreign.has(name))) names.forEach((name) => foreign.add(name))
  const isTouched = (file: ChangedFile) => namesOf(file).some((name) => foreign.has(name))

  const [own, uncommitted] = [new Map<string, ChangedFile>(), new Map<string, ChangedFile>()]
  for (const { hash } of commits) for (const file of await diff(hash)) addTo(own, file)
  for (const file of await diff(now.head, now.tree)) addTo(uncommitted, file)
  for (const file of await diff(start.head, start.tree)) addTo(uncommitted.has(file.path) ? uncommitted : own, file, -1)
  for (const file of uncommitted.values()) addTo(own, file)
  return [...files.filter((file) => !isTouched(file)), ...[...own.values()].filter(isTouched)]
}

/** A file that either snapshot has no copy of is judged by its size and time. */
async function withUncopied(files: ChangedFile[], { top, start, now }: Comparison) {
  const paths = new Set([...start.uncopied.keys(), ...now.uncopied.keys()])
  const judged = Array.from(paths, async (path): Promise<ChangedFile[]> => {
    const stamp = now.uncopied.get(path) ?? stampOf(await lstatOf(join(top, path)))
    if (stamp === start.uncopied.get(path)) return []
    const isNew = !start.uncopied.has(path) && now.untracked.has(path) && !start.untracked.has(path)
    return [{ path, status: stamp === '' ? 'deleted' : isNew ? 'added' : 'modified', added: null, removed: null }]
  })
  return [...files.filter(({ path }) => !paths.has(path)), ...(await Promise.all(judged)).flat()]
}

/** Without its filter, a file of Git LFS or git-crypt looks changed whenever Git happens to read it. */
async function withoutUntouched(files: ChangedFile[], { top, startedAt }: Comparison) {
  const times = await Promise.all(files.map(async ({ path }) => (await lstatOf(join(top, path)))?.ctimeMs ?? Infinity))
  return files.filter(({ status }, index) => status !== 'modified' || times[index]! > startedAt - TIME_SLACK_MS)
}

/** What the agent changed between two snapshots. */
export async function changedFiles(comparison: Comparison): Promise<ChangedFile[]> {
  const { start, now, diff, hasFilters } = comparison
  const files = await withUncopied(await withoutForeign(await diff(start.tree, now.tree), comparison), comparison)
  return hasFilters ? withoutUntouched(files, comparison) : files
}
