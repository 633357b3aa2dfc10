import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Profile } from '#shared/api/setup'
import { valueAt } from '#shared/input/json-path'
import { readJsonFile } from '#shared/node/json-file'
import { dshHome } from '#shared/node/paths'
import { PATCH_FILE, readRows } from './patch-rows'
import { profilesFolder } from './profiles-folder'

export const PLUGIN_PACKAGE = 'dsh-belfry-plugin'
const PLUGIN_ROW = 'belfry'
export const DESKTOP_PROFILE = 'desktop'
const STANDARD_PROFILES = ['web', 'headless']
const EARLIER_PACKAGE = /(?:runtime-env-watch|sandbox-monitor|cybernetics)$/

export const packageFolder = (profile: string, name: string): string =>
  join(profilesFolder(), profile, 'node_modules', name)

/** One field of the `package.json` in a folder. */
export function manifestField(folder: string, ...path: string[]): unknown {
  const manifest = readJsonFile(join(folder, 'package.json'), 'en')
  return manifest.kind === 'ok' ? valueAt(manifest.value, path) : undefined
}

/** The patch file that has the last word on the plugin's row, if that word is `disabled`. */
function disablingFile(profile: string): string | undefined {
  const switches = [join(profilesFolder(), profile), dshHome()]
    .map((folder) => join(folder, PATCH_FILE))
    .flatMap((file) => readRows(file).map((row) => ({ file, row })))
    .filter(({ row }) => row.id === PLUGIN_ROW && (row.name ?? PLUGIN_PACKAGE) === PLUGIN_PACKAGE && 'disabled' in row)
  const last = switches.at(-1)
  return last?.row.disabled ? last.file : undefined
}

export function readProfile(name: string): Profile {
  const folder = join(profilesFolder(), name)
  const listed = manifestField(folder, 'dsh', 'profile', 'bundles')
  const bundles = Array.isArray(listed) ? listed.filter((bundle) => typeof bundle === 'string') : []
  // DSH's plugin manager switches a package off by taking it off the list, and leaves it installed.
  const isListed = bundles.includes(PLUGIN_PACKAGE)
  const isThere = isListed || manifestField(folder, 'dependencies', PLUGIN_PACKAGE) !== undefined
  const version = isThere && manifestField(packageFolder(name, PLUGIN_PACKAGE), 'version')
  const plugin = typeof version === 'string' ? version : null
  return {
    name,
    plugin,
    switchedOffIn: (plugin && (isListed ? disablingFile(name) : join(folder, 'package.json'))) || null,
    earlier: bundles.filter((bundle) => EARLIER_PACKAGE.test(bundle)),
  }
}

/** Every profile that exists, after the two that DSH makes on first use. */
export function listProfiles(): Profile[] {
  const folder = profilesFolder()
  const made = existsSync(folder)
    ? readdirSync(folder).filter((name) => existsSync(join(folder, name, 'package.json')))
    : []
  return [...new Set([...STANDARD_PROFILES, ...made])].map(readProfile)
}
