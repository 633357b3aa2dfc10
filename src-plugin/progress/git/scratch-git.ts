import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf } from '#shared/errors'
import { HOUR } from '#shared/time'
import { statOf } from '../../context/probe/files'
import { openShadowGit, outputOf } from '../../context/probe/git-shadow'
import type { Programs } from '../../context/probe/programs'
import type { Repository } from '../../context/probe/repository'

/** Git takes a larger file for binary without reading it. */
const SETTINGS = ['-c', 'core.bigFileThreshold=4m', '-c', 'core.looseCompression=1']

export interface ScratchGit {
  /** With `index`, it uses that file in place of the repository's. */
  run(args: string[], index?: string): Promise<string>
  hasFilters: boolean
}

/** The probe's Git, which runs nothing of the repository's. What it writes goes to `folder`, and never to the repository. */
export async function openScratchGit(
  programs: Programs,
  shadows: string,
  folder: string,
  repository: Repository,
): Promise<ScratchGit> {
  const program = await programs.findTrusted('git')
  if (!program) throw Object.assign(new Error('No Git'), { code: 'ENOENT' })
  const objects = join(folder, 'objects')
  await mkdir(join(objects, 'info'), { recursive: true, mode: 0o700 })
  await writeFile(join(objects, 'info', 'alternates'), `${join(repository.commonDir, 'objects')}\n`)

  let own: NodeJS.ProcessEnv = {}
  const run: Programs['run'] = (argv, env) => programs.run(argv, { ...env, ...own })
  const git = await openShadowGit(program, { ...programs, run }, shadows, repository)
  const places = { GIT_OBJECT_DIRECTORY: objects, GIT_SHALLOW_FILE: join(repository.commonDir, 'shallow') }
  return {
    run(args, index) {
      own = index ? { ...places, GIT_INDEX_FILE: index } : places
      return git.run([...SETTINGS, ...args]).then(outputOf)
    },
    hasFilters: git.filters.length > 0,
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

/** Removes the folders beside this one that a killed DSH left. Each is named after its process. */
export async function sweepBeside(folder: string): Promise<void> {
  const parent = dirname(folder)
  for (const name of await readdir(parent).catch(() => [])) {
    const path = join(parent, name)
    // The age guards a DSH in a container, whose process cannot be seen from here.
    const isOld = ((await statOf(path))?.mtimeMs ?? Infinity) < Date.now() - HOUR
    if (isOld && !isRunning(Number.parseInt(name))) await rm(path, { recursive: true, force: true })
  }
}
