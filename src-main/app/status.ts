import type { StatusReport, Summary } from '#shared/api/app'
import type { Language } from '#shared/messages/define'
import type { CoreContext } from '../kernel/context'
import { cautionsAbout } from './cautions'
import { withDevicesFirst } from './device-concerns'
import { judgeOverall } from './overall'
import type { Services } from './services'

export function summarize({ settings, paths }: CoreContext, services: Services, language = settings.language): Summary {
  const sessions = services.activity.sessions()
  const problems = services.problems()
  const situation = {
    checks: services.checks.statuses(),
    alerts: withDevicesFirst(services.alerts.open(language), services.devices, language),
    requests: services.requests.open(),
    devices: services.devices.list(),
    sessions,
    problems,
  }
  return {
    ...judgeOverall(situation, language),
    problems,
    cautions: cautionsAbout(sessions, paths.home, services.checks.ownPrograms(), language),
  }
}

export function isHealthy({ checks, devices }: Services): boolean {
  const allStill = devices.list().every(({ state }) => state === 'idle' || state === 'inUse')
  const allPass = checks.list().every(({ state }) => state === 'ok' || state === 'disabled')
  return allPass && allStill && devices.alarms().length === 0 && checks.problems().length === 0
}

export function reportStatus(context: CoreContext, services: Services, language: Language): StatusReport {
  return {
    healthy: isHealthy(services),
    ...summarize(context, services, language),
    requests: services.requests.open(),
    checks: services.checks.statuses(),
    devices: services.devices.list(),
    activity: services.activity.totals(),
    spend: services.activity.spend(),
    sessions: services.activity.sessions(),
    alerts: services.alerts
      .open(language)
      .map(({ id, severity, title, raisedAt }) => ({ id, severity, title, raisedAt })),
  }
}
