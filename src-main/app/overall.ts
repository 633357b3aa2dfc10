import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { Overall, Summary } from '#shared/api/app'
import type { CheckStatus } from '#shared/checks/status'
import type { Language } from '#shared/messages/define'
import { summaryMessages } from '#shared/messages/summary'
import { checkHeadline } from '#shared/wording/check-headline'

export interface Situation {
  checks: Pick<CheckStatus, 'id' | 'state' | 'cause' | 'reasons'>[]
  sessions: Pick<SessionView, 'status' | 'subagent'>[]
  alerts: Pick<AlertView, 'severity' | 'title' | 'waitingOnPerson' | 'acknowledgedAt'>[]
  problems: string[]
}

/** The most pressing thing there is to say. */
export function judgeOverall(
  { checks, sessions, alerts, problems }: Situation,
  language: Language,
): Pick<Summary, 'overall' | 'headline'> {
  const t = summaryMessages[language]
  const agents = (...statuses: string[]) => sessions.filter((s) => !s.subagent && statuses.includes(s.status)).length
  // Acknowledging an agent's call for attention answers it; acknowledging a fault does not mend it.
  const standing = alerts.filter((alert) => !alert.waitingOnPerson || alert.acknowledgedAt === null)
  const titles = (wanted: (alert: (typeof alerts)[number]) => boolean) => standing.filter(wanted).map((a) => a.title)
  const waiting = agents('waiting', 'paused')
  const running = agents('running', 'pausing', 'waitingForCheck')

  const findings: [Overall, string[]][] = [
    ['critical', titles((alert) => alert.severity === 'critical')],
    ['waiting', titles((alert) => alert.waitingOnPerson)],
    ['waiting', waiting ? [t.waiting(waiting)] : []],
    ['warning', titles((alert) => alert.severity === 'warning')],
    [
      'warning',
      checks
        .filter((check) => check.state === 'failing')
        .map(({ id, reasons }) => checkHeadline(id, reasons[0], language)),
    ],
    ['warning', problems.length ? [t.setUpProblem] : []],
    [
      'unknown',
      checks
        .filter((check) => check.state === 'unknown')
        .map(({ id, cause }) =>
          cause === 'untrusted' || cause === 'trustLapsed' ? t.needsTrust(id) : t.noReading(id),
        ),
    ],
    ['working', running ? [t.working(running)] : []],
  ]
  for (const [overall, [first, ...others]] of findings) {
    if (first) return { overall, headline: others.length ? t.andMore(first, others.length) : first }
  }
  return { overall: 'ok', headline: t.allWell }
}
