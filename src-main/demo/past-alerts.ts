import type { AlertView } from '#shared/api/alerts'
import type { Language } from '#shared/messages/define'
import { demoMessages } from '#shared/messages/demo'
import { HOUR, MINUTE } from '#shared/time'
import type { Story } from './story'

const PLAIN = {
  related: [],
  waitingOnPerson: false,
  acknowledgedAt: null,
  snoozedUntil: null,
  muted: false,
  count: 1,
  session: null,
  checks: [],
} satisfies Partial<AlertView>

/** Alerts that were over before the demo began. The open ones are raised by the real alert code. */
export function pastAlerts({ start, outage }: Story, language: Language): AlertView[] {
  const t = demoMessages[language]
  const checks = ['rover-link', 'rover-battery', 'rover-motors']
  const finishedAt = start - 3 * HOUR + 6 * MINUTE
  return [
    {
      ...PLAIN,
      id: 'demo-finished',
      kind: 'finished',
      severity: 'info',
      title: t.finished(t.titles.earlier[0] ?? ''),
      lines: [],
      raisedAt: finishedAt,
      resolvedAt: finishedAt + 20 * MINUTE,
      session: 'earlier-0',
    },
    {
      ...PLAIN,
      id: 'demo-outage',
      kind: 'check',
      severity: 'critical',
      title: t.linkDown,
      lines: checks.map((id) => `${id}: ${t.unreachable}`),
      raisedAt: outage.from + 15_000,
      resolvedAt: outage.to + 10_000,
      checks,
    },
  ]
}
