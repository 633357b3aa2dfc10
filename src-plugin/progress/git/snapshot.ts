import { constants } from 'node:fs'
import type { Stats } from 'node:fs'
import { access, copyFile, lstat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { ScratchGit } from './scratch-git'

const MIB = 2 ** 20
/** Past these a file is known by its size and time alone. */
const COPIED = { fileBytes: 2 * MIB, files: 2000, bytes: 16 * MIB, bytesEver: 256 * MIB }
const MAX_DIRTY_FILES = 20_000
/** Windows allows a command line 32,767 characters. */
const MAX_ARGUMENT_CHARS = 24_000
/** How many fields come before the path, in each kind of record that `git status` prints. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1 }

/** The work tree at one moment, whether committed or not. */
export interface Snapshot {
  /** Null before the first commit. */
  head: string | null
  /** A tree or a commit. */
  tree: string
  /** The changed files that are not in `tree`, each with its stamp. */
  uncopied: Map<string, string>
  /** The files that HEAD does not have. */
  untracked: Set<string>
  /** Equal in two snapshots between which nothing happened. */
  signature: string
}

/** For a snapshot of the start that was taken when the agent was already at work. */
export interface Rewind {
  to: number
  /** What HEAD was then, if it has moved. */
  head?: string | null
}

interface Dirty {
  path: string
  tracked: boolean
  stats: Stats | undefined
}

export const lstatOf = (path: string) => lstat(path).catch(() => undefined)
export const stampOf = (stats: Stats | undefined): string => (stats ? `${stats.size}:${stats.mtimeMs}` : '')

function* inChunks(paths: string[]): Generator<string[]> {
  let [chunk, chars] = [[] as string[], 0]
  for (const path of paths) {
    if (chars + path.length > MAX_ARGUMENT_CHARS) {
      yield chunk
      ;[chunk, chars] = [[], 0]
    }
    chunk.push(path)
    chars += path.length + 3
  }
  if (chunk.length > 0) yield chunk
}

export class TooManyFiles extends Error {}

/** Takes snapshots of one work tree. A clean or unchanged one costs a single `git status`. */
export class Camera {
  readonly #top: string
  readonly #folder: string
  readonly #copied = new Map<string, string>()
  #bytesEver = 0
  #indexed?: string | null
  #empty?: string

  constructor(top: string, folder: string) {
    this.#top = top
    this.#folder = folder
  }

  async take(git: ScratchGit, last?: Snapshot, rewind?: () => Promise<Rewind | undefined>): Promise<Snapshot> {
    const status = await this.#status(git)
    const back = await rewind?.()
    const head = back?.head === undefined ? status.head : back.head
    const dirty = back ? await this.#olderThan(back.to, status.dirty) : status.dirty
    const signature = [head, ...dirty.map(({ path, stats }) => `${path}:${stampOf(stats)}:${stats?.ctimeMs}`)].join(
      '\0',
    )
    if (signature === last?.signature) return last

    const { copied, uncopied } = await this.#divide(dirty)
    const tree = copied.length > 0 ? await this.#treeWith(git, head, copied) : (head ?? (await this.emptyTree(git)))
    const untracked = new Set(dirty.filter(({ tracked }) => !tracked).map(({ path }) => path))
    return { head, tree, uncopied, untracked, signature }
  }

  async emptyTree(git: ScratchGit): Promise<string> {
    return (this.#empty ??= (await git.run(['write-tree'], join(this.#folder, 'no-index'))).trim())
  }

  async #status(git: ScratchGit): Promise<{ head: string | null; dirty: Dirty[] }> {
    // Looking inside a submodule would start another Git, with that submodule's own config.
    const options = ['--branch', '--no-ahead-behind', '--no-renames', '-uall', '--ignore-submodules=dirty']
    const output = await git.run(['status', '--porcelain=v2', '-z', ...options])
    const paths = new Map<string, boolean>()
    for (const record of output.split('\0')) {
      const path = record[0]! in FIELDS && record.split(' ').slice(FIELDS[record[0]!]).join(' ')
      // A folder here is another repository.
      if (path && !path.endsWith('/')) paths.set(path, paths.get(path) || !/^(?:\?|1 A|1 \.A)/.test(record))
    }
    if (paths.size > MAX_DIRTY_FILES) throw new TooManyFiles()
    const dirty = [...paths].map(async ([path, tracked]) => ({
      path,
      tracked,
      stats: await lstatOf(join(this.#top, path)),
    }))
    return { head: /^# branch\.oid ([\da-f]+)/.exec(output)?.[1] ?? null, dirty: await Promise.all(dirty) }
  }

  async #olderThan(time: number, dirty: Dirty[]): Promise<Dirty[]> {
    // A file that is gone has left its time on its folder.
    const times = dirty.map(
      async ({ path, stats }) => (stats ?? (await lstatOf(dirname(join(this.#top, path)))))?.ctimeMs,
    )
    const changedAt = await Promise.all(times)
    return dirty.filter((_, index) => (changedAt[index] ?? Infinity) < time)
  }

  /** Where there is not room for all, tracked files go first, and then the newest. */
  async #divide(dirty: Dirty[]): Promise<{ copied: string[]; uncopied: Snapshot['uncopied'] }> {
    const ranked = dirty.toSorted(
      (a, b) => Number(b.tracked) - Number(a.tracked) || (b.stats?.ctimeMs ?? 0) - (a.stats?.ctimeMs ?? 0),
    )
    const isReadable = ({ path, stats }: Dirty) =>
      !stats?.isFile() ||
      access(join(this.#top, path), constants.R_OK).then(
        () => true,
        () => false,
      )
    const readable = await Promise.all(ranked.slice(0, COPIED.files).map(isReadable))
    const [copied, uncopied] = [[] as string[], new Map<string, string>()]
    let bytes = 0
    ranked.forEach(({ path, stats }, index) => {
      const [size, stamp] = [stats?.size ?? 0, stampOf(stats)]
      const fresh = this.#copied.get(path) === stamp ? 0 : size
      const fits =
        size <= COPIED.fileBytes && bytes + size <= COPIED.bytes && this.#bytesEver + fresh <= COPIED.bytesEver
      if (stats && !(fits && readable[index])) return void uncopied.set(path, stamp)
      copied.push(path)
      bytes += size
      this.#bytesEver += fresh
      if (this.#copied.size < MAX_DIRTY_FILES) this.#copied.set(path, stamp)
    })
    return { copied, uncopied }
  }

  async #treeWith(git: ScratchGit, head: string | null, paths: string[]): Promise<string> {
    const [clean, index] = [join(this.#folder, 'head-index'), join(this.#folder, 'index')]
    if (this.#indexed !== head) await git.run(['read-tree', head ?? '--empty'], clean)
    this.#indexed = head
    await copyFile(clean, index)
    for (const chunk of inChunks(paths))
      await git.run(['update-index', '--add', '--remove', '--replace', '--', ...chunk], index)
    return (await git.run(['write-tree', '--missing-ok'], index)).trim()
  }
}
