import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Language } from '#shared/messages/define'
import { setupMessages } from '#shared/messages/setup'
import { ensurePrivateFolder, remove } from '#shared/node/paths'
import { findProgram, runProcess } from '#shared/node/subprocess'
import { writePrivateFile } from '#shared/node/write-file'
import { installPaths } from '../kernel/install-paths'
import { DSH_PACKAGE, findDsh } from './find-dsh'
import { PLUGIN_PACKAGE, readProfile } from './profiles'
import { profilesFolder } from './profiles-folder'

const COPY_NAME = 'belfry-plugin'
const PNPM_TIMEOUT_MS = 5 * 60_000
const SHOWN_OUTPUT_CHARS = 2000

export interface Installer {
  /** If DSH still will not load the plugin, because the person has switched it off there, this says so. */
  install(profile: string): Promise<string | undefined>
  remove(profile: string): Promise<void>
}

/** File by file, which also works out of a packaged app's archive. */
function copyPlugin(folder: string): string {
  mkdirSync(folder, { recursive: true })
  for (const name of readdirSync(installPaths.plugin)) {
    writePrivateFile(join(folder, name), readFileSync(join(installPaths.plugin, name), 'utf8'))
  }
  return folder
}

export function exportPlugin(home: string): string {
  ensurePrivateFolder(home)
  return copyPlugin(join(home, 'plugin'))
}

/** On Windows DSH passes the path through a shell, unquoted. pnpm runs in the profile, so a relative one will do. */
const asPackageSpec = (folder: string) =>
  process.platform === 'win32' && /[^\w\\:.-]/.test(folder) ? `link:${COPY_NAME}` : folder

/** Throws, with the fix, when DSH or pnpm is missing. `profiles` are those that the fix is to name. */
export async function createInstaller(
  env: NodeJS.ProcessEnv,
  language: Language,
  profiles: string[] = [],
): Promise<Installer> {
  const t = setupMessages[language]
  function copyIn(profile: string): string {
    if (!/^\w[\w.-]*$/.test(profile) || profile === 'node_modules') throw new Error(t.badProfile(profile))
    return join(profilesFolder(), profile, COPY_NAME)
  }
  // DSH does not boot when a plugin's folder has gone, so each profile gets a copy that outlives Belfry.
  const placeCopy = (profile: string) => asPackageSpec(copyPlugin(copyIn(profile)))

  const dsh = await findDsh(env)
  const noPnpm = (await findProgram('pnpm', { env })) ? [] : [`${t.noPnpm} ${t.noPnpmFix}`]
  if (!dsh) {
    const byHand = profiles.map((name) => `  npx ${DSH_PACKAGE} plugin --profile ${name} add "${placeCopy(name)}"`)
    throw new Error([`${t.noDsh} ${t.noDshFix}`, ...noPnpm, ...(byHand.length ? [t.byHand, ...byHand] : [])].join('\n'))
  }
  if (noPnpm[0]) throw new Error(noPnpm[0])

  const dshPlugin = async (profile: string, ...args: string[]) => {
    const ran = await runProcess([...dsh, 'plugin', '--profile', profile, ...args], { env, timeoutMs: PNPM_TIMEOUT_MS })
    if (ran.exitCode === 0) return
    throw new Error(t.dshFailed(profile, (ran.stdout + ran.stderr).slice(-SHOWN_OUTPUT_CHARS).trim() || ran.end))
  }

  return {
    async install(profile) {
      await dshPlugin(profile, 'add', placeCopy(profile))
      const { plugin, switchedOffIn } = readProfile(profile)
      if (!plugin) throw new Error(t.notAdded(profile))
      return switchedOffIn ? `${t.switchedOff(profile)} ${t.switchOnFix(switchedOffIn)}` : undefined
    },
    async remove(profile) {
      const copy = copyIn(profile)
      await dshPlugin(profile, 'remove', PLUGIN_PACKAGE)
      await remove(copy)
    },
  }
}
