/** What the page, the text and the short form all say in the same words. */
import type { Cost } from '../api/activity'
import type { Incident, Report, ReportAction, ReportSession, ReportTone, Span } from '../api/report'
import { formatElapsed, formatMoney, lazily } from '../format'
import { budgetMessages } from '../messages/budgets'
import type { Language } from '../messages/define'
import { progressMessages } from '../messages/progress'
import { reportMessages } from '../messages/report'
import { endingLabel, endingTone } from '../progress-text'
import { MINUTE, SECOND } from '../time'
import type { FoldedIncident } from './fold'

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const STATE_TONES = { working: 'working', waiting: 'waiting', waitingForCheck: 'paused', paused: 'paused' } as const

type Standing = Pick<ReportSession, 'state' | 'pausedBy' | 'ending' | 'endingFacts'>

export function standingOf(
  { state, pausedBy, ending, endingFacts }: Standing,
  language: Language,
): [ReportTone, label: string] {
  const label = pausedBy ? budgetMessages[language].pausedBy[pausedBy] : reportMessages[language].states[state]
  if (state !== 'over') return [state === 'lost' ? 'critical' : STATE_TONES[state], label]
  if (!ending) return ['off', label]
  return [endingTone(ending, endingFacts), endingLabel(ending, endingFacts, language)]
}

/** To the minute, but for what took less. */
export const roughly = (ms: number, language: Language): string =>
  formatElapsed(ms < MINUTE ? Math.max(SECOND, ms) : Math.round(ms / MINUTE) * MINUTE, language)

export const joined = (parts: unknown[]): string => parts.filter(Boolean).join(' · ')

export type ReportWords = ReturnType<typeof reportWords>

export function reportWords(report: Span, language: Language) {
  const m = reportMessages[language]
  const p = progressMessages[language]
  const clock = lazily(() => new Intl.DateTimeFormat(language, CLOCK))
  const dated = lazily(() => new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric', ...CLOCK }))
  const isSameDay = (a: number, b: number) => new Date(a).toDateString() === new Date(b).toDateString()
  /** The date is left out on the day of `beside`. */
  const time = (at: number, beside = report.to) => (isSameDay(at, beside) ? clock(at) : dated(at))
  const span = (ms: number) => roughly(ms, language)

  function cost({ amount, currency, unpricedModels }: Cost): string | undefined {
    if (amount === null) return unpricedModels.length ? m.unpriced : undefined
    return formatMoney(amount, currency) + (unpricedModels.length ? '+' : '')
  }

  function lasted({ raisedAt, resolvedAt, ending }: Incident): string | undefined {
    if (resolvedAt === null) return m.lasted.open
    if (resolvedAt === raisedAt) return undefined
    return m.lasted[ending === 'withdrawn' || ending === 'expired' ? ending : 'over'](span(resolvedAt - raisedAt))
  }

  return {
    time,
    isDated: (at: number) => !isSameDay(at, report.to),
    cost,
    range: m.range(dated(report.from), dated(report.to)),
    gap: ({ from, to }: Span) => m.range(time(from), time(to, from)),
    total: (all: Cost) => all.amount !== null && m.total(cost(all)!),
    name: ({ title, project, id }: ReportSession) => title ?? (project || id),
    place: ({ title, project, subagents, startedAt }: ReportSession) =>
      joined([
        title && project,
        subagents && m.subagents(subagents),
        startedAt < report.from && m.beganBefore(time(startedAt)),
      ]),
    todos: ({ todos }: ReportSession) => todos && m.todos(todos.done, todos.total),
    changes: ({ changes }: ReportSession) =>
      changes &&
      joined([
        changes.files && `${p.files(changes.files)} +${changes.added} −${changes.removed}`,
        changes.commits && p.commits(changes.commits),
      ]),
    waits: ({ waitedFor: { personMs, deviceMs }, pauses }: ReportSession) =>
      joined([
        personMs && m.waitedForYou(span(personMs)),
        deviceMs && m.waitedForDevice(span(deviceMs)),
        ...pauses.map(({ by, ms }) => m.pausedFor(span(ms), by ? m.pauseCauses[by] : '')),
      ]),
    changeNotes: ({ changes }: ReportSession) =>
      [changes?.wider && m.wider, changes?.source === 'tools' && p.onlyTools, changes?.partial && p.partial]
        .filter(Boolean)
        .join(' '),
    course: (incident: FoldedIncident) =>
      incident.times > 1 ? m.lasted.repeated(incident.times, time(incident.lastAt)) : lasted(incident),
    action: ({ text, count }: ReportAction) => (count > 1 ? `${text} ${m.times(count)}` : text),
  }
}

export const hasNews = ({ sessions, incidents, cautions }: Report): boolean =>
  sessions.length + incidents.length + cautions.length > 0
