import type { Page, Summary } from '#shared/api/app'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { keyOf } from '#shared/placed'
import { useWhoseState } from '../computers/label'
import { useAttention } from '../requests/attention'
import { useAppInfo } from '../store/app-info'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { useMerged } from '../store/query'
import { hrefOn, useRouteParam } from '../store/route'
import { Badge, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Logo } from './logo'
import { PAGE_NAMES, PAGE_TABLE } from './pages'

type Counts = Partial<Record<Page, { count: number; tone: Tone; describe(count: number): string }>>

function useCounts(): Counts {
  const m = useMessages(shellMessages)
  const pace = { throttleMs: 2000 }
  const { otherThanRequests, asking } = useAttention()
  const alerts = otherThanRequests(useMerged('alerts.open').data ?? [])
  const checks = useMerged('checks.list', pace).data ?? []
  const sessions = useMerged('activity.sessions', pace).data ?? []
  const worst = (['critical', 'warning'] as const).find((level) => alerts.some(({ severity }) => severity === level))
  const failing = checks.filter(({ state }) => state === 'failing')
  const waiting = sessions.filter((one) => !one.subagent && (one.status === 'waiting' || asking.has(keyOf(one))))
  return {
    alerts: { count: alerts.length, tone: worst ?? 'info', describe: m.openAlerts },
    checks: { count: failing.length, tone: 'critical', describe: m.failingChecks },
    sessions: { count: waiting.length, tone: 'waiting', describe: m.waitingSessions },
  }
}

export function Sidebar({ current, summary }: { current: Page; summary: Summary | undefined }) {
  const m = useMessages(shellMessages)
  const info = useAppInfo()
  const counts = useCounts()
  const whose = useWhoseState()
  const [computer] = useRouteParam('computer')
  const live = useLive()
  const known = live ? summary : undefined
  return (
    <nav className="sidebar" aria-label={m.navigation}>
      <div className="brand">
        <Logo />
        <span className="sidebar-text">Belfry</span>
      </div>
      {PAGE_NAMES.map((page) => {
        const Icon = PAGE_TABLE[page].icon
        const badge = counts[page]
        return (
          <a
            key={page}
            className="nav-link"
            href={hrefOn(PAGE_TABLE[page].canMerge ? null : computer, page)}
            title={m.pages[page]}
            aria-current={page === current ? 'page' : undefined}
          >
            <Icon aria-hidden />
            <span className="sidebar-text grow truncate">{m.pages[page]}</span>
            {badge && badge.count > 0 && (
              <Badge tone={badge.tone}>
                <span aria-hidden>{badge.count}</span>
                <span className="sr-only">{badge.describe(badge.count)}</span>
              </Badge>
            )}
          </a>
        )
      })}
      <div className="sidebar-foot">
        {info.demo && <Badge tone="info">{m.demo}</Badge>}
        <div className="sidebar-state" title={known?.headline}>
          <StatusMark tone={known?.overall ?? 'unknown'} size={16} />
          <div className="sidebar-text grow">
            <p className="sidebar-headline">{live ? summary?.headline : m.disconnected}</p>
            <p className="muted truncate">{whose}</p>
          </div>
        </div>
      </div>
    </nav>
  )
}
