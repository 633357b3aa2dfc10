import type { AgentAction } from '#shared/api/agents'
import type { Page } from '#shared/api/app'
import type { ComputerView } from '#shared/api/computers'
import type { Params } from '#shared/api/methods'
import type { Whereabouts } from '#shared/api/whereabouts'
import { requestBehind } from '#shared/asking'
import { stateText } from '#shared/computer-absence'
import { labelled } from '#shared/computer-ids'
import type { Settings } from '#shared/config/settings'
import type { Language } from '#shared/messages/define'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { nightMessages } from '#shared/messages/night'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import { describeState } from '#shared/messages/session-state'
import { trayMessages } from '#shared/messages/tray'
import { keyOf } from '#shared/placed'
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
  computers: ComputerView[]
  desktop: Settings['desktop']
}

/** A single `&` would underline the next letter. */
const asLabel = (text: string) => excerpt(text, MAX_LABEL_CHARS).replaceAll('&', '&&')

const show = (page?: Page, params?: Params<'app.showWindow'>['params']): MenuAction => ({
  method: 'app.showWindow',
  params: { page, params },
})

/** An action on a row's own computer. While that is lost there is none, which greys the entry out. */
const onRow = ({ computer, lost }: Whereabouts, call: ApiCall): ApiCall | undefined =>
  lost ? undefined : { ...call, computer }

/** Those out of reach, which may have anything waiting. */
function lostEntries(computers: ComputerView[], language: Language): MenuEntry[] {
  const moment = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
  const showTime = (at: number) => new Date(at).toLocaleString(language, moment)
  return computers
    .filter(({ state }) => state === 'lost')
    .map((computer) => ({
      label: asLabel(labelled(stateText(computer, language, showTime), { computer: computer.id })),
      action: show('settings', { section: 'computers' }),
    }))
}

export function describeMenu(menu: MenuState, language: Language): MenuEntry[] {
  const t = trayMessages[language]
  const { headline, alerts, requests, sessions, devices, computers, desktop } = menu
  const { unknown } = kitMessages[language].status
  const unanswered = alerts.filter((alert) => alert.acknowledgedAt === null && !requestBehind(alert, requests))

  const stopEntries = devices
    .filter(({ hasStop }) => hasStop)
    .map((device): MenuEntry => ({
      label: asLabel(labelled(t.stopDevice(device.id), device)),
      action: onRow(device, { method: 'devices.halt', params: { id: device.id } }),
    }))

  // A menu cannot show all that would run, so it only leads to the request.
  const requestEntries = requests
    .filter(({ ending }) => !ending)
    .sort((a, b) => Number(!!a.lost) - Number(!!b.lost))
    .map((request): MenuEntry => ({
      label: asLabel(
        labelled(`${request.lost ? unknown : needsYouMessages[language].title} · ${request.text}`, request),
      ),
      action: show(undefined, { request: keyOf(request) }),
    }))

  const alertEntries = unanswered.slice(0, MAX_LISTED).map(({ id, title, ...where }): MenuEntry => ({
    label: asLabel(labelled(title, where)),
    submenu: [
      { label: t.view, action: show('alerts') },
      { label: t.acknowledge, action: onRow(where, { method: 'alerts.acknowledge', params: { id } }) },
      { label: t.snoozeHour, action: onRow(where, { method: 'alerts.snooze', params: { id, minutes: 60 } }) },
    ],
  }))
  if (unanswered.length > 1) {
    alertEntries.push({ label: t.acknowledgeAll, action: { method: 'alerts.acknowledge', params: { all: true } } })
  }

  const agentEntries = sessions.flatMap((session): MenuEntry[] => {
    const { id, title, cwd, status, subagent } = session
    if (subagent || !isActive(session)) return []
    const actions: AgentAction[] = [isPaused(status) ? 'resume' : 'pause', 'stop']
    const submenu = actions.map((action): MenuEntry => ({
      label: t[action],
      action: onRow(session, { method: 'agents.command', params: { action, session: id } }),
    }))
    const state =
      describeState(session, language) ??
      (status === 'running' ? t.running : kitMessages[language].sessionStatus[status])
    return [{ label: asLabel(labelled(`${state} · ${title ?? cwd}`, session)), submenu }]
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
    lostEntries(computers, language).slice(0, MAX_LISTED),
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
