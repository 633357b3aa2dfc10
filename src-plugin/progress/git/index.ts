/** Loaded at the first turn in a repository. It shares no state with the rest of the plugin. */
import { isSystemError } from '#shared/errors'
import type { ChangedFile, Commit } from '#shared/wire/progress-events'
import { GitFailure, shadowStamp } from '../../context/probe/git-shadow'
import type { Programs } from '../../context/probe/programs'
import type { Repository } from '../../context/probe/repository'
import { changedFiles } from './compare'
import { diff } from './diff'
import { commitsIn, guessMoves, readMoves } from './moves'
import type { Move } from './moves'
import { openScratchGit, sweepBeside } from './scratch-git'
import type { ScratchGit } from './scratch-git'
import { Camera, TooManyFiles } from './snapshot'
import type { Snapshot } from './snapshot'

const MAX_MOVES = 1000
const MAX_KEPT_DIFFS = 200

export interface Measured {
  /** Undefined when Git cannot tell which files changed, though it knows of the commits. */
  files: ChangedFile[] | undefined
  commits: Commit[]
}

export interface TurnStart {
  at: number
  /** Where the reflog ended then. */
  offset: number
  /** Whether the agent has made a call since. */
  isLate(): boolean
}

interface Needs {
  repository: Repository
  /** Where the agent works. */
  cwd: string
  programs(): Promise<Programs>
  /** The probe's folder of safe configs. */
  shadows: string
  /** For copies of uncommitted files. The caller removes it. */
  folder: string
}

interface Stretch {
  startedAt: number
  /** Absent when the repository was made during the work, or does not track the agent's folder. */
  start?: Snapshot
  last?: Snapshot
  moves: Move[]
  offset: number
}

/** Git may be missing, slow or confused by a repository through no fault of the plugin's. */
function unlessExpected(error: unknown): undefined {
  if (error instanceof GitFailure || error instanceof TooManyFiles || isSystemError(error)) return undefined
  throw error
}

/** Follows what one session changes in a repository. Its methods are called one at a time. */
export function watchRepository({ repository, cwd, programs, shadows, folder }: Needs) {
  const camera = new Camera(repository.top, folder)
  const diffs = new Map<string, ChangedFile[]>()
  let opened: { programs: Programs; stamp: string; git: ScratchGit } | undefined
  let stretch: Stretch | undefined
  void sweepBeside(folder).catch(() => {})

  async function openGit(): Promise<ScratchGit> {
    const [available, stamp] = await Promise.all([programs(), shadowStamp(shadows, repository)])
    if (opened?.programs !== available || opened.stamp !== stamp)
      opened = { programs: available, stamp, git: await openScratchGit(available, shadows, folder, repository) }
    return opened.git
  }

  /** Each look asks for the same commits again. */
  async function keptDiff(git: ScratchGit, from: string | null, to?: string): Promise<ChangedFile[]> {
    const key = `${from} ${to}`
    const files = diffs.get(key) ?? (await diff(git, from ?? (await camera.emptyTree(git)), to))
    diffs.delete(key)
    diffs.set(key, files)
    for (const oldest of diffs.keys()) if (diffs.size > MAX_KEPT_DIFFS) diffs.delete(oldest)
    return files
  }

  /** As a project is inside a home folder whose settings are kept in Git. */
  const isIgnored = async (git: ScratchGit) =>
    cwd !== repository.top &&
    git.run(['check-ignore', '-q', '--', cwd]).then(
      () => true,
      () => false,
    )

  async function begin({ at, offset, isLate }: TurnStart): Promise<boolean> {
    const earlier = stretch
    stretch = { startedAt: at, moves: [], offset }
    const git = await openGit()
    const rewind = async () =>
      isLate() ? { to: at, head: (await readMoves(repository, offset)).moves[0]?.from } : undefined
    const start = await camera.take(git, earlier?.last, rewind)
    if (await isIgnored(git)) return false
    const isAsLeft =
      earlier?.last !== undefined &&
      [...earlier.last.uncopied].join() === [...start.uncopied].join() &&
      (await keptDiff(git, earlier.last.tree, start.tree)).length === 0
    stretch = isAsLeft ? { ...earlier, last: start, offset } : { ...stretch, start, last: start }
    return isAsLeft
  }

  async function measure(current: Stretch): Promise<Measured> {
    const git = await openGit()
    const { start, last, startedAt } = current
    const now = start && (await camera.take(git, last))
    const { moves: logged, end } = await readMoves(repository, current.offset)
    const isUnlogged = end === 0 && last && now?.head && now.head !== last.head
    const added = isUnlogged ? await guessMoves(git, last.head, now.head!, startedAt) : logged
    const moves = [...current.moves, ...added].slice(-MAX_MOVES)
    Object.assign(current, { moves, offset: end, last: now })

    const commits = await commitsIn(git, moves)
    if (!start || !now) return { files: undefined, commits }
    const about = { top: repository.top, hasFilters: git.hasFilters, start, startedAt, now, moves, commits }
    return { files: await changedFiles({ ...about, diff: (from, to) => keptDiff(git, from, to) }), commits }
  }

  return {
    /** True if the files are as the last turn left them, so that its stretch of work goes on. */
    begin: async (turn: TurnStart): Promise<boolean> => (await begin(turn).catch(unlessExpected)) ?? false,
    /** Since the stretch began. With no `begin` before it, only the commits are known. */
    measure: (since: number): Promise<Measured | undefined> =>
      measure((stretch ??= { startedAt: since, moves: [], offset: 0 })).catch(unlessExpected),
  }
}

export type RepositoryWatch = ReturnType<typeof watchRepository>
