import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app, Notification, shell } from 'electron'
import type { ShortcutDetails } from 'electron'
import { MINUTE } from '#shared/time'
import { APP_ID, relaunchArguments } from './app-identity'
import { windowsCommandLine } from './login-entries'

/** Windows reports a click on a toast to the activator's class. Left to Electron, that is a new one at every start. */
const INSTALLED = { appUserModelId: APP_ID, toastActivatorClsid: '{19C91376-A0C5-4DF2-B3EC-4309940F1558}' }
const FROM_SOURCE = {
  appUserModelId: `${APP_ID}.source`,
  toastActivatorClsid: '{E147B443-05AA-4E97-B16B-D246A165F69C}',
}

/** It looks in the background, at the lowest priority. */
const ELECTRON_LOOKS_WITHIN = 5 * MINUTE

/** Windows shows toasts only for an app whose id is on a Start menu shortcut. From source, no installer made one. */
export function registerWithWindows(home: string): void {
  const identity = app.isPackaged ? INSTALLED : FROM_SOURCE
  // Electron 33 has no activator.
  app.setToastActivatorCLSID?.(identity.toastActivatorClsid)
  app.setAppUserModelId(identity.appUserModelId)
  if (app.isPackaged) return
  const programs = join(app.getPath('appData'), 'Microsoft', 'Windows', 'Start Menu', 'Programs')
  const args = windowsCommandLine(relaunchArguments(home)).join(' ')
  const link = { target: process.execPath, cwd: dirname(process.execPath), args, ...identity }
  shell.writeShortcutLink(join(programs, 'Belfry (npm).lnk'), 'create', link)
  forestallElectronShortcut(join(programs, 'Electron.lnk'), link)
}

/**
 * When toasts are first used, Electron writes a shortcut of its own with this app's id and no arguments, which starts
 * its demo page. It leaves one alone that has the id already, so it is shown one that works, which then goes.
 */
function forestallElectronShortcut(path: string, link: ShortcutDetails): void {
  const remove = () => rmSync(path, { force: true })
  shell.writeShortcutLink(path, 'create', link)
  Notification.isSupported()
  setTimeout(remove, ELECTRON_LOOKS_WITHIN)
  app.once('will-quit', remove)
}
