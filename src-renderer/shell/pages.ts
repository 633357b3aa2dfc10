import {
  Bell,
  ChartGantt,
  Gauge,
  HeartPulse,
  MessagesSquare,
  MoonStar,
  Newspaper,
  Settings,
  SquareTerminal,
} from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import { lazy } from 'react'
import type { ComponentType } from 'react'
import type { Page } from '#shared/api/app'

/** In the order of the sidebar. */
export const PAGE_TABLE: Record<Page, { icon: LucideIcon; View: ComponentType }> = {
  sessions: { icon: MessagesSquare, View: lazy(() => import('../sessions/page')) },
  report: { icon: Newspaper, View: lazy(() => import('../report/page')) },
  sandbox: { icon: SquareTerminal, View: lazy(() => import('../sandbox/page')) },
  timeline: { icon: ChartGantt, View: lazy(() => import('../timeline/page')) },
  checks: { icon: HeartPulse, View: lazy(() => import('../checks/page')) },
  control: { icon: Gauge, View: lazy(() => import('../control/page')) },
  alerts: { icon: Bell, View: lazy(() => import('../alerts/page')) },
  night: { icon: MoonStar, View: lazy(() => import('../night/page')) },
  settings: { icon: Settings, View: lazy(() => import('../settings/page')) },
}

export const PAGE_NAMES = Object.keys(PAGE_TABLE) as Page[]
