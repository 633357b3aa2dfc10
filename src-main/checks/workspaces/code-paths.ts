import { basename, join, relative, resolve, sep } from 'node:path'
import { isInside, pathEntries } from '#shared/node/paths'
import { realPathOf, WINDOWS_EXTENSIONS } from './command-paths'
import { foldersUpTo, nodeModuleFiles } from './imports'
import { BESIDE } from './launches'
import type { CodeWord, Shell } from './launches'

/** The path as the workspace knows it, if it leads there, perhaps through a link above the workspace. */
export async function locate(path: string, folder: string): Promise<string | undefined> {
  if (isInside(folder, path)) return relative(folder, path)
  for (const above of foldersUpTo(resolve(path, sep), path).toReversed()) {
    const real = await realPathOf(above)
    if (isInside(folder, real)) return relative(folder, join(real, relative(above, path)))
  }
  return undefined
}

/** The workspace's paths that a word may mean, the likeliest first. */
export async function pathsOf(
  { value = '', language, isProgram }: CodeWord,
  shell: Shell,
  { cwd, folder, env }: { cwd: string; folder: string; env: NodeJS.ProcessEnv },
) {
  const plain = value.replace(BESIDE, '')
  const word = shell === 'bash' && language !== 'pwsh' ? plain : plain.replaceAll('\\', '/')
  const isName = isProgram && word === basename(word)
  const bases = isName ? [...(shell === 'cmd' ? ['.'] : []), ...pathEntries(env)] : ['.']
  const places = bases.map((entry) => resolve(cwd, entry, word)).filter((path) => !isName || isInside(folder, path))
  const inFolder = language === 'python' ? ['/__main__.py'] : []
  const endings = isProgram && (shell !== 'bash' || process.platform === 'win32') ? WINDOWS_EXTENSIONS : inFolder
  const spelled = places.flatMap((path) =>
    language === 'node' ? nodeModuleFiles(path) : ['', ...endings].map((ending) => path + ending),
  )
  const paths = (await Promise.all(spelled.map((path) => locate(path, folder)))).filter((path) => path !== undefined)
  return { paths, isName, outside: paths.length ? undefined : places[0] }
}
