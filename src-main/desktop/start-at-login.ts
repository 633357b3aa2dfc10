import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { app } from 'electron'
import type { CoreContext } from '../kernel/context'
import { APP_ID, relaunchArguments } from './app-identity'
import { autostartEntry, launchAgent } from './login-entries'
import { ownArguments } from './own-arguments'

function setLoginEntry(wanted: boolean, home: string) {
  const args = [...relaunchArguments(home), '--hidden', '--at-login']
  // Electron quotes each argument itself, although its documentation still says to: quotes of ours would be kept as text.
  if (process.platform === 'win32') return app.setLoginItemSettings({ openAtLogin: wanted, args })

  // An AppImage is mounted somewhere new at each start.
  const command = [process.env.APPIMAGE ?? process.execPath, ...args]
  // A macOS login item takes no arguments, which an app run from source needs.
  const [file, text] =
    process.platform === 'darwin'
      ? [join(homedir(), 'Library', 'LaunchAgents', `${APP_ID}.plist`), launchAgent(APP_ID, command)]
      : [join(app.getPath('appData'), 'autostart', 'belfry.desktop'), autostartEntry(command)]
  if (!wanted) return rmSync(file, { force: true })
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
}

/** Keeps the system's login entry in step with the setting. */
export function followStartAtLogin({ settings, paths }: CoreContext, onFailure: (error: unknown) => void): void {
  // Unless it started us, an entry may belong to another home, and is left alone while the setting is off.
  let applied = ownArguments().atLogin || settings.current.desktop.startAtLogin ? undefined : false

  function apply() {
    const wanted = settings.current.desktop.startAtLogin
    if (wanted === applied || (!wanted && settings.problems.length > 0)) return
    applied = wanted
    try {
      setLoginEntry(wanted, paths.home)
    } catch (error) {
      onFailure(error)
    }
  }

  apply()
  settings.onChange(apply)
}
