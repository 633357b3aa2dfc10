/**
 * Tells that nothing has happened in a repository, so that Git need not be started to find that out. Only Linux is sure to
 * have queued the news of a write when the write returns. Wherever this cannot be sure it gives no mark, and Git is asked.
 */
import { lstatSync, watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { readdir, statfs } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { setImmediate as turnLoop } from 'node:timers/promises'
import { codeOf } from '#shared/errors'
import { MINUTE } from '#shared/time'
import { caughtInFileWork, ifPossible } from '../../contain'
import { statOf } from './files'
import { GitFailure, openShadowGit, outputOf } from './git-shadow'
import type { Programs } from './programs'
import type { Repository } from './repository'

/** Each takes one of the user's inotify watches, which editors need too. */
const MAX_FOLDERS = 1000
/** A build that writes without end is not listened to. */
const MAX_UNASKED_EVENTS = 1000
const IDLE_MS = 5 * MINUTE
/** A watch is set up once Git has cost about as much as that will. */
const LOOKS_FIRST = { least: 5, perFolder: 1 / 50 }
/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. A network's or a virtual machine's share changes unannounced. */
const LOCAL_DISKS = new Set([0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630])
const BULK_IN_GIT_FOLDER = ['objects', 'lfs', 'annex', 'modules', 'worktrees', 'rr-cache']
/** These decide which folders Git ignores. */
const IGNORE_FILES = ['index', 'config', 'config.worktree', 'info/exclude']

export interface TreeMark {
  /** True only if nothing that Git looks at has changed since the mark was made. */
  holds(): Promise<boolean>
  /** Whether a change is known already. It costs nothing, and may lag. */
  isBroken(): boolean
  /** Whether this file's folder is watched, and has had no change. As fresh as the last `holds`. */
  vouchesFor(file: string): boolean
}

export interface TreeNeeds {
  programs(): Promise<Programs>
  /** The probe's folder of safe configs. */
  shadows: string
}

/** Only for a disk that is known to be local, where it cannot hang. */
const lstatOf = (path: string) => ifPossible(() => lstatSync(path, { throwIfNoEntry: false }))

async function ignoredIn(repository: Repository, needs: TreeNeeds): Promise<string[] | undefined> {
  const programs = await needs.programs()
  const program = await programs.findTrusted('git')
  const git = program && (await openShadowGit(program, programs, needs.shadows, repository))
  if (!git) return undefined
  const options = ['--no-renames', '-unormal', '--ignored=matching', '--ignore-submodules=all']
  const records = outputOf(await git.run(['status', '--porcelain', '-z', ...options])).split('\0')
  return records.flatMap((record) => (record.startsWith('!! ') ? resolve(repository.top, record.slice(3)) : []))
}

/** Listens to each folder that Git reads, and ends when those may have become other folders. */
class TreeWatch {
  /** An `unfit` tree is not tried again. */
  state: 'starting' | 'listening' | 'ended' | 'unfit' = 'starting'
  folderCount = 0
  readonly #repository: Repository
  readonly #ignoreFiles: string[]
  readonly #folders = new Map<string, { watcher: FSWatcher; lastEvent: number }>()
  readonly #links = new Set<string>()
  #topInode?: number
  #events = 0
  #askedAt = 0

  constructor(repository: Repository, needs: TreeNeeds) {
    this.#repository = repository
    this.#ignoreFiles = IGNORE_FILES.flatMap((file) => [
      join(repository.gitDir, file),
      join(repository.commonDir, file),
    ])
    this.#start(needs).then(
      (isWhole) => (isWhole && this.state === 'starting' ? (this.state = 'listening') : this.end('unfit')),
      (error: unknown) => {
        if (!(error instanceof GitFailure)) caughtInFileWork('watching a repository')(error)
        this.end(codeOf(error) === 'ENOENT' ? 'ended' : 'unfit')
      },
    )
  }

  mark(): TreeMark | undefined {
    const events = (this.#askedAt = this.#events)
    if (this.state !== 'listening') return undefined
    const isBroken = () => this.state !== 'listening' || this.#events !== events
    return {
      isBroken,
      holds: async () => {
        // Between two turns the loop has read all that the kernel had queued.
        await turnLoop()
        await turnLoop()
        // A folder above may have been moved, and another put in its place.
        if (this.state === 'listening' && lstatOf(this.#repository.top)?.ino !== this.#topInode) this.end()
        return !isBroken()
      },
      vouchesFor: (file) =>
        (this.#folders.get(dirname(file))?.lastEvent ?? Infinity) <= events && !this.#links.has(file),
    }
  }

  end(state: 'ended' | 'unfit' = 'ended'): void {
    if (this.state === 'starting' || this.state === 'listening') this.state = state
    for (const { watcher } of this.#folders.values()) watcher.close()
    this.#folders.clear()
  }

  async #start(needs: TreeNeeds): Promise<boolean> {
    const { top, gitDir, commonDir } = this.#repository
    // First, so that a change of the index while Git lists what it ignores is noticed.
    for (const folder of new Set([commonDir, gitDir]))
      if (!(await this.#walk(folder, new Set(BULK_IN_GIT_FOLDER.map((name) => join(folder, name)))))) return false
    const ignored = await ignoredIn(this.#repository, needs)
    this.#topInode = (await statOf(top))?.ino
    return ignored !== undefined && this.#walk(top, new Set([join(top, '.git'), ...ignored]))
  }

  /** False if something below cannot be watched. */
  async #walk(folder: string, skipped: Set<string>): Promise<boolean> {
    const { type } = await statfs(folder)
    if (this.state !== 'starting' || !LOCAL_DISKS.has(type) || ++this.folderCount > MAX_FOLDERS) return false
    const watcher = watch(folder, { persistent: false }, (event, name) => this.#hear(folder, event, name))
    watcher.on('error', () => this.end())
    this.#folders.get(folder)?.watcher.close()
    this.#folders.set(folder, { watcher, lastEvent: 0 })
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name)
      if (entry.isSymbolicLink()) this.#links.add(path)
      if (skipped.has(path)) continue
      // A submodule's commit is kept elsewhere.
      if (entry.name === '.git' || (entry.isDirectory() && !(await this.#walk(path, skipped)))) return false
    }
    return true
  }

  #hear(folder: string, event: string, name: string | null) {
    const isFlood = ++this.#events - this.#askedAt > MAX_UNASKED_EVENTS
    const watched = this.#folders.get(folder)
    if (watched) watched.lastEvent = this.#events
    const path = join(folder, name ?? '.git')
    if (isFlood || /\/\.git(?:ignore)?$/.test(path) || this.#ignoreFiles.includes(path)) return this.end()
    if (event !== 'rename') return
    const stats = lstatOf(path)
    if (stats?.isDirectory() || this.#folders.has(path)) this.end()
    else if (stats?.isSymbolicLink()) this.#links.add(path)
  }
}

/** By the work tree's top. The probe and every session's changes share them. */
const trees = new Map<string, { gitDir: string; looks: number; idle: NodeJS.Timeout; watch?: TreeWatch }>()

function forget(top: string) {
  clearTimeout(trees.get(top)?.idle)
  trees.get(top)?.watch?.end()
  trees.delete(top)
}

/** As the plugin stops, so that a watch which is being set up holds up no exit. */
export const forgetTrees = (): void => trees.forEach((_tree, top) => forget(top))

/** To be called just before Git is asked. While the mark holds, so does Git's answer. */
export function markTree(repository: Repository, needs: TreeNeeds): TreeMark | undefined {
  if (process.platform !== 'linux') return undefined
  const { top, gitDir } = repository
  if (trees.get(top)?.gitDir !== gitDir) {
    forget(top)
    trees.set(top, { gitDir, looks: 0, idle: setTimeout(forget, IDLE_MS, top).unref() })
  }
  const tree = trees.get(top)!
  tree.idle.refresh()
  const { state = 'ended', folderCount = 0 } = tree.watch ?? {}
  if (state === 'ended' && ++tree.looks >= LOOKS_FIRST.least + folderCount * LOOKS_FIRST.perFolder)
    Object.assign(tree, { looks: 0, watch: new TreeWatch(repository, needs) })
  return tree.watch?.mark()
}
