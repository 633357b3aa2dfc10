import type { CallView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { Timeline } from '#shared/api/history'
import { formatElapsed } from '#shared/format'
import { alertMessages } from '#shared/messages/alerts'
import { timelineMessages } from '#shared/messages/dashboard-timeline'
import type { Language } from '#shared/messages/define'
import { reportMessages } from '#shared/messages/report'
import { alertTone, CHECK_TONES, OUTCOME_TONES } from '../ui/status'
import type { Tone } from '../ui/status'
import { describeMoment, withoutEchoes } from './moments'

/** From this many, the same failure with nothing between is one row. */
const FOLD_FROM = 4

export interface Happening {
  key: string
  at: number
  tone: Tone
  text: string
  /** Why it happened. */
  detail?: string | null
  /** Only the step is known, and `at` is its start. */
  approximate?: boolean
  /** It began before the range, and was still so at its start. */
  isEarlier?: boolean
  /** For a failure that may come over and over: what one row for all of them says. */
  repeats?: string
  group: 'agents' | 'calls' | 'checks' | 'alerts'
  /** The title of the session that it happened to. */
  session?: string | null
}

function ofChecks({ failingBefore, checkChanges }: Timeline, language: Language): Happening[] {
  const m = timelineMessages[language]
  return [...failingBefore, ...checkChanges].map(({ key, id, state, at, exact, reason }, index) => {
    const isEarlier = index < failingBefore.length
    const text = isEarlier ? m.checkWasFailing(id) : state === 'ok' ? m.checkRecovered(id) : m.checkFailing(id)
    const when = { at, approximate: !exact, isEarlier }
    return {
      key: `check ${key} ${state} ${at}`,
      ...when,
      tone: CHECK_TONES[state],
      text,
      detail: reason,
      group: 'checks',
    }
  })
}

function ofCall(call: CallView, language: Language): Happening {
  const { id, at, tool, summary, outcome, code, error, sessionTitle: session } = call
  const { calls } = timelineMessages[language]
  const text = calls[outcome === 'blocked' || outcome === 'timedOut' ? outcome : 'failed'](`${tool} ${summary}`.trim())
  return {
    key: `call ${id}`,
    at,
    tone: OUTCOME_TONES[outcome],
    text,
    repeats: text,
    detail: error ?? code,
    group: 'calls',
    session,
  }
}

function ofAlert(alert: AlertView, from: number, language: Language): Happening[] {
  const { id, kind, title, lines, raisedAt, resolvedAt } = alert
  // The ending of its turn says the same.
  if (kind === 'finished') return []
  const m = timelineMessages[language]
  const common = { group: 'alerts', session: alert.place?.session } as const
  const isEarlier = raisedAt < from
  // The last line of an open alert is advice.
  const [detail] = resolvedAt === null ? lines.slice(0, -1) : lines
  const text = isEarlier ? m.alertWasOpen(title) : m.alertRaised(title)
  const raised = {
    key: `raised ${id} ${raisedAt}`,
    at: raisedAt,
    tone: alertTone(alert),
    text,
    detail,
    isEarlier,
    ...common,
  }
  if (resolvedAt === null) return [raised]
  const ending = alert.ending ?? 'recovered'
  const end = {
    tone: ending === 'recovered' ? 'ok' : 'off',
    text: alertMessages[language].endings[ending](title),
  } as const
  return [raised, { key: `resolved ${id} ${raisedAt}`, at: resolvedAt, ...end, ...common }]
}

/** Everything on the timeline that has a time, as sentences, oldest first. Within a millisecond, causes come first. */
export function happeningsOf(timeline: Timeline, language: Language): Happening[] {
  const ofAgents = withoutEchoes(timeline.moments).flatMap((moment): Happening[] => {
    const described = describeMoment(moment, language)
    if (!described) return []
    const [tone, text, detail] = described
    const { id, at, sessionTitle: session } = moment
    const isFailedStop = moment.type === 'stop-attempt' && moment.error !== null
    const repeats = isFailedStop ? reportMessages[language].actions.stopFailed(moment.device) : undefined
    return [{ key: `moment ${id}`, at, tone, text, repeats, detail, group: 'agents', session }]
  })
  return [
    ...ofChecks(timeline, language),
    ...timeline.failedCalls.map((call) => ofCall(call, language)),
    ...ofAgents,
    ...timeline.alerts.flatMap((alert) => ofAlert(alert, timeline.from, language)),
  ]
    .filter(({ at, isEarlier }) => isEarlier || (at >= timeline.from && at <= timeline.to))
    .sort((a, b) => a.at - b.at)
}

/** A call or a stop that fails over and over is one row, at its first time. Anything between ends the row, so the order holds. */
export function folded(happenings: Happening[], language: Language): Happening[] {
  const runs: Happening[][] = []
  for (const one of happenings) {
    const last = runs.at(-1)?.[0]
    const isSame =
      one.repeats && (['repeats', 'detail', 'session'] as const).every((field) => one[field] === last?.[field])
    if (isSame) runs.at(-1)!.push(one)
    else runs.push([one])
  }
  return runs.flatMap((run) => {
    if (run.length < FOLD_FROM) return run
    const [first, last] = [run[0]!, run.at(-1)!]
    const span = formatElapsed(Math.max(1000, last.at - first.at), language)
    return { ...first, text: timelineMessages[language].repeated(first.repeats!, run.length, span) }
  })
}

/** Why the list is empty. The counts and states outlast the single calls and results. */
export function silenceOf({ calls, failed, lost, checks, truncated }: Timeline): 'unwatched' | 'unlisted' | 'quiet' {
  const wentWrong =
    truncated || [...failed, ...lost].some(Boolean) || checks.some(({ states }) => states.includes('failing'))
  return wentWrong ? 'unlisted' : calls.every((count) => count === null) ? 'unwatched' : 'quiet'
}

const GRAVITY: Partial<Record<Tone, number>> = { warning: 1, critical: 2 }

/** Of happenings that are too close to be drawn apart, keeps the gravest. */
export function thinned(happenings: Happening[], apartMs: number): Happening[] {
  const kept: Happening[] = []
  for (const happening of happenings) {
    const last = kept.at(-1)
    if (!last || happening.at - last.at >= apartMs) kept.push(happening)
    else if ((GRAVITY[happening.tone] ?? 0) > (GRAVITY[last.tone] ?? 0)) kept[kept.length - 1] = happening
  }
  return kept
}

/** For the step that begins at `start`: what happened about then, and the alerts that were open all through it. */
export function toldAt(
  { alerts, stepMs }: Timeline,
  happenings: Happening[],
  start: number,
): Pick<Happening, 'key' | 'tone' | 'text' | 'detail'>[] {
  // An event's mark is a few steps wide, so its neighbours' steps tell of it too.
  const [from, to] = [start - stepMs, start + 2 * stepMs]
  const open = alerts.filter(({ raisedAt, resolvedAt }) => raisedAt < from && (resolvedAt ?? Infinity) >= to)
  return [
    ...happenings.filter(({ at, isEarlier }) => !isEarlier && at >= from && at < to),
    ...open.map((alert) => ({ key: `open ${alert.id} ${alert.raisedAt}`, tone: alertTone(alert), text: alert.title })),
  ]
}
