import { access, constants } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { reportCaught } from '#shared/signal'
import type { Plan } from '../file/plan'
import { commandOf, realPathOf } from './command-paths'
import { launchesOf } from './launches'

const MAX_COMMANDS = 500

/** Where one of the user's own checks takes code from: a program, a script, or a folder that is searched. */
export interface OwnProgram {
  id: string
  path: string
}

const isWritable = (path: string) =>
  Promise.any([path, dirname(path)].map((place) => access(place, constants.W_OK))).then(
    () => true,
    () => false,
  )

async function programsOf({ id, definition, folder }: Plan, userEnvironment: () => Promise<NodeJS.ProcessEnv>) {
  const parts = commandOf(definition, folder)
  if (!parts) return []
  const { findProgram } = await import('#shared/node/subprocess')
  const env = { ...(await userEnvironment()), ...parts.variables }
  const paths: (string | undefined)[] = []
  for (const { code, cwd = parts.base, tool, python } of launchesOf(parts.command, parts.base) ?? []) {
    for (const { value, isProgram } of code) {
      if (value) paths.push(isProgram ? await findProgram(value, { cwd, env, searchCwd: true }) : resolve(cwd, value))
    }
    if (tool || python) paths.push(cwd)
  }
  const named = paths.filter((path) => path !== undefined)
  const found: OwnProgram[] = []
  for (const path of new Set([...named, ...(await Promise.all(named.map(realPathOf)))])) {
    if (await isWritable(path)) found.push({ id, path })
  }
  return found
}

/** Follows those that the user's account can change. They need no trust, so nothing else would notice an agent doing so. */
export function followOwnPrograms(userEnvironment: () => Promise<NodeJS.ProcessEnv>, onChange: () => void) {
  let latest: Plan[] = []
  let programs: OwnProgram[] = []

  async function find(plans: Plan[]) {
    const found: OwnProgram[] = []
    for (const plan of plans.filter(({ kind, enabled }) => kind === 'command' && enabled).slice(0, MAX_COMMANDS)) {
      found.push(...(await programsOf(plan, userEnvironment)))
    }
    if (plans !== latest || found.length + programs.length === 0) return
    programs = found
    onChange()
  }

  return {
    list: () => programs,
    update: (plans: Plan[]) => void find((latest = plans)).catch((error) => reportCaught('finding programs', error)),
  }
}
