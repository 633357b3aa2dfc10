import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { Overall, Summary } from '#shared/api/app'
import type { DeviceView } from '#shared/api/devices'
import type { RequestView } from '#shared/api/requests'
import { rootIdOf } from '#shared/asking'
import type { CheckStatus } from '#shared/checks/status'
import type { Language } from '#shared/messages/define'
import { listChecks } from '#shared/messages/session-state'
import { summaryMessages } from '#shared/messages/summary'
import { checkHeadline } from '#shared/wording/check-headline'

export interface Situation {
  checks: Pick<CheckStatus, 'id' | 'state' | 'cause' | 'reasons'>[]
  sessions: Pick<SessionView, 'id' | 'parent' | 'status' | 'subagent' | 'waitingFor'>[]
  alerts: Pick<AlertView, 'kind' | 'severity' | 'title' | 'waitingOnPerson' | 'acknowledgedAt'>[]
  /** The open ones. */
  requests: Pick<RequestView, 'session'>[]
  devices: Pick<DeviceView, 'id' | 'state' | 'needs'>[]
  problems: string[]
}

/** The most pressing thing there is to say. */
export function judgeOverall(
  { checks, sessions, alerts, requests, devices, problems }: Situation,
  language: Language,
): Pick<Summary, 'overall' | 'headline'> {
  const t = summaryMessages[language]
  const agents = (...statuses: string[]) => sessions.filter((s) => !s.subagent && statuses.includes(s.status)).length
  // Acknowledging an agent's call for attention answers it; acknowledging a fault does not mend it.
  const standing = alerts.filter((alert) => !alert.waitingOnPerson || alert.acknowledgedAt === null)
  const titles = (wanted: (alert: (typeof alerts)[number]) => boolean) => standing.filter(wanted).map((a) => a.title)

  // These go by the facts and not by alerts, which come late and can be acknowledged or switched off.
  const asking = [
    ...requests.map(({ session }) => session),
    ...sessions.flatMap((s) => (s.status === 'waiting' ? s.id : [])),
  ]
  const blocked = new Set(asking.map((id) => rootIdOf(id, sessions))).size
  const paused = agents('paused')
  const awaited = [...new Set(sessions.flatMap(({ waitingFor }) => waitingFor?.checks ?? []))]
  const running = agents('running', 'pausing', 'waitingForCheck')
  const inUse = devices.flatMap(({ id, state }) => (state === 'inUse' ? t.inUse(id) : []))

  // Nothing can open these interlocks, and no check is there to say so.
  const isWatched = (check: string) => checks.some(({ id, state }) => id === check && state !== 'disabled')
  const shutForGood = devices.flatMap(({ id, needs }) =>
    needs.filter((check) => !isWatched(check)).map((check) => t.needsCheck(id, check)),
  )

  const findings: [Overall, string[]][] = [
    ['critical', titles(({ severity }) => severity === 'critical')],
    ['waiting', blocked ? [(blocked === 1 && titles(({ kind }) => kind === 'waiting')[0]) || t.waiting(blocked)] : []],
    ['waiting', titles(({ waitingOnPerson, kind }) => waitingOnPerson && kind !== 'finished')],
    ['waiting', paused ? [t.paused(paused)] : []],
    ['warning', titles(({ severity, kind }) => severity !== 'info' && kind !== 'finished')],
    [
      'warning',
      checks
        .filter((check) => check.state === 'failing')
        .map(({ id, reasons }) => checkHeadline(id, reasons[0], language)),
    ],
    ['warning', problems.length ? [t.setUpProblem] : []],
    ['waiting', awaited.length + inUse.length ? [] : titles(({ kind }) => kind === 'finished')],
    [
      'unknown',
      checks
        .filter((check) => check.state === 'unknown')
        .map(({ id, cause }) =>
          cause === 'untrusted' || cause === 'trustLapsed' ? t.needsTrust(id) : t.noReading(id),
        ),
    ],
    ['unknown', shutForGood],
    ['working', awaited.length ? [t.heldUp(listChecks(awaited, language))] : []],
    ['working', running ? [t.working(running)] : inUse],
  ]
  for (const [overall, [first, ...others]] of findings) {
    if (first) return { overall, headline: others.length ? t.andMore(first, others.length) : first }
  }
  return { overall: 'ok', headline: t.allWell }
}
