import { mkdir, mkdtemp, realpath, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import type { LiveCode } from '#shared/api/checks'
import type { Definition } from '#shared/checks/definition'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { isInside, remove } from '#shared/node/paths'
import type { ProcessResult } from '#shared/node/subprocess'
import { isWriteRefused } from '../../hub/user-proof'
import { commandOf } from './command-paths'
import { readKept, runsIn } from './kept-files'
import { encodingOf, hasCodeName } from './languages'
import { AS_DATA } from './named-files'
import type { Fingerprints } from './named-files'
import { NODE_GUARD, relocateNode } from './node-guard'
import { PYTHON_GUARD } from './python-guard'
import { COPY_VARIABLE, redirectCommand, redirectScript } from './redirect'
import type { Redirect } from './redirect'
import { relocateScript } from './relocate'
import { surround } from './surroundings'
import { survey } from './survey'
import type { Survey } from './survey'

/** With one of these, Belfry cannot tell which of the workspace's code the check needs, so it is kept from none. */
const NEEDS_WORKSPACE = new Set<LiveCode['why']>(['tool', 'computed', 'inPlace', 'tooMany'])
const FOUND_BY_NAME = new Set(['node_modules', 'package.json', '__pycache__'])

export interface TrustedCommand {
  home: string
  folder: string
  definition: Definition
  files: Fingerprints
}

type Start = (command: string[], env: NodeJS.ProcessEnv) => Promise<ProcessResult>

async function makeRunFolder(home: string): Promise<string> {
  try {
    await mkdir(runsIn(home), { recursive: true, mode: 0o700 })
    return await realpath(await mkdtemp(join(runsIn(home), `${process.pid}-`)))
  } catch (error) {
    // Only `belfry check` inside a sandbox is refused, and what it runs stays in that sandbox.
    if (!isWriteRefused(error)) throw error
    return realpath(await mkdtemp(join(tmpdir(), 'belfry-')))
  }
}

async function put(path: string, content: string | Buffer) {
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, content, { mode: 0o700 })
}

/** Folders of the workspace that the user's own set-up has Python search, as a sourced ROS overlay does. */
const installedIn = (folder: string, entries: string[]) =>
  entries.filter((entry) => isAbsolute(entry) && isInside(folder, entry))

async function guardPython(run: string, folder: string, cwd: string, env: NodeJS.ProcessEnv, isOwnPath: boolean) {
  await put(join(run, 'python', 'sitecustomize.py'), PYTHON_GUARD)
  const entries = env.PYTHONPATH ? env.PYTHONPATH.split(delimiter) : []
  return {
    // Python imports from these before it reads the guard, so the guard is what adds them.
    PYTHONPATH: [join(run, 'python'), ...entries.filter((to) => !isInside(folder, resolve(cwd, to)))].join(delimiter),
    BELFRY_PYTHONPATH: installedIn(
      folder,
      entries.map((entry) => resolve(cwd, entry)),
    ).join(delimiter),
    BELFRY_PYTHON_INSTALLED: isOwnPath ? '' : installedIn(folder, entries).join(delimiter),
  }
}

async function guardNode(run: string, { NODE_OPTIONS = '' }: NodeJS.ProcessEnv) {
  const guard = join(run, 'guard.cjs')
  await put(guard, NODE_GUARD)
  return { NODE_OPTIONS: `--require ${JSON.stringify(guard)} ${NODE_OPTIONS}`.trim() }
}

/** Writes the trusted code into `copy`, and links the workspace's data around it. */
async function layOut({ files, sought, live, redirects }: Survey, workspace: string, copy: string) {
  const isOpen = live.some(({ why }) => NEEDS_WORKSPACE.has(why))
  // What the command only names is read where it is, which is also where it must be written.
  const code = [...files].filter(([, file]) => file.isProgram || file.via !== 'command')
  const copied = code.filter(([path, file]) => file.bytes && !file.inPlace && !path.startsWith(`..${sep}`))
  const paths = copied.map(([path]) => path)
  // A script that is not there is looked for in the copy, where none can turn up.
  const applies = ({ path }: Redirect) => paths.includes(path) || (!isOpen && !files.has(path))
  const locations: Record<string, string> = {}
  for (const [index, [path, { bytes = Buffer.of(), redirects: inFile, relocates, isSourced }]] of copied.entries()) {
    const encoding = encodingOf(bytes)
    const edited = () => {
      const redirected = redirectScript(bytes.toString(encoding), inFile.filter(applies))
      if (!relocates) return Buffer.from(redirected, encoding)
      if (relocates === 'node') return Buffer.from(relocateNode(redirected), encoding)
      const original = join(workspace, path)
      const { text, env } = relocateScript(redirected, { shell: relocates, original, isSourced, index })
      Object.assign(locations, env)
      return Buffer.from(text, encoding)
    }
    await put(join(copy, path), inFile.length || relocates ? edited() : bytes)
  }
  const inPlace = [...files].filter(([, file]) => file.inPlace).map(([path]) => path + sep)
  const isData = (name: string) => !hasCodeName(name) && !FOUND_BY_NAME.has(name)
  const absent = isOpen ? [] : [...sought].filter((path) => !files.has(path))
  const carryBack = await surround({
    workspace,
    copy,
    own: [...paths, ...absent],
    mayLink: (path) => isOpen || isData(basename(path)) || inPlace.some((other) => other.startsWith(path + sep)),
  })
  return { isOpen, carryBack, locations, redirects: redirects.filter(applies) }
}

/** Runs a workspace's command in its own folder, but with its code taken from a copy of what the user trusted. */
export async function runTrusted(
  { home, folder, definition, files }: TrustedCommand,
  env: NodeJS.ProcessEnv,
  language: Language,
  start: Start,
): Promise<ProcessResult> {
  const { command = [], base = folder, variables = {} } = commandOf(definition, folder) ?? {}
  async function read(path: string) {
    const fingerprint = Object.hasOwn(files, path) ? files[path] : undefined
    if (fingerprint === undefined) return undefined
    if (fingerprint === AS_DATA) return { fingerprint }
    const content = await readKept(home, fingerprint, resolve(folder, path))
    if (!content) throw new Error(checkMessages[language].trustLapsed)
    return content
  }
  const found = await survey(definition, folder, { env: async () => env, read })
  if (!found.usesPython && found.sought.size === 0) return start(command, env)

  const run = await makeRunFolder(home)
  try {
    const copy = join(run, 'copy', basename(folder))
    // Node would otherwise take its settings from a `package.json` further up.
    await put(join(run, 'package.json'), '{}')
    const { isOpen, carryBack, locations, redirects } = await layOut(found, folder, copy)
    const guard = found.usesPython && (await guardPython(run, folder, base, env, 'PYTHONPATH' in variables))
    const usesNode = [...found.files.values()].some(({ relocates }) => relocates === 'node')
    const result = await start(redirectCommand(command, redirects, copy), {
      ...env,
      ...guard,
      ...(usesNode && (await guardNode(run, env))),
      BELFRY_WORKSPACE: folder,
      BELFRY_LOADS_ANY: isOpen ? '1' : '',
      [COPY_VARIABLE]: copy,
      ...locations,
    })
    await carryBack()
    const [stdout = '', stderr = ''] = [result.stdout, result.stderr].map((text) => text.replaceAll(copy, () => folder))
    return { ...result, stdout, stderr }
  } finally {
    // What cannot be removed now goes at a later start.
    await remove(run).catch(() => {})
  }
}
