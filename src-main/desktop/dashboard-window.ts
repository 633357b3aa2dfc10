import { BrowserWindow, nativeTheme, session, shell } from 'electron'
import type { BrowserWindowConstructorOptions } from 'electron'
import { iconPath } from './app-identity'

/** With no `persist:` prefix, nothing of the page is written to disk. */
const PARTITION = 'dashboard'
/** The one kind of link that a page may hand to the browser. */
const DSH_PAGE = /^http:\/\/127\.0\.0\.1:\d{1,5}\/$/

/** A window that can show the dashboard and nothing else. It starts hidden. */
export function createDashboardWindow(url: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const pageSession = session.fromPartition(PARTITION)
  pageSession.setPermissionRequestHandler((_page, permission, answer) =>
    answer(permission === 'clipboard-sanitized-write'),
  )
  // Or Chromium downloads dictionaries.
  pageSession.setSpellCheckerLanguages([])

  const window = new BrowserWindow({
    ...options,
    show: false,
    icon: iconPath('app'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1014' : '#f5f6f8',
    webPreferences: { session: pageSession, sandbox: true, spellcheck: false },
  })
  window.webContents.setWindowOpenHandler(({ url: wanted }) => {
    if (DSH_PAGE.test(wanted)) shell.openExternal(wanted).catch(console.error)
    return { action: 'deny' }
  })
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.webContents.on('render-process-gone', () => window.destroy())
  // Closing a window while it loads rejects, and that is no fault.
  window.loadURL(url).catch(() => {})
  return window
}
