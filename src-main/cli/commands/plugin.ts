import { setupMessages } from '#shared/messages/setup'
import { configFile } from '#shared/node/config-file'
import { editJsonFile } from '#shared/node/edit-json-file'
import { ensurePrivateFolder } from '#shared/node/paths'
import { createInstaller, exportPlugin } from '../../setup/plugin-install'
import { DESKTOP_PROFILE, listProfiles } from '../../setup/profiles'
import type { CliContext } from '../cli-context'
import { printLines } from '../terminal'

interface PluginOptions {
  profile?: string
  watchOnly?: boolean
}

export async function installPlugin(
  { paths, language }: CliContext,
  { profile, watchOnly }: PluginOptions,
): Promise<void> {
  const t = setupMessages[language]
  const known = listProfiles()
  const names = profile ? [profile] : known.map(({ name }) => name)
  if (watchOnly) {
    ensurePrivateFolder(paths.home)
    configFile(paths.config).refuseIfGone(language)
    editJsonFile(paths.config, [{ path: ['plugin', 'watchOnly'], value: true }], language)
    printLines([t.watchingOnly])
  }
  if (names.includes(DESKTOP_PROFILE)) printLines(t.desktopSteps(exportPlugin(paths.home)).split('\n'))
  if (profile === DESKTOP_PROFILE) return

  const changeable = names.filter((name) => name !== DESKTOP_PROFILE)
  const installer = await createInstaller(process.env, language, changeable)
  for (const name of changeable) {
    const obstacle = await installer.install(name)
    printLines([obstacle ?? t.installed(name)])
    if (obstacle) process.exitCode = 1
  }
  const earlier = [...new Set(known.flatMap((found) => found.earlier))]
  printLines([t.restartDsh, ...(earlier.length ? [t.earlierFound(earlier.join(', '))] : [])])
}

export async function removePlugin({ language }: CliContext, { profile }: PluginOptions): Promise<void> {
  const t = setupMessages[language]
  // A named profile is tried even if its copy has gone, since that is when DSH most needs the entry removed.
  const names = profile ? [profile] : listProfiles().flatMap(({ name, plugin }) => (plugin ? name : []))
  if (names.length === 0) printLines([t.notInstalled])
  for (const name of names) {
    if (name !== DESKTOP_PROFILE) await (await createInstaller(process.env, language)).remove(name)
    printLines([name === DESKTOP_PROFILE ? t.desktopRemoval : t.removed(name)])
  }
}
