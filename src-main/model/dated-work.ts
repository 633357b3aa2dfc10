import type { Changes } from '#shared/api/progress'

type Seen = [name: string, first: number, last: number]

/** When each file was seen to change, and each commit was first seen. */
export interface WorkDates {
  files: Seen[]
  commits: Seen[]
}

export function datesAfter(dates: WorkDates | undefined, before: Changes | undefined, after: Changes, at: number) {
  const byName = (list: Seen[] = []) => new Map(list.map((seen) => [seen[0], seen]))
  const [files, commits] = [byName(dates?.files), byName(dates?.commits)]
  const earlier = new Map(before?.files.map((file) => [file.path, file]))
  return {
    files: after.files.map(({ path, status, added, removed }): Seen => {
      const [was, [, first, last] = [path, at, at]] = [earlier.get(path), files.get(path)]
      const isSame = was?.status === status && was.added === added && was.removed === removed
      return [path, first, isSame ? last : at]
    }),
    commits: after.commits.map(({ hash }): Seen => commits.get(hash) ?? [hash, at, at]),
  }
}

/** The part that was changed in a span. `wider`: some of it was changed outside the span too. */
export function changesWithin(all: Changes, dates: WorkDates | undefined, from: number, to: number) {
  const isInside = ([, first, last]: Seen) => first >= from && last <= to
  const isWhole = all.files.length > 0 && dates?.files.every(isInside) && dates.commits.every(isInside)
  if (!dates || isWhole) return { ...all, wider: false }
  const meeting = (list: Seen[]) => list.filter(([, first, last]) => first <= to && last >= from)
  const namesOf = (list: Seen[]) => new Set(list.map(([name]) => name))
  const changed = meeting(dates.files)
  const [paths, hashes] = [namesOf(changed), namesOf(meeting(dates.commits))]
  const files = all.files.filter(({ path }) => paths.has(path))
  const commits = all.commits.filter(({ hash }) => hashes.has(hash))
  // The files that did not fit the list have no dates, so they count whenever a listed one does.
  const totals = files.length > 0 ? { ...all.totals } : { files: 0, added: 0, removed: 0 }
  for (const { path, added, removed } of files.length > 0 ? all.files : []) {
    if (paths.has(path)) continue
    totals.files--
    totals.added -= added ?? 0
    totals.removed -= removed ?? 0
  }
  return { ...all, files, commits, totals, wider: !changed.every(isInside) }
}
