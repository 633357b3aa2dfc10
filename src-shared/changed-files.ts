import type { Changes } from './api/progress'
import type { EventOf } from './wire/events'
import type { ChangedFile } from './wire/progress-events'
import { MAX_COMMITS, MAX_FILES } from './wire/progress-limits'

export type Stretch = Omit<EventOf<'changes'>, 'type' | 'at' | 'session'>

const sum = (a: number | null, b: number | null) => (a === null || b === null ? null : a + b)

/** One file's two changes as one. Undefined if nothing is left of them. */
function followedBy(first: ChangedFile, next: ChangedFile): ChangedFile | undefined {
  const [added, removed] = [sum(first.added, next.added), sum(first.removed, next.removed)]
  const { path } = next
  if (first.status === 'added') {
    if (next.status === 'deleted') return undefined
    const lines = added === null || removed === null ? null : Math.max(0, added - removed)
    return { path, status: 'added', added: lines, removed: lines === null ? null : 0 }
  }
  if (next.status === 'deleted') return { path: first.from ?? path, status: 'deleted', added, removed }
  const from = first.from ?? next.from
  return from === undefined || from === path
    ? { path, status: 'modified', added, removed }
    : { path, status: 'renamed', from, added, removed }
}

/** The changes of one stretch of work and then of the next, within the same limits. */
function joinStretches(first: Stretch, next: Stretch): Stretch {
  const byPath = new Map(first.files.map((file) => [file.path, file]))
  const joined = next.files.flatMap((file) => {
    const earlier = byPath.get(file.from ?? file.path)
    byPath.delete(file.from ?? file.path)
    return (earlier ? followedBy(earlier, file) : file) ?? []
  })
  const files = [...byPath.values(), ...joined].sort((a, b) => (a.path < b.path ? -1 : 1))
  const commits = new Map([...first.commits, ...next.commits].map((commit) => [commit.hash, commit]))
  return {
    since: next.since,
    source: first.source === 'tools' && first.files.length > 0 ? 'tools' : next.source,
    partial: first.partial || next.partial,
    files: files.slice(0, MAX_FILES),
    more: totalsOf(files.slice(MAX_FILES), first.more, next.more),
    commits: [...commits.values()].slice(-MAX_COMMITS),
  }
}

function totalsOf(files: ChangedFile[], ...more: Stretch['more'][]): Changes['totals'] {
  const totals = { files: more.reduce((count, part) => count + (part?.files ?? 0), files.length), added: 0, removed: 0 }
  for (const part of [...files, ...more]) {
    totals.added += part?.added ?? 0
    totals.removed += part?.removed ?? 0
  }
  return totals
}

/** The latest stretch is kept apart, since its next report replaces it. */
export interface Stretches {
  earlier?: Stretch
  latest: Stretch
}

const whole = ({ earlier, latest }: Stretches) => (earlier ? joinStretches(earlier, latest) : latest)

export function withReport(known: Stretches | undefined, { since, source, partial, files, more, commits }: Stretch) {
  const latest = { since, source, partial, files, more, commits }
  return { earlier: known && (known.latest.since === since ? known.earlier : whole(known)), latest } satisfies Stretches
}

export function changesOf(stretches: Stretches): Changes {
  const { source, partial = false, files, more, commits } = whole(stretches)
  return { source, partial, totals: totalsOf(files, more), files, commits }
}
