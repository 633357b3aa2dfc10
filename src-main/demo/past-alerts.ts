import type { AlertView } from '#shared/api/alerts'
import { formatDuration } from '#shared/format'
import type { Language } from '#shared/messages/define'
import { demoMessages } from '#shared/messages/demo'
import { demoNightMessages } from '#shared/messages/demo-night'
import { networkMessages } from '#shared/messages/network'
import { HOUR, MINUTE, SECOND } from '#shared/time'
import type { Account } from '../alerts/account'
import { word } from '../alerts/describe'
import type { AlertRecord } from '../alerts/describe'
import type { CheckFacts, Facts } from '../alerts/fault'
import { FLAT_BATTERY, MIGRATE } from './night'
import type { Story } from './story'

const PLAIN = {
  waitingOnPerson: false,
  acknowledgedAt: null,
  snoozedUntil: null,
  muted: false,
  count: 1,
  session: null,
  checks: [],
} satisfies Partial<AlertView>

function told(lead: Facts, checks: CheckFacts[], language: Language) {
  const account: Account = { lead, checks, passing: [], otherwise: [], count: 1, related: [] }
  return { kind: lead.kind, account, ...word(account, false, language) }
}

/** Alerts that were over before the demo began. The open ones are raised by the real alert code. */
export function pastAlerts({ start, outage, night }: Story, language: Language): AlertRecord[] {
  const t = demoMessages[language]
  const checks = ['rover-link', 'rover-battery', 'rover-motors']
  const reasons = [networkMessages[language].timedOutAfter(formatDuration(2 * SECOND, language))]
  const silent = checks.map((id) => ({ key: id, id, host: '127.0.0.1', reasons }))
  const agent = { session: 'earlier-0', title: t.titles.earlier[0] ?? null, cwd: '/demo/rover' }
  const cost = { amount: null, currency: 'CNY' as const, unpricedModels: [] }
  const finished = { kind: 'finished', agent, completed: true, durationMs: 6 * MINUTE, tokens: 412_000, cost } as const
  const finishedAt = start - 3 * HOUR + 6 * MINUTE
  const battery = { key: 'rover-battery', id: 'rover-battery', host: '127.0.0.1', reasons: [FLAT_BATTERY] }
  const migrating = {
    session: 'migration',
    title: demoNightMessages[language].migration.title,
    cwd: '/demo/telemetry',
    call: `${MIGRATE.tool}: ${MIGRATE.summary}`,
  }
  const delivered = (channel: string | null, at: number, failures = 0) => ({ channel, at, failures, error: null })
  return [
    {
      ...PLAIN,
      id: 'demo-battery',
      severity: 'critical',
      ...told({ kind: 'check', check: battery, symptom: 'value' }, [battery], language),
      raisedAt: night.flat.from + 10 * SECOND,
      resolvedAt: night.flat.to + 5 * SECOND,
      checks: [battery.key],
      deliveries: [delivered('phone', night.flat.from + 11 * SECOND)],
    },
    {
      ...PLAIN,
      id: 'demo-approval',
      severity: 'warning',
      ...told({ kind: 'waiting', agent: migrating, wants: 'approval' }, [], language),
      raisedAt: night.asking.from,
      resolvedAt: night.asking.to,
      session: 'migration',
      deliveries: [delivered('phone', night.asking.from + 4 * SECOND, 2)],
    },
    {
      ...PLAIN,
      id: 'demo-finished',
      severity: 'info',
      ...told(finished, [], language),
      raisedAt: finishedAt,
      resolvedAt: finishedAt + 20 * MINUTE,
      session: 'earlier-0',
    },
    {
      ...PLAIN,
      id: 'demo-outage',
      severity: 'critical',
      ...told({ kind: 'check', check: silent[0]!, symptom: 'silent' }, silent, language),
      raisedAt: outage.from + 15_000,
      resolvedAt: outage.to + 10_000,
      checks,
      deliveries: [delivered(null, outage.from + 15_000)],
    },
  ]
}
