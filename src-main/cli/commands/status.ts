import type { StatusReport } from '#shared/api/app'
import { formatAgo, formatMoney } from '#shared/format'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { describeState } from '#shared/messages/session-state'
import { stopMessages } from '#shared/messages/stops'
import { OUTCOMES } from '#shared/outcome'
import { connectToHub } from '../../hub/client'
import type { CliContext } from '../cli-context'
import { alignColumns, printJson, printLines, section } from '../terminal'

const SHOWN_SESSIONS = 10

const isoTime = (time: number | null) => (time === null ? null : new Date(time).toISOString())

function toJson(report: StatusReport) {
  return {
    ...report,
    checks: report.checks.map((check) => ({ ...check, observedAt: isoTime(check.observedAt) })),
    // With the control loop off, or before a session's first call, there is no gear to name.
    sessions: report.sessions.map((s) => ({ ...s, control: s.control ?? { gear: null, pHat: null, stuck: false } })),
    alerts: report.alerts.map((alert) => ({ ...alert, raisedAt: isoTime(alert.raisedAt) })),
  }
}

const age = (time: number | null, language: Language) => (time === null ? '' : formatAgo(Date.now() - time, language))

function deviceLines({ devices = [] }: StatusReport, language: Language): string[] {
  const t = stopMessages[language]
  const rows = devices.map(({ id, state, hasStop, lastStop }) => {
    const stopped = lastStop?.stoppedAt ? t.lastStopped(age(lastStop.stoppedAt, language)) : (lastStop?.error ?? '')
    return [id, t.states[state], hasStop ? stopped : t.hasNoStop]
  })
  return section(t.heading, alignColumns(rows))
}

export function statusLines(report: StatusReport, language: Language): string[] {
  const t = cliMessages[language]
  const { calls, outcomes, tokens, cost, droppedEvents } = report.activity
  const counts = OUTCOMES.filter((outcome) => outcomes[outcome]).map((outcome): [string, number] => [
    t.outcomes[outcome],
    outcomes[outcome],
  ])
  const sessions = report.sessions.filter((session) => !session.subagent).slice(0, SHOWN_SESSIONS)

  return [
    report.headline,
    ...section(
      t.headings.alerts,
      alignColumns(report.alerts.map((a) => [a.id, t.severities[a.severity], age(a.raisedAt, language), a.title])),
    ),
    ...section(t.headings.problems, [...report.problems, ...report.cautions]),
    ...section(
      t.headings.checks,
      alignColumns(
        report.checks.map((c) => [c.id, t.checkStates[c.state], age(c.observedAt, language), c.reasons.join('; ')]),
      ),
    ),
    ...deviceLines(report, language),
    ...section(
      t.headings.sessions,
      sessions.length
        ? alignColumns(
            sessions.map((s) => [s.id, describeState(s, language) ?? t.sessionStates[s.status], s.cwd, s.title ?? '']),
          )
        : [t.noSessions],
    ),
    ...section(t.headings.activity, [
      t.calls(calls, counts),
      t.tokens(tokens.input + tokens.cacheWrite, tokens.cacheRead, tokens.output),
      ...(cost.amount ? [t.cost(formatMoney(cost.amount, cost.currency))] : []),
      ...(cost.unpricedModels.length ? [t.unpriced(cost.unpricedModels.join(', '))] : []),
      ...(droppedEvents ? [t.dropped(droppedEvents)] : []),
    ]),
  ]
}

export async function status(context: CliContext, { json }: { json?: boolean }): Promise<void> {
  const report = await (await connectToHub(context)).read('app.status', {})
  if (json) printJson(toJson(report))
  else printLines(statusLines(report, context.language))
}
