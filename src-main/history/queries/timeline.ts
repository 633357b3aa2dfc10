import type { Frame, TimeRange } from '#shared/api/activity'
import type { MomentType, Timeline } from '#shared/api/history'
import { finishedCalls, lostCalls } from '#shared/outcome'
import { DAY } from '#shared/time'
import { CHECK_TIERS } from '../store/check-writer'
import { LIST } from '../store/records'
import { activityFrame, floorTo, frameOf, stepFor, tierFor } from '../time'
import { checkSeries, finestCheckStep, knownChecks, readSteps } from './checks'
import type { KnownCheck } from './checks'
import { alerts, moments } from './logs'
import { scopesOf, stepTallies } from './range-stats'
import { awakeSteps, gapsIn } from './source'
import type { Source } from './source'
import { failedCalls } from './timeline-calls'
import { checkChanges } from './timeline-changes'

const MAX_LANES = 24
const MAX_MARKS = 500
const MARKED: MomentType[] = [
  'gear',
  'stop-attempt',
  'verdict',
  'agent-error',
  'turn-end',
  'ending',
  'compaction',
  'session-lost',
  'stop',
  'hold',
  'check-wait-end',
  'woken',
  'answer',
  'told',
]

/** The checks with results near the frame, those that failed first. A few long summaries are enough to tell. */
function checksByTrouble(source: Source, { from, to }: Frame, finest: number): KnownCheck[] {
  const tier = CHECK_TIERS.find((step) => step >= finest && (to - from) / step <= 12) ?? DAY
  const failures = new Map(
    source.db.all<[number, number]>(
      `SELECT n, max(summary NOT LIKE '[0,%') FROM check_summaries WHERE step = ? AND t >= ? AND t < ? GROUP BY n`,
      tier,
      floorTo(from, tier),
      to,
    ),
  )
  const failed = ({ n, unstored }: KnownCheck) =>
    Number(failures.get(n!) || unstored.some((run) => run[1] === 'failing'))
  // One with a long interval may have no result in a short frame, and still hold its state.
  const held = new Set(
    source.db
      .all<[number]>(
        `SELECT n FROM checks WHERE t + about ->> 'holdMs' >= ? AND n NOT IN ${LIST}`,
        from,
        JSON.stringify([...failures.keys()]),
      )
      .flat(),
  )
  return knownChecks(source)
    .filter(({ n, unstored }) => failures.has(n!) || held.has(n!) || unstored.length)
    .sort((a, b) => failed(b) - failed(a))
}

export function timeline(source: Source, { range, session }: { range: TimeRange; session?: string }): Timeline {
  const { now } = source
  const natural = activityFrame(range, now)
  const finest = finestCheckStep(source, natural.from)
  const stepMs = stepFor(0, 1, Math.max(natural.stepMs, finest))
  const frame = frameOf(range, now, stepMs, tierFor(CHECK_TIERS, stepMs) ?? stepMs)
  const awake = awakeSteps(source, frame)
  const tallies = stepTallies(source, scopesOf(source, session), frame, awake, 'sums')

  const all = checksByTrouble(source, frame, finest)
  const read = (checks: KnownCheck[]) =>
    readSteps(source, checks, frame, tierFor(CHECK_TIERS, stepMs)).map((steps, index) => {
      const check = checks[index]!
      return { check, ...checkSeries(steps, check.about.holdMs, frame, awake) }
    })
  const isHardware = ({ about }: KnownCheck) => about.kind === 'hardware'
  const lanes = read(all.slice(0, MAX_LANES))
  const hardware = [
    ...lanes.filter(({ check }) => isHardware(check)),
    ...read(all.slice(MAX_LANES).filter(isHardware).slice(0, 4)),
  ]
  const load = (path: string) => hardware.map(({ fields }) => fields.get(path)).find(Boolean) ?? frame.t.map(() => null)

  const marks = { range: { spanMs: frame.to - frame.from, to: frame.to }, limit: MAX_MARKS }
  const happened = moments(source, { ...marks, session, types: MARKED })
  const raised = alerts(source, { ...marks, session })
  const changes = checkChanges(source, frame, lanes)
  const failures = failedCalls(
    source,
    frame,
    tallies.map((tally) => tally?.sums),
    session,
  )
  return {
    ...frame,
    calls: tallies.map((tally) => (tally ? finishedCalls(tally.sums) : null)),
    failed: tallies.map((tally) => tally?.sums.failed ?? null),
    lost: tallies.map((tally) => (tally ? lostCalls(tally.sums) : null)),
    cpuPercent: load('cpu.usagePercent'),
    memoryPercent: load('memory.usedPercent'),
    checks: lanes
      .filter(({ states }) => states.some(Boolean))
      .map(({ check: { key, about }, states }) => ({ key, id: about.id, workspace: about.workspace, states })),
    moreChecks: all.length - lanes.length,
    checkChanges: changes.items,
    failingBefore: changes.failingBefore,
    failedCalls: failures.items,
    moments: happened.items.reverse(),
    alerts: raised.items.reverse(),
    truncated: changes.truncated || failures.truncated || happened.next !== null || raised.next !== null,
    gaps: gapsIn(source, frame).slice(-MAX_MARKS),
  }
}
