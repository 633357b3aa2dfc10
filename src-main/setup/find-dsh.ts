import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import type { Installation } from '#shared/api/setup'
import { expandHome } from '#shared/node/paths'
import { findProgram, runProcess } from '#shared/node/subprocess'
import { DESKTOP_PROFILE, listProfiles, manifestField } from './profiles'
import { profilesFolder } from './profiles-folder'

const VERSION_TIMEOUT_MS = 20_000
export const DSH_PACKAGE = '@deepseek-ai/dsh'

/** npm is asked, since any of its config files can move the cache. */
async function npmCache(env: NodeJS.ProcessEnv): Promise<string> {
  const named = env.npm_config_cache ?? env.NPM_CONFIG_CACHE
  if (named) return expandHome(named)
  const options = {
    env: { ...env, npm_config_update_notifier: 'false' },
    cwd: homedir(),
    timeoutMs: VERSION_TIMEOUT_MS,
  }
  const answer = (await runProcess(['npm', 'config', 'get', 'cache'], options)).stdout.trim()
  if (isAbsolute(answer)) return answer
  return process.platform === 'win32' ? join(env.LOCALAPPDATA ?? homedir(), 'npm-cache') : join(homedir(), '.npm')
}

function copyUnder(folder: string): { version: string; script: string }[] {
  const root = join(folder, 'node_modules', DSH_PACKAGE)
  const [version, bin] = [manifestField(root, 'version'), manifestField(root, 'bin', 'dsh')]
  if (typeof version !== 'string' || typeof bin !== 'string') return []
  return existsSync(join(root, bin)) ? [{ version, script: join(root, bin) }] : []
}

/** A release sorts after its own prereleases. */
const sortKey = (version: string) => (version.includes('-') ? version : `${version}-z`)
const byVersion = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true })

/**
 * The command that runs DSH. People who start it with npx have none on the PATH, but a copy in npm's cache. An older DSH
 * also leaves a link to itself, which stays behind after an update, so the newest of them is taken.
 */
export async function findDsh(env: NodeJS.ProcessEnv): Promise<string[] | undefined> {
  const onPath = await findProgram('dsh', { env })
  if (onPath) return [onPath]
  const npx = join(await npmCache(env), '_npx')
  const cached = (await readdir(npx).catch(() => [])).map((entry) => join(npx, entry))
  const [newest] = [...cached, profilesFolder()]
    .flatMap(copyUnder)
    .sort((a, b) => byVersion(sortKey(b.version), sortKey(a.version)))
  return newest && ['node', newest.script]
}

async function dshVersion(env: NodeJS.ProcessEnv): Promise<string | null> {
  const dsh = await findDsh(env)
  if (!dsh) return null
  const { stdout } = await runProcess([...dsh, '--version'], { env, timeoutMs: VERSION_TIMEOUT_MS })
  return /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0] ?? '?'
}

export async function inspectInstallation(env: NodeJS.ProcessEnv): Promise<Installation> {
  const profiles = listProfiles()
  return {
    dshVersion: await dshVersion(env),
    hasPnpm: (await findProgram('pnpm', { env })) !== undefined,
    profiles: profiles.filter(({ name }) => name !== DESKTOP_PROFILE),
    desktopProfile: profiles.find(({ name }) => name === DESKTOP_PROFILE) ?? null,
  }
}
