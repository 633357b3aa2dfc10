import { realpath } from 'node:fs/promises'
import { basename, delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { valueAt } from '#shared/input/json-path'
import { expandHome, isInside, pathEntries } from '#shared/node/paths'
import { isRecord } from '#shared/records'
import { kindOf } from '../file/tidy'
import { pythonModuleFiles } from './imports'

const MAX_PATH_CHARS = 1024
/** Splits `sh -c "python probe.py"` and `--config=robot.yaml`. */
const WORD_BREAK = /[\s=,;|&()<>'"`]+/

export const wordsOf = (text: string): string[] => [
  ...text.split(WORD_BREAK),
  text,
  ...text.split(/['"]/),
  ...text.split(delimiter),
  text.slice(text.indexOf('=') + 1),
  text.replace(/^-\w/, ''),
]

const withoutVariable = (word: string) =>
  word.replace(/^\$\{?HOME\}?(?=\/)/, '~').replace(/^(\$\{?\w+\}?|%\w+%)(?=[\\/])/, '.')

export const pythonMainFiles = (name: string): string[] => [
  ...pythonModuleFiles(name),
  join(...name.split('.'), '__main__.py'),
]

export const WINDOWS_EXTENSIONS = ['.exe', '.com', '.bat', '.cmd', '.ps1']

/** The files from which common programs take what to run, although the command does not spell them out. */
const IMPLIED_FILES: [program: RegExp, files: (words: string[]) => string[]][] = [
  [/^(npm|pnpm|yarn|bun)$/, () => ['package.json', '.npmrc']],
  [/^npx$/, (words) => words.map((word) => join('node_modules', '.bin', word))],
  [/^node$/, (words) => words.flatMap((word) => [`${word}.js`, join(word, 'index.js')])],
  [/^py(thon[\d.]*)?$/, (words) => words.filter((_, index) => words[index - 1] === '-m').flatMap(pythonMainFiles)],
  [/^g?make$/, () => ['GNUmakefile', 'makefile', 'Makefile']],
  [/^(cmd|powershell|pwsh)$/, (words) => words.flatMap((word) => WINDOWS_EXTENSIONS.map((ending) => word + ending))],
  [/^git$/, () => [join('.git', 'config')]],
]

export function impliedFiles(command: string[]): string[] {
  const words = command.flatMap((text) => text.split(WORD_BREAK))
  const programs = words.map((word) =>
    basename(word)
      .toLowerCase()
      .replace(/\.(exe|cmd)$/, ''),
  )
  return IMPLIED_FILES.flatMap(([program, files]) => (programs.some((name) => program.test(name)) ? files(words) : []))
}

/** Windows would contact the server of a \\host path to resolve it. */
export const realPathOf = async (path: string) => (path.startsWith('\\\\') ? path : realpath(path).catch(() => path))

/** What `word` means in the folder `base`, as far as the workspace decides it. */
async function meanings(word: string, base: string, folder: string): Promise<string[]> {
  const path = resolve(base, word)
  // A path elsewhere may reach the workspace through a link.
  const inside = [isInside(folder, path) ? path : await realPathOf(path)].filter((found) => isInside(folder, found))
  const written = isAbsolute(word) ? word : base + sep + word
  if (!word.includes('..') || !written.startsWith(folder + sep)) return inside
  // After a link, the system takes `..` from where the link leads.
  const real = await realpath(written).catch(() => undefined)
  return real && real !== (await realPathOf(path)) ? [...inside, real] : inside
}

/** The parts of a check that decide what it runs. Undefined unless it is a command. */
export function commandOf(check: unknown, folder: string) {
  const [written, cwd, own] = ['command', 'cwd', 'env'].map((key) => valueAt(check, [key]))
  if (kindOf(check) !== 'command' || !Array.isArray(written)) return undefined
  return {
    command: written.map(String),
    base: resolve(folder, expandHome(String(cwd ?? '.').trim())),
    variables: Object.fromEntries(Object.entries(isRecord(own) ? own : {}).map(([name, text]) => [name, String(text)])),
  }
}

/**
 * Every path that a check's command might mean and that the agent can influence, relative to the workspace. With
 * `userEnvironment`, that includes what its words stand for on the user's `PATH`.
 */
export async function commandPaths(
  check: unknown,
  folder: string,
  userEnvironment?: () => Promise<NodeJS.ProcessEnv>,
): Promise<string[]> {
  const parts = commandOf(check, folder)
  if (!parts) return []
  const { command, base, variables } = parts
  const env = { ...(await userEnvironment?.()), ...variables }
  const words = [...command, ...Object.values(variables)].flatMap(wordsOf)

  // `timeout 5 probe` and `sh -c probe` search the PATH themselves, its relative folders included.
  const searched = pathEntries(env).filter((entry) => isInside(folder, resolve(base, entry)))
  const names = command.flatMap((text) => text.split(WORD_BREAK)).filter((word) => word === basename(word))
  const onPath = searched.slice(0, 16).flatMap((entry) => names.map((name) => join(entry, name)))
  const candidates = new Set([...words, ...words.map(withoutVariable), ...impliedFiles(command), ...onPath])
  if (userEnvironment) {
    const { findProgram } = await import('#shared/node/subprocess')
    candidates.add((await findProgram(expandHome(command[0] ?? ''), { cwd: base, env })) ?? '')
  }

  const paths: string[] = []
  for (const word of candidates) {
    if (word && word.length <= MAX_PATH_CHARS) paths.push(...(await meanings(expandHome(word), base, folder)))
  }
  return paths.map((path) => relative(folder, path))
}
