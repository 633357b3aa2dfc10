/** How HEAD moved: by the agent's own commits, or onto work that was there already. */
import { constants } from 'node:fs'
import { open } from 'node:fs/promises'
import type { Commit } from '#shared/wire/progress-events'
import { MAX_COMMITS } from '#shared/wire/progress-limits'
import type { Repository } from '../../context/probe/repository'
import { reflogOf } from '../reflog'
import type { ScratchGit } from './scratch-git'

const MAX_READ_BYTES = 2 ** 20
const ENTRY = /^([\da-f]{40,64}) ([\da-f]{40,64}) [^\t\n]*(?:\t([^:\n]*):? ?([^\n]*))?\n/gm
const COMMITS = /^(?:commit|cherry-pick|revert|am)\b/
const REPLAYS = /\((?:pick|reword|edit|squash|fixup|continue)\)$/

export interface Move {
  /** Null before the first commit. */
  from: string | null
  to: string
  /** Git's word for it, such as `commit (amend)` or `checkout`. */
  action: string
  subject: string
}

/** The entries from `offset` on, and where they end. */
export async function readMoves(repository: Repository, offset: number): Promise<{ moves: Move[]; end: number }> {
  const file = await open(reflogOf(repository), constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined)
  try {
    const stats = await file?.stat()
    if (!file || !stats?.isFile()) return { moves: [], end: 0 }
    if (stats.size <= offset) return { moves: [], end: stats.size }
    const start = Math.max(offset, stats.size - MAX_READ_BYTES)
    const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size - start), { position: start })
    const whole = buffer.subarray(0, buffer.subarray(0, bytesRead).lastIndexOf('\n') + 1)
    const moves = Array.from(whole.toString().matchAll(ENTRY), ([, from = '', to = '', action = '', subject = '']) => {
      return { from: /^0+$/.test(from) ? null : from, to, action, subject }
    })
    return { moves: moves.filter(({ to }) => !/^0+$/.test(to)), end: start + whole.length }
  } finally {
    await file?.close()
  }
}

/** For a repository that keeps no reflog: the commits made since `time`, and a move for whatever else came in. */
export async function guessMoves(git: ScratchGit, from: string | null, to: string, time: number): Promise<Move[]> {
  const since = `--since=${Math.floor(time / 1000)} +0000`
  const log = await git.run([
    'log',
    '--format=%H %P%x09%s',
    `-${MAX_COMMITS}`,
    since,
    to,
    ...(from ? [`^${from}`] : []),
    '--',
  ])
  const made = Array.from(log.matchAll(/^(\w+) (\w*)[^\t\n]*\t(.*)$/gm), ([, hash = '', parent, subject = '']) => {
    return { from: parent || null, to: hash, action: 'commit', subject }
  }).reverse()
  const start = made[0] ? made[0].from : to
  return start === null || start === from ? made : [{ from, to: start, action: 'checkout', subject: '' }, ...made]
}

/** It brought in files as others wrote them. A reset is not one: what it does to the files is the agent's doing. */
export const isForeign = ({ from, to, action }: Move): boolean =>
  from !== to && (action === 'commit (merge)' || !(COMMITS.test(action) || action === 'reset'))

/** Oldest first, without those that were amended, rebased or reset away. */
export async function commitsIn(git: ScratchGit, moves: Move[]): Promise<Commit[]> {
  const subjects = new Set<string>()
  const made = new Map<string, Commit>()
  for (const { to: hash, action, subject } of moves) {
    const isOwn = COMMITS.test(action) || (REPLAYS.test(action) && subjects.has(subject))
    if (isOwn && subject !== 'fast-forward') made.set(hash, { hash, subject })
    if (isOwn) subjects.add(subject)
  }
  const commits = [...made.values()].slice(-MAX_COMMITS)
  if (commits.length === 0 || moves.every(({ action }) => /^commit(?: \(initial\))?$/.test(action))) return commits
  const hashes = commits.map(({ hash }) => hash)
  const gone = await git.run([
    'rev-list',
    '--ignore-missing',
    ...hashes,
    '--not',
    '--exclude=refs/stash',
    '--all',
    '--',
  ])
  return commits.filter(({ hash }) => !gone.includes(hash))
}
