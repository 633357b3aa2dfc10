import type { SessionView } from '#shared/api/activity'
import type { StatusReport } from '#shared/api/app'
import { formatAgo, formatCount, formatMoney } from '#shared/format'
import { budgetMessages, spendParts } from '#shared/messages/budgets'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { requestCliMessages } from '#shared/messages/requests-cli'
import { stopMessages } from '#shared/messages/stops'
import { OUTCOMES } from '#shared/outcome'
import { isBusy } from '#shared/session-state'
import { connectToHub } from '../../hub/client'
import type { CliContext } from '../cli-context'
import { computerLines, shownId } from '../computer-lines'
import { requestLines } from '../request-lines'
import { sessionLines } from '../session-lines'
import { alignColumns, printJson, printLines, section } from '../terminal'

const SHOWN_SESSIONS = 10

const isoTime = (time: number | null) => (time === null ? null : new Date(time).toISOString())

function toJson(report: StatusReport) {
  return {
    ...report,
    requests: report.requests.map((request) => ({ computer: null, ...request })),
    checks: report.checks.map((check) => ({ ...check, observedAt: isoTime(check.observedAt) })),
    // With the control loop off, or before a session's first call, there is no gear to name.
    sessions: report.sessions.map((s) => ({ ...s, control: s.control ?? { gear: null, pHat: null, stuck: false } })),
    alerts: report.alerts.map((alert) => ({ ...alert, raisedAt: isoTime(alert.raisedAt) })),
  }
}

const age = (time: number | null, language: Language) => (time === null ? '' : formatAgo(Date.now() - time, language))

function deviceLines({ devices = [] }: StatusReport, language: Language): string[] {
  const t = stopMessages[language]
  const rows = devices.map((device) => {
    const { state, hasStop, lastStop } = device
    // It may have moved since, if it is in use again.
    const stoppedAt = state === 'idle' && lastStop?.stoppedAt
    const stopped = stoppedAt
      ? t[lastStop?.unseen ? 'lastRan' : 'lastStopped'](age(stoppedAt, language))
      : (lastStop?.error ?? '')
    return [shownId(device), t.states[state], hasStop ? stopped : t.hasNoStop]
  })
  return section(t.heading, alignColumns(rows))
}

/** Those that wait come first. Only sessions that are doing nothing are left out to keep the list short. */
function sessionsToShow(all: SessionView[]) {
  const waiting = all.filter(({ status }) => status === 'waiting')
  const others = all.filter(({ status, subagent }) => status !== 'waiting' && !subagent)
  const resting = others.filter(({ status }) => !isBusy(status))
  const busy = [...waiting, ...others.filter(({ status }) => isBusy(status))]
  const sessions = [...busy, ...resting].slice(0, Math.max(SHOWN_SESSIONS, busy.length))
  return { sessions, more: busy.length + resting.length - sessions.length }
}

export function statusLines(report: StatusReport, language: Language): string[] {
  const t = cliMessages[language]
  const { calls, outcomes, tokens, cost, droppedEvents } = report.activity
  const counts = OUTCOMES.filter((outcome) => outcomes[outcome]).map((outcome): [string, number] => [
    t.outcomes[outcome],
    outcomes[outcome],
  ])
  const { heading, moreSessions } = requestCliMessages[language]
  const { sessions, more } = sessionsToShow(report.sessions)
  const spend = report.spend ? spendParts(report.spend, formatCount, language) : []

  return [
    report.headline,
    ...section(
      heading,
      report.requests.flatMap((request) => requestLines(request, language)),
    ),
    ...section(
      t.headings.alerts,
      alignColumns(
        report.alerts.map((a) => [shownId(a), t.severities[a.severity], age(a.raisedAt, language), a.title]),
      ),
    ),
    ...computerLines(report.computers ?? [], language),
    ...section(t.headings.problems, [...report.problems, ...report.cautions]),
    ...section(
      t.headings.checks,
      alignColumns(
        report.checks.map((c) => [
          shownId(c),
          t.checkStates[c.state],
          age(c.observedAt, language),
          c.reasons.join('; '),
        ]),
      ),
    ),
    ...deviceLines(report, language),
    ...section(t.headings.sessions, sessions.length ? sessionLines(sessions, language) : [t.noSessions]),
    ...(more > 0 ? [`  ${moreSessions(more)}`] : []),
    ...section(t.headings.activity, [
      t.calls(calls, counts),
      t.tokens(tokens.input + tokens.cacheWrite, tokens.cacheRead, tokens.output),
      ...(cost.amount ? [t.cost(formatMoney(cost.amount, cost.currency))] : []),
      ...(spend.length ? [budgetMessages[language].today(spend.join(' · '))] : []),
      ...(cost.unpricedModels.length ? [t.unpriced(cost.unpricedModels.join(', '))] : []),
      ...(droppedEvents ? [t.dropped(droppedEvents)] : []),
    ]),
  ]
}

export async function status(context: CliContext, { json }: { json?: boolean }): Promise<void> {
  const said = await (await connectToHub(context)).read('app.status', {})
  // The app that is running may be from before an upgrade.
  const report = { ...said, requests: said.requests ?? [] }
  if (json) printJson(toJson(report))
  else printLines(statusLines(report, context.language))
}
