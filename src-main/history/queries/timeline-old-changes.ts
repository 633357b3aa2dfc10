/** Changes of state in what version 0.1.0 stored, which has no table of outages. */
import type { Frame } from '#shared/api/activity'
import type { CheckChange } from '#shared/api/history'
import type { CheckState } from '#shared/checks/status'
import { HOUR, MINUTE } from '#shared/time'
import { loadRuns } from '../store/check-runs'
import { STATES } from '../store/check-summary'
import type { Run } from '../store/check-summary'
import { LIST } from '../store/records'
import { floorTo } from '../time'
import type { KnownCheck } from './checks'
import type { Source } from './source'

/** Each takes a few look-ups to time. */
const MAX_OUTAGES = 100

type Window = [from: number, to: number]

/** Steps in which a check failed, with no passing step between them. */
interface Outage {
  check: KnownCheck
  first: number
  last: number
  /** The first passing step after them. */
  over?: number
}

function outagesOf(check: KnownCheck, states: (CheckState | null)[]): Outage[] {
  const outages: Outage[] = []
  states.forEach((state, step) => {
    const latest = outages.at(-1)
    const open = latest?.over === undefined ? latest : undefined
    if (state === 'failing' && !open) outages.push({ check, first: step, last: step })
    else if (state === 'failing' && open) open.last = step
    else if (state === 'ok' && open) open.over = step
  })
  return outages
}

/** The starts of the spans that touch the window, as a list for SQL. */
function spansIn([from, to]: Window, spanMs: number): string {
  const starts: number[] = []
  for (let t = floorTo(from, spanMs); t < to; t += spanMs) starts.push(t)
  return JSON.stringify(starts)
}

/** The first or last result with this state in the window. Hourly summaries say where it is worth reading results. */
function findRun({ db }: Source, check: KnownCheck, state: CheckState, end: 'first' | 'last', [from, to]: Window) {
  const order = end === 'first' ? 'ASC' : 'DESC'
  const isWanted = ([at, its]: Run) => its === state && at >= from && at < to
  const found = check.unstored.filter(isWanted)
  const hours = db.all<[number]>(
    `SELECT t FROM check_summaries WHERE step = ? AND t IN ${LIST} AND n = ? AND summary ->> ${STATES.indexOf(state)} > 0
     ORDER BY t ${order}`,
    HOUR,
    spansIn([from, to], HOUR),
    check.n ?? -1,
  )
  for (const [hour] of hours) {
    const minutes = spansIn([Math.max(from, hour), Math.min(to, hour + HOUR)], MINUTE)
    const stored = loadRuns(db, check.n ?? -1, minutes).filter(isWanted)
    if (stored.length === 0) continue
    found.unshift(...stored.sort(([a], [b]) => a - b))
    break
  }
  return found.at(end === 'first' ? 0 : -1)
}

function changesOf(source: Source, { t, stepMs }: Frame, { check, first, last, over }: Outage): CheckChange[] {
  const during = (step: number): Window => [t[step]!, t[step]! + stepMs]
  const change = (state: CheckChange['state'], run: Run | undefined, step: number): CheckChange => ({
    key: check.key,
    id: check.about.id,
    state,
    at: run?.[0] ?? t[step]!,
    exact: !!run,
    reason: run?.[3][0] ?? null,
  })
  // A check that is failing in the first step may have begun long before.
  const began = first ? [change('failing', findRun(source, check, 'failing', 'first', during(first)), first)] : []
  // A step shows its worst state, so the recovery may lie within the last failing one.
  const lastFailure = findRun(source, check, 'failing', 'last', during(last))
  const recovery =
    (lastFailure && findRun(source, check, 'ok', 'first', [lastFailure[0], during(last)[1]])) ??
    (over === undefined ? undefined : findRun(source, check, 'ok', 'first', during(over)))
  return recovery || over !== undefined ? [...began, change('ok', recovery, over ?? last)] : began
}

/** When the checks began failing and recovered, timed by their results rather than by the frame's steps. */
export function changesInResults(
  source: Source,
  frame: Frame,
  lanes: { check: KnownCheck; states: (CheckState | null)[] }[],
) {
  const outages = lanes.flatMap(({ check, states }) => outagesOf(check, states)).sort((a, b) => a.last - b.last)
  const changes = outages.slice(-MAX_OUTAGES).flatMap((outage) => changesOf(source, frame, outage))
  return { items: changes.sort((a, b) => a.at - b.at), truncated: outages.length > MAX_OUTAGES }
}
