import { isDeepStrictEqual } from 'node:util'
import { Menu } from 'electron'
import type { MenuItemConstructorOptions, Tray } from 'electron'
import type { Overall } from '#shared/api/app'
import { excerpt } from '#shared/redact'
import type { Core } from '../app/start-core'
import { perform } from './api-call'
import { iconPath } from './app-identity'
import { mattersOf } from './matters'
import { createPopup } from './popup'
import { describeMenu } from './tray-menu'
import type { MenuAction, MenuEntry } from './tray-menu'

const REFRESH_GAP_MS = 250
/** Windows cuts a tooltip at 127 characters. */
const MAX_HEADLINE_CHARS = 110

export const trayIconPath = (overall: Overall): string => iconPath(`tray-${overall}`)

/** Keeps the icon, tooltip and menu true, and opens the popup on a click. */
export function driveTray(tray: Tray, core: Core): void {
  const { settings } = core.context
  const popup = createPopup(() => core.signInLink('none').url)
  let shown: { overall: Overall; headline: string; entries: MenuEntry[] } | undefined
  let menu: Menu | undefined
  let refreshing: NodeJS.Timeout | undefined

  function choose(action: MenuAction) {
    if (action === 'popup') popup.show(tray.getBounds())
    else void perform(core, action)
  }

  function toTemplate({ label, checked, action, submenu }: MenuEntry): MenuItemConstructorOptions {
    if (label === undefined) return { type: 'separator' }
    if (submenu) return { label, submenu: submenu.map(toTemplate) }
    const type = checked === undefined ? 'normal' : 'checkbox'
    return { label, type, checked, enabled: action !== undefined, click: () => action && choose(action) }
  }

  function refresh() {
    refreshing = undefined
    const { overall, headline } = core.summary()
    const state = {
      ...mattersOf(core),
      computers: core.services.computers.list(),
      headline,
      desktop: settings.current.desktop,
    }
    const entries = describeMenu(state, settings.language)

    if (overall !== shown?.overall) tray.setImage(trayIconPath(overall))
    if (headline !== shown?.headline) tray.setToolTip(`Belfry: ${excerpt(headline, MAX_HEADLINE_CHARS)}`)
    // Replacing a menu closes it, if it is open.
    if (!isDeepStrictEqual(entries, shown?.entries)) {
      menu = Menu.buildFromTemplate(entries.map(toTemplate))
      // On macOS a set menu would take the left click too. Linux has no other way to show one.
      if (process.platform !== 'darwin') tray.setContextMenu(menu)
    }
    shown = { overall, headline, entries }
  }

  tray.on('click', () => popup.toggle(tray.getBounds()))
  if (process.platform === 'darwin') {
    // Or a quick second click would not be reported as one.
    tray.setIgnoreDoubleClickEvents(true)
    tray.on('right-click', () => tray.popUpContextMenu(menu))
  }
  core.onChanges(() => (refreshing ??= setTimeout(refresh, REFRESH_GAP_MS)))
  refresh()
}
