import { screen } from 'electron'
import type { BrowserWindow, Rectangle } from 'electron'
import { createDashboardWindow } from './dashboard-window'
import { guessTray, placePopup } from './popup-position'

const SIZE = { width: 380, height: 560 }
/** Its renderer is kept this long after use, so that the next look is instant. */
const KEEP_WARM_MS = 120_000
/** A click on the tray icon first blurs the popup, and must not then open it again. */
const SAME_CLICK_MS = 250

export interface Popup {
  show(icon: Rectangle): void
  toggle(icon: Rectangle): void
}

function anchorOf(icon: Rectangle): Rectangle {
  if (icon.width > 0) return icon
  const pointer = screen.getCursorScreenPoint()
  return guessTray(pointer, screen.getDisplayNearestPoint(pointer))
}

export function createPopup(signInUrl: () => string): Popup {
  let window: BrowserWindow | undefined
  let blurredAt = -Infinity
  let cooling: NodeJS.Timeout | undefined

  function open(): BrowserWindow {
    const opened = createDashboardWindow(`${signInUrl()}&view=popup`, {
      ...SIZE,
      frame: false,
      resizable: false,
      fullscreenable: false,
      skipTaskbar: true,
      alwaysOnTop: true,
    })
    opened.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true })
    opened.on('blur', () => {
      if (opened.isVisible()) blurredAt = performance.now()
      hide()
    })
    opened.webContents.on(
      'before-input-event',
      (_event, { key, isComposing }) => key === 'Escape' && !isComposing && hide(),
    )
    opened.on('closed', () => (window = undefined))
    return opened
  }

  function hide() {
    window?.hide()
    clearTimeout(cooling)
    cooling = setTimeout(() => window?.destroy(), KEEP_WARM_MS)
  }

  function show(icon: Rectangle) {
    clearTimeout(cooling)
    const anchor = anchorOf(icon)
    window ??= open()
    window.setBounds(placePopup(anchor, screen.getDisplayNearestPoint(anchor).workArea, SIZE))
    window.show()
  }

  return {
    show,
    toggle(icon) {
      if (window?.isVisible()) hide()
      else if (performance.now() - blurredAt > SAME_CLICK_MS) show(icon)
    },
  }
}
