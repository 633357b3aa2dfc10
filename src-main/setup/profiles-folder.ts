// Apart from `profiles.ts`, so that the app does not load a YAML parser just to start.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '#shared/config/settings'
import { dshHome } from '#shared/node/paths'

export const profilesFolder = (): string => join(dshHome(), 'profiles')

/** DSH has never run here, and the agents are on other computers, so nothing is missing for want of it. */
export const onlyShowsOthers = ({ computers }: Settings): boolean =>
  computers.some(({ enabled }) => enabled) && !existsSync(profilesFolder())
