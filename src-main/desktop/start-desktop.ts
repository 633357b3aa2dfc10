import { existsSync } from 'node:fs'
import { app, nativeTheme, session, Tray } from 'electron'
import { languageOfLocale } from '#shared/messages/define'
import { homePaths } from '#shared/node/paths'
import { startCore } from '../app/start-core'
import type { Core } from '../app/start-core'
import { dropStartUpGarbage } from '../kernel/start-up-garbage'
import { sendTestToast } from '../setup'
import { sayFailure } from './api-call'
import { keepAwakeForAgents } from './keep-awake'
import { createMainWindow } from './main-window'
import { ownArguments } from './own-arguments'
import { presence } from './presence'
import { followStartAtLogin } from './start-at-login'
import { createToaster } from './toasts'
import { driveTray, trayIconPath } from './tray'

const CLOSE_DEADLINE_MS = 5000

function closeBeforeQuitting(core: Core) {
  app.once('will-quit', (event) => {
    event.preventDefault()
    setTimeout(() => app.exit(), CLOSE_DEADLINE_MS)
    void core.close().finally(() => app.exit())
  })
}

/** Starts the core, and gives it a tray icon, windows and toasts. */
export async function startDesktop(home: string): Promise<void> {
  const isFirstRun = !existsSync(homePaths(home).hub)
  const tray = new Tray(trayIconPath('unknown'))
  const showWindow = createMainWindow(() => core.signInLink('none').url)
  const toast = createToaster(tray, () => starting)
  const starting: Promise<Core> = startCore({
    home,
    systemLanguage: languageOfLocale(app.getPreferredSystemLanguages()[0] ?? app.getLocale()),
    desktop: { ...presence, toast, showWindow, resolveProxy: (url) => session.defaultSession.resolveProxy(url) },
    quit: () => app.quit(),
  })
  const core = await starting
  const { settings } = core.context
  const followTheme = () => (nativeTheme.themeSource = settings.current.theme)

  closeBeforeQuitting(core)
  followTheme()
  settings.onChange(followTheme)
  driveTray(tray, core)
  keepAwakeForAgents(core)
  followStartAtLogin(core.context, (error) => sayFailure(core, error))
  dropStartUpGarbage()
  // macOS sends this instead of starting a second copy.
  app.on('activate', () => showWindow())
  if (isFirstRun && !ownArguments().hidden) {
    showWindow('settings')
    sendTestToast(core.context).catch(console.error)
  }
}
