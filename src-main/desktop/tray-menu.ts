import type { AgentAction } from '#shared/api/agents'
import type { Page } from '#shared/api/app'
import { requestBehind } from '#shared/asking'
import type { Settings } from '#shared/config/settings'
import type { Language } from '#shared/messages/define'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { nightMessages } from '#shared/messages/night'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import { describeState } from '#shared/messages/session-state'
import { trayMessages } from '#shared/messages/tray'
import { isActive, isPaused } from '#shared/session-state'
import { excerpt } from '#shared/redact'
import type { ApiCall } from './api-call'
import type { Matters } from './matters'

const MAX_LISTED = 6
const MAX_LABEL_CHARS = 60

export type MenuAction = 'popup' | ApiCall

/** Plain data, so that two menus can be compared. An entry with no label is a separator. */
export interface MenuEntry {
  label?: string
  checked?: boolean
  action?: MenuAction
  submenu?: MenuEntry[]
}

export interface MenuState extends Matters {
  headline: string
  desktop: Settings['desktop']
}

/** A single `&` would underline the next letter. */
const asLabel = (text: string) => excerpt(text, MAX_LABEL_CHARS).replaceAll('&', '&&')

const show = (page?: Page): MenuAction => ({ method: 'app.showWindow', params: { page } })

export function describeMenu(menu: MenuState, language: Language): MenuEntry[] {
  const t = trayMessages[language]
  const { headline, alerts, requests, sessions, devices, desktop } = menu
  const unanswered = alerts.filter((alert) => alert.acknowledgedAt === null && !requestBehind(alert, requests))

  const stopEntries = devices
    .filter(({ hasStop }) => hasStop)
    .map(({ id }): MenuEntry => ({
      label: asLabel(t.stopDevice(id)),
      action: { method: 'devices.halt', params: { id } },
    }))

  // A menu cannot show all that would run, so it only leads to the request.
  const requestEntries = requests
    .filter(({ ending }) => !ending)
    .map(({ id, text }): MenuEntry => ({
      label: asLabel(`${needsYouMessages[language].title} · ${text}`),
      action: { method: 'app.showWindow', params: { params: { request: id } } },
    }))

  const alertEntries = unanswered.slice(0, MAX_LISTED).map(({ id, title }): MenuEntry => ({
    label: asLabel(title),
    submenu: [
      { label: t.view, action: show('alerts') },
      { label: t.acknowledge, action: { method: 'alerts.acknowledge', params: { id } } },
      { label: t.snoozeHour, action: { method: 'alerts.snooze', params: { id, minutes: 60 } } },
    ],
  }))
  if (unanswered.length > 1) {
    alertEntries.push({ label: t.acknowledgeAll, action: { method: 'alerts.acknowledge', params: {} } })
  }

  const agentEntries = sessions.flatMap((session): MenuEntry[] => {
    const { id, title, cwd, status, subagent } = session
    if (subagent || !isActive(session)) return []
    const actions: AgentAction[] = [isPaused(status) ? 'resume' : 'pause', 'stop']
    const submenu = actions.map((action): MenuEntry => ({
      label: t[action],
      action: { method: 'agents.command', params: { action, session: id } },
    }))
    const state =
      describeState(session, language) ??
      (status === 'running' ? t.running : kitMessages[language].sessionStatus[status])
    return [{ label: asLabel(`${state} · ${title ?? cwd}`), submenu }]
  })

  const toggle = (key: 'keepAwake' | 'startAtLogin', checked: boolean, value: boolean | undefined): MenuEntry => ({
    label: t[key],
    checked,
    action: { method: 'settings.edit', params: { edits: [{ path: ['desktop', key], value }] } },
  })
  const staysAwake = desktop.keepAwake !== false

  const groups: MenuEntry[][] = [
    [{ label: asLabel(headline) }, { label: t.open, action: show() }, { label: t.glance, action: 'popup' }],
    stopEntries,
    requestEntries.slice(0, MAX_LISTED),
    alertEntries,
    agentEntries.slice(0, MAX_LISTED),
    [
      { label: nightMessages[language].title, action: show('night') },
      toggle('keepAwake', staysAwake, staysAwake ? false : undefined),
      toggle('startAtLogin', desktop.startAtLogin, !desktop.startAtLogin),
      { label: t.settings, action: show('settings') },
    ],
    [{ label: t.quit, action: { method: 'app.quit', params: {} } }],
  ]
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index ? [{}, ...group] : group))
}
