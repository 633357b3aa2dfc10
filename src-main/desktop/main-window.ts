import { app } from 'electron'
import type { BrowserWindow, Rectangle } from 'electron'
import type { Desktop } from '../kernel/context'
import { createDashboardWindow } from './dashboard-window'

const FIRST_SIZE = { width: 1240, height: 820 }

const goTo = (place: string, keepsRest: boolean) => `location.hash = new URLSearchParams({
  ...Object.fromEntries(new URLSearchParams(${keepsRest ? 'location.hash.slice(1)' : ''})),
  ...Object.fromEntries(new URLSearchParams(${JSON.stringify(place)})),
}).toString()`

/** Returns what shows the window. Closing it ends its renderer, so a closed window costs nothing. */
export function createMainWindow(signInUrl: () => string): Desktop['showWindow'] {
  let window: BrowserWindow | undefined
  let lastBounds: Rectangle | undefined

  function open(place: string): BrowserWindow {
    const url = `${signInUrl()}&${place}`
    const opened = createDashboardWindow(url, { ...FIRST_SIZE, ...lastBounds, minWidth: 560, minHeight: 420 })
    opened.on('close', () => (lastBounds = opened.getNormalBounds()))
    opened.on('closed', () => {
      window = undefined
      app.dock?.hide()
    })
    void app.dock?.show()
    return opened
  }

  return (page, params) => {
    const place = String(new URLSearchParams({ ...(page && { page }), ...params }))
    // With no page named, the window stays where it is.
    if (window && place) void window.webContents.executeJavaScript(goTo(place, !page))
    window ??= open(place)
    if (window.isMinimized()) window.restore()
    window.show()
  }
}
