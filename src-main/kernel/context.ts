import type { Topic } from '#shared/api/methods'
import type { Page } from '#shared/api/app'
import type { HomePaths } from '#shared/node/paths'
import type { Clock } from './clock'
import type { Log } from './log'
import type { SettingsStore } from './settings-store'

export interface Toast {
  /** Plain text; the desktop escapes it. */
  title: string
  body: string
  urgent: boolean
  /** Opened by a click. */
  page: Page
  /** The open alerts that it tells of. It is withdrawn when they are over. Another computer's has its `fullId`. */
  alerts?: string[]
  /** The device that it says may be moving. It is withdrawn when that has stopped. */
  device?: string
}

/** What the core asks of a desktop. There is none under `belfry serve`. */
export interface Desktop {
  /** May stay 0 for ever on Wayland. */
  idleSeconds(): number
  isLocked(): boolean
  /** Rejects when no toast could be shown. */
  toast(toast: Toast): Promise<void>
  showWindow(page?: Page, params?: Record<string, string>): void
  /** The system's proxies for a URL, as a proxy script names them: "PROXY host:port; DIRECT". */
  resolveProxy(url: string): Promise<string>
}

/** What every part of the core is given. */
export interface CoreContext {
  paths: HomePaths
  settings: SettingsStore
  clock: Clock
  log: Log
  desktop?: Desktop
  /** Says that answers on a topic have changed. Cheap enough to call for every event. */
  changed(topic: Topic): void
  /** Whether a person is looking at a dashboard now. */
  isWatched(): boolean
  /** When the last look ended, or else when the app started. */
  unwatchedSince?(): number
}
