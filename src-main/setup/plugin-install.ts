import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Language } from '#shared/messages/define'
import { setupMessages } from '#shared/messages/setup'
import { ensurePrivateFolder, remove } from '#shared/node/paths'
import { findProgram, runProcess } from '#shared/node/subprocess'
import { writePrivateFile } from '#shared/node/write-file'
import { installPaths } from '../kernel/install-paths'
import { findDsh } from './find-dsh'
import { PLUGIN_PACKAGE, profilesFolder } from './profiles'

const COPY_NAME = 'belfry-plugin'
const PNPM_TIMEOUT_MS = 5 * 60_000
const SHOWN_OUTPUT_CHARS = 2000

export interface Installer {
  install(profile: string): Promise<void>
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

/** Throws, with the fix, when DSH or pnpm is missing. */
export async function createInstaller(env: NodeJS.ProcessEnv, language: Language): Promise<Installer> {
  const t = setupMessages[language]
  const dsh = await findDsh(env)
  if (!dsh) throw new Error(`${t.noDsh} ${t.noDshFix}`)
  if (!(await findProgram('pnpm', { env }))) throw new Error(`${t.noPnpm} ${t.noPnpmFix}`)

  function copyIn(profile: string): string {
    if (!/^\w[\w.-]*$/.test(profile) || profile === 'node_modules') throw new Error(t.badProfile(profile))
    return join(profilesFolder(), profile, COPY_NAME)
  }

  const dshPlugin = async (profile: string, ...args: string[]) => {
    const ran = await runProcess([...dsh, 'plugin', '--profile', profile, ...args], { env, timeoutMs: PNPM_TIMEOUT_MS })
    if (ran.exitCode === 0) return
    throw new Error(t.dshFailed(profile, (ran.stdout + ran.stderr).slice(-SHOWN_OUTPUT_CHARS).trim() || ran.end))
  }

  return {
    // DSH does not boot when a plugin's folder has gone, so each profile gets a copy that outlives Belfry.
    install: async (profile) => dshPlugin(profile, 'add', asPackageSpec(copyPlugin(copyIn(profile)))),
    async remove(profile) {
      const copy = copyIn(profile)
      await dshPlugin(profile, 'remove', PLUGIN_PACKAGE)
      await remove(copy)
    },
  }
}
