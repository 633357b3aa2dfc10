import { mkdirSync, promises } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path'

/** Expands a leading `~`. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir())

export const dshHome = (env = process.env): string => resolve(expandHome(env.DSH_HOME || '~/.dsh'))

export const belfryHome = (env = process.env): string =>
  env.BELFRY_HOME ? resolve(expandHome(env.BELFRY_HOME)) : join(dshHome(env), 'belfry')

export function homePaths(home: string) {
  return {
    home,
    config: join(home, 'config.json'),
    checks: join(home, 'runtime-checks.json'),
    hub: join(home, 'hub.json'),
    history: join(home, 'history.db'),
    log: join(home, 'belfry.log'),
    spool: join(home, 'spool'),
    stateLog: join(home, 'state_log.ndjson'),
  }
}

export type HomePaths = ReturnType<typeof homePaths>

export function ensurePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
}

/** Not `rmSync`: on Windows before Node 24.13.1, it does nothing or crashes on a path with Chinese in it. */
export const remove = (path: string): Promise<void> =>
  promises.rm(path, { recursive: true, force: true, maxRetries: 5 })

/** The entries of `PATH`, relative ones included. */
export function pathEntries(env: NodeJS.ProcessEnv): string[] {
  // A copy of the environment loses Windows' blindness to case, and the last spelling is the one that was meant.
  const key = process.platform === 'win32' ? Object.keys(env).findLast((name) => /^path$/i.test(name)) : undefined
  return env[key ?? 'PATH']?.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1')) ?? []
}

/** Whether `path` is `folder` or lies below it, by name alone. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path)
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route)
}
