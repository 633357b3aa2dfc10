import { join } from 'node:path'
import { app, dialog, Menu } from 'electron'
import { trayMessages } from '#shared/messages/tray'
import { belfryHome } from '#shared/node/paths'
import { callGuarded } from '#shared/signal'
import { createCliContext } from '../cli/cli-context'
import { showRunningApp } from '../cli/show-running'
import { HubRunningError } from '../hub/lock'
import { ensureWritableHome, explainFailure } from '../kernel/writable-home'
import { installLauncher } from './command-launcher'
import { ownArguments } from './own-arguments'
import { startDesktop } from './start-desktop'
import { registerWithWindows } from './windows-shortcut'

async function start(home: string) {
  ensureWritableHome(home)
  app.setPath('userData', join(home, 'electron'))
  await app.whenReady()
  if (process.platform === 'win32') registerWithWindows(home)
  // macOS has no editing keys without these.
  const macMenus = [{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }] as const
  if (process.platform === 'darwin') Menu.setApplicationMenu(Menu.buildFromTemplate([...macMenus]))
  app.dock?.hide()
  if (app.isPackaged)
    callGuarded('writing the belfry command', installLauncher, process.env.APPIMAGE ?? process.execPath)
  try {
    await startDesktop(home)
  } catch (error) {
    if (!(error instanceof HubRunningError)) throw error
    await showRunningApp(createCliContext())
    app.exit()
  }
}

export function runTrayApp(): void {
  // A login entry or a shortcut cannot carry the environment, so it names the homes instead.
  const named = ownArguments()
  if (named.dshHome) process.env.DSH_HOME = named.dshHome
  if (named.home) process.env.BELFRY_HOME = named.home
  const home = belfryHome()

  // Electron's default is a dialog, which would stop all monitoring until someone clicked it.
  process.on('uncaughtException', (error) => console.error(error))
  // The default menu has Reload, which would sign the app's window out.
  Menu.setApplicationMenu(null)
  app.on('window-all-closed', () => {})

  start(home).catch((error: unknown) => {
    const { language, paths } = createCliContext()
    const message = explainFailure(error, paths.home, language)
    console.error(message)
    // From source, the `belfry` command is watching, and shows the message in its terminal.
    if (app.isPackaged) dialog.showErrorBox(trayMessages[language].cannotStart, message)
    app.exit(1)
  })
}
