import { freshForMs } from '#shared/checks/status'
import type { ContextMessages } from '#shared/messages/context-model'
import type { Link, Reading } from '../services'
import { named, quoted } from '../quote'
import { describeData, SHORT_DATA } from './check-data'
import type { Fact } from './memory'
import { aged, listOf } from './wording'
import type { Wording } from './wording'

/** Worst first. */
const STANDINGS = ['failing', 'unstable', 'unknown', 'ok', 'disabled'] as const
type Standing = (typeof STANDINGS)[number]

const SHORT = { ...SHORT_DATA, reasons: 3 }
const LONG = { fields: 30, chars: 300, reasons: 10 }
const MAX_REASON_CHARS = 160
const MAX_PROBLEMS = 3
const MAX_NAMED = 10
export const CHECK_PREFIX = 'check:'

export interface CheckFact extends Fact {
  reading: Reading
  standing: Standing
}

export interface ChecksView {
  app: Link['state']
  readings: Reading[]
  problems: string[]
}

const isOverdue = (reading: Reading) =>
  reading.cause === 'stale' || (reading.state !== 'disabled' && (reading.ageMs ?? 0) > freshForMs(reading))

/** The user's check and a workspace's may share an id. */
const nameOf = (t: ContextMessages, { id, workspace }: Reading) => (workspace ? t.ofWorkspace(named(id)) : named(id))

function standingOf(reading: Reading, app: Link['state']): Standing {
  if (reading.state === 'disabled') return 'disabled'
  if (app !== 'open' || isOverdue(reading) || reading.state === 'unknown') return 'unknown'
  return reading.unstable ? 'unstable' : reading.state
}

export function checkLine(wording: Wording, { reading, standing }: CheckFact, long = false): string {
  const { t } = wording
  const { state, cause, reasons, data, ageMs, link } = reading
  const limits = long ? LONG : SHORT
  const isOld = standing === 'unknown' && state !== 'unknown'
  const stated =
    standing === 'unstable' ? t.unstable(t.states[state]) : isOld ? t.lastKnown(t.states[state]) : t.states[state]
  const quality = long && link ? { latencyMs: link.latencyMs, lossPercent: Math.round(link.loss * 100) } : undefined
  const details = [
    ...(cause ? [t.causes[cause]] : []),
    ...(reasons.length > 0 ? [listOf(t, reasons, limits.reasons, (reason) => quoted(reason, MAX_REASON_CHARS))] : []),
    ...describeData(t, data, limits),
    ...(quality ? describeData(t, { link: quality }, limits) : []),
  ]
  const text = t.check(nameOf(t, reading), stated, t.list(details))
  return ageMs === null ? text : aged(wording, text, ageMs, isOld || cause === 'stale')
}

/** Values are left out of the state, so that a ticking field is no news and a threshold crossed is. */
function stateOf(reading: Reading, app: Link['state']): string {
  // With the app closed every reading goes stale in turn, and one line has already said so.
  if (reading.cause === 'stale' || (app === 'open' && isOverdue(reading))) return 'stale'
  if (reading.unstable && (reading.state === 'ok' || reading.state === 'failing')) return 'unstable'
  return `${reading.state} ${reading.cause ?? ''} ${reading.faults.toSorted().join()}`
}

/** A `brief` one, for a subagent, says nothing of a check until it goes wrong. */
export function checkFacts(wording: Wording, { app, readings }: ChecksView, brief: boolean): CheckFact[] {
  return readings.map((reading) => {
    const silent = brief && reading.state !== 'failing' && !reading.unstable
    const fact: CheckFact = {
      key: CHECK_PREFIX + reading.key,
      state: silent ? '' : stateOf(reading, app),
      label: silent ? undefined : reading.id,
      silent,
      // Every check is pending for a moment after the app restarts.
      provisional: reading.cause === 'pending' || app !== 'open',
      reading,
      standing: standingOf(reading, app),
      line: () => checkLine(wording, fact),
    }
    return fact
  })
}

export function appFacts(wording: Wording, { app, problems, readings }: ChecksView, brief: boolean): Fact[] {
  const { t } = wording
  const listProblems = () => listOf(t, problems, MAX_PROBLEMS, (problem) => quoted(problem, 300))
  return [
    {
      key: 'app',
      state: app === 'open' ? 'open' : 'away',
      silent: app === 'open' || (brief && readings.length === 0),
      line: () => aged(wording, t.app[app], 0),
    },
    {
      key: 'problems',
      state: brief ? '' : problems.join('\n'),
      silent: brief || problems.length === 0,
      line: () => aged(wording, problems.length > 0 ? t.problems(listProblems()) : t.problemsGone, 0),
    },
  ]
}

/** Counts by standing, with the names of those that need attention. */
function tally(t: ContextMessages, checks: CheckFact[]): string {
  return t.list(
    STANDINGS.flatMap((standing) => {
      const members = checks.filter((check) => check.standing === standing)
      if (members.length === 0) return []
      const count = t.counted(members.length, t.states[standing])
      if (standing === 'ok' || standing === 'disabled') return count
      return `${count} [${listOf(t, members, MAX_NAMED, ({ reading }) => named(reading.id, 32))}]`
    }),
  )
}

const oldestOf = (checks: CheckFact[]) =>
  checks.reduce(
    (oldest, { reading, standing }) => Math.max(oldest, standing === 'disabled' ? 0 : (reading.ageMs ?? 0)),
    0,
  )

export const checkSummary = (wording: Wording, checks: CheckFact[], app: Link['state']): string =>
  aged(wording, wording.t.checkSummary(tally(wording.t, checks)), oldestOf(checks), app !== 'open')

/** The worst checks in full, as far as `maxChars` goes, and a count of the rest, which includes the `unlisted`. */
export function checkLines(
  wording: Wording,
  checks: CheckFact[],
  maxChars: number,
  unlisted: CheckFact[] = [],
): string[] {
  const rank = (check: CheckFact) => STANDINGS.indexOf(check.reading.state === 'failing' ? 'failing' : check.standing)
  const ordered = checks.toSorted((a, b) => rank(a) - rank(b) || (a.reading.id < b.reading.id ? -1 : 1))
  const lines: string[] = []
  let chars = 0
  for (const check of ordered) {
    const line = check.line()
    chars += line.length
    if (chars > maxChars && lines.length > 0) break
    lines.push(line)
  }
  const rest = [...ordered.slice(lines.length), ...unlisted]
  return rest.length > 0 ? [...lines, aged(wording, wording.t.notShown(tally(wording.t, rest)), oldestOf(rest))] : lines
}
