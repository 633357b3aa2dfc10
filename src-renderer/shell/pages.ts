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

interface PageEntry {
  icon: LucideIcon
  View: ComponentType
  /** Whether, at this address, it takes in every computer until one is chosen. */
  canMerge?(fragment: URLSearchParams): boolean
}

const onFirstTab = (fragment: URLSearchParams) => [null, fragment.get('page')].includes(fragment.get('tab'))

/** In the order of the sidebar. */
export const PAGE_TABLE: Record<Page, PageEntry> = {
  sessions: {
    icon: MessagesSquare,
    View: lazy(() => import('../sessions/page')),
    canMerge: (fragment) => onFirstTab(fragment) && !fragment.has('session'),
  },
  report: { icon: Newspaper, View: lazy(() => import('../report/page')) },
  sandbox: { icon: SquareTerminal, View: lazy(() => import('../sandbox/page')) },
  timeline: { icon: ChartGantt, View: lazy(() => import('../timeline/page')) },
  checks: { icon: HeartPulse, View: lazy(() => import('../checks/page')), canMerge: () => true },
  control: { icon: Gauge, View: lazy(() => import('../control/page')) },
  alerts: { icon: Bell, View: lazy(() => import('../alerts/page')), canMerge: onFirstTab },
  night: { icon: MoonStar, View: lazy(() => import('../night/page')) },
  settings: { icon: Settings, View: lazy(() => import('../settings/page')) },
}

export const PAGE_NAMES = Object.keys(PAGE_TABLE) as Page[]
