import type { Frame, Series, TimeRange } from '#shared/api/activity'
import type { CheckHistory, CheckRun } from '#shared/api/history'
import { DAY, MINUTE } from '#shared/time'
import { entryOf } from '../../model/bounded-names'
import { loadRuns } from '../store/check-runs'
import { addRun, DURATION, emptySummary, mergeSummary, STATES } from '../store/check-summary'
import type { CheckSummary, PackedSummary, Run } from '../store/check-summary'
import { CHECK_TIER_KEPT_MS, CHECK_TIERS, withRecent } from '../store/check-writer'
import type { AboutCheck, RecentRun } from '../store/check-writer'
import { parseStored } from '../store/database'
import { LIST } from '../store/records'
import { floorTo, frameOf, stepFor, stepIndex, tierFor } from '../time'
import { awakeSteps } from './source'
import type { Source } from './source'

const MAX_FIELDS = 64
/** The most summaries that one request may read: many checks get longer steps. */
const MAX_CELLS = 12_000

export interface KnownCheck {
  key: string
  /** Absent until its first results are stored. */
  n?: number
  about: AboutCheck
  recent: RecentRun[]
  unstored: Run[]
}

/** Those among `keys` that have any results; with no keys, all of them, without their recent runs. */
export function knownChecks({ db, checks }: Source, keys?: string[]): KnownCheck[] {
  const rows = keys
    ? db.all<[string, number, string, string]>(
        `SELECT key, n, about, recent FROM checks WHERE key IN ${LIST}`,
        JSON.stringify(keys),
      )
    : db.all<[string, number, string, string]>(`SELECT key, n, about, '' FROM checks ORDER BY n`)
  const stored = new Map(rows.map((row) => [row[0], row]))
  return [...new Set(keys ?? [...stored.keys(), ...checks.keys()])].flatMap((key) => {
    const [row, pending] = [stored.get(key), checks.get(key)]
    if (!row && !pending) return []
    const unstored = JSON.parse(`[${pending?.runs.join() ?? ''}]`) as Run[]
    const recent = keys ? JSON.parse(`[${withRecent(row?.[3] ?? '', unstored).replaceAll('\n', ',')}]`) : []
    return { key, n: row?.[1], about: pending?.about ?? parseStored<AboutCheck>(row![2]), recent, unstored }
  })
}

/** The shortest step for which results are still held, as far back as `from`. */
export function finestCheckStep({ db, now }: Source, from: number): number {
  const oldest = (step: number) =>
    (step
      ? db.value<number | null>('SELECT min(t) FROM check_summaries WHERE step = ?', step)
      : db.value<number | null>('SELECT min(t) FROM check_runs')) ?? now
  // A tier is whole if it begins within the first span of the next coarser one.
  const tiers = [0, ...CHECK_TIERS]
  let finest = DAY
  for (let index = tiers.length - 2; index >= 0; index--) {
    const [step, coarser] = [tiers[index]!, tiers[index + 1]!]
    const agedOut = from < now - (CHECK_TIER_KEPT_MS[step] ?? Infinity)
    const start = oldest(step)
    if (start > from && (start >= oldest(coarser) + coarser || (agedOut && oldest(DAY) + DAY <= start))) break
    finest = step
  }
  return finest
}

/** A summary for each step that has results, by index. Index -1 gathers the span just before the frame. */
export type Steps = Map<number, CheckSummary>

/** Reads whole summaries of `tier`, or single results when there is none. */
export function readSteps({ db }: Source, checks: KnownCheck[], frame: Frame, tier: number | undefined): Steps[] {
  const grain = tier ?? MINUTE
  return checks.map(({ n, about, unstored }) => {
    const steps: Steps = new Map()
    const start = floorTo(frame.from - Math.min(about.holdMs, 60 * grain), grain)
    const at = (time: number) => {
      const index = Math.max(-1, stepIndex(frame, time))
      // Before the frame, only the latest entry is of use.
      if (index < 0 && time >= (steps.get(-1)?.lastAt ?? 0)) steps.delete(-1)
      return entryOf(steps, index, emptySummary)
    }
    const add = (run: Run) => void (run[0] >= start && run[0] < frame.to && addRun(at(run[0]), run))
    const times = JSON.stringify(
      Array.from({ length: Math.ceil((frame.to - start) / grain) }, (_, index) => start + index * grain),
    )
    if (n !== undefined && tier) {
      const sql = `SELECT group_concat(summary) FROM check_summaries WHERE step = ? AND t IN ${LIST} AND n = ?`
      for (const packed of JSON.parse(`[${db.value<string>(sql, tier, times, n) ?? ''}]`) as PackedSummary[])
        mergeSummary(at(packed[4] as number), packed)
    } else if (n !== undefined) loadRuns(db, n, times).forEach(add)
    unstored.forEach(add)
    return steps
  })
}

/** The states and values of one check. A reading holds through later steps until it is overdue, or the app stops. */
export function checkSeries(steps: Steps, holdMs: number, { t }: Frame, awake: boolean[]) {
  const fields = new Map<string, Series>()
  let held = steps.get(-1)
  const states = t.map((start, index) => {
    const own = steps.get(index)
    if (own) held = own
    else if (!awake[index]) held = undefined
    const heldState = held && STATES[held.lastState]!
    // Being disabled or unknown lasts until the next result.
    const lasting = heldState === 'unknown' || heldState === 'disabled'
    if (!held || !heldState || (!own && !lasting && start > held.lastAt + holdMs)) return null
    if (own || !lasting)
      for (const [path, [sum, count]] of held.fields)
        if (fields.has(path) || fields.size <= MAX_FIELDS)
          entryOf(fields, path, () => t.map(() => null) as Series)[index] = sum / count
    return own ? STATES[own.counts.findIndex(Boolean)]! : heldState
  })
  return { states, fields }
}

const toRun = ([at, state, durationMs, reason]: RecentRun): CheckRun => ({ at, state, durationMs, reason })

export function checks(source: Source, query: { keys: string[]; range: TimeRange; points: number }) {
  const { keys, range } = query
  const finest = finestCheckStep(source, (range.to ?? source.now) - range.spanMs)
  const points = Math.min(query.points, MAX_CELLS / keys.length)
  let stepMs = stepFor(range.spanMs, points, finest)
  const tier = tierFor(CHECK_TIERS, stepMs)
  // Steps built from many short summaries each would pass the same limit.
  if (tier && (range.spanMs / tier) * keys.length > MAX_CELLS)
    stepMs = CHECK_TIERS.find((step) => step > stepMs) ?? stepMs
  const frame = frameOf(range, source.now, stepMs, stepMs)
  const awake = awakeSteps(source, frame)
  const known = knownChecks(source, keys)
  const allSteps = readSteps(source, known, frame, tierFor(CHECK_TIERS, stepMs))
  const found = new Map(known.map((check, index) => [check.key, { ...check, steps: allSteps[index]! }]))

  const histories = keys.map((key): CheckHistory => {
    const check = found.get(key)
    const steps: Steps = check?.steps ?? new Map()
    const { states, fields } = checkSeries(steps, check?.about.holdMs ?? 0, frame, awake)
    let [failing, ok] = [0, 0]
    for (const [index, { counts }] of steps) {
      if (index < 0) continue
      failing += counts[0]!
      ok += counts[1]!
    }
    const durationMs = fields.get(DURATION) ?? frame.t.map(() => null)
    fields.delete(DURATION)
    const runs = ok + failing
    const recent = check?.recent.map(toRun) ?? []
    return {
      key,
      recent,
      uptime: runs ? ok / runs : null,
      runs,
      states,
      durationMs,
      fields: Object.fromEntries(fields),
    }
  })
  return { ...frame, checks: histories }
}
