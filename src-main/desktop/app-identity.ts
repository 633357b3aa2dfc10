import { join } from 'node:path'
import { app } from 'electron'
import { dshHome } from '#shared/node/paths'
import { installPaths } from '../kernel/install-paths'

/** The installer gives its shortcut the same id, which is how Windows knows whose toasts these are. */
export const APP_ID = 'dev.belfry.app'

export const iconPath = (name: string): string => join(installPaths.resources, 'icons', `${name}.png`)

/** The arguments with which `process.execPath` starts this app again, for this home. */
export const relaunchArguments = (home: string): string[] => [
  ...(app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : []),
  ...(app.isPackaged ? [] : [app.getAppPath()]),
  ...(process.env.DSH_HOME ? [`--dsh-home=${dshHome()}`] : []),
  `--home=${home}`,
]
