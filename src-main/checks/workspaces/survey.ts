import { readdir } from 'node:fs/promises'
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import type { LiveCode } from '#shared/api/checks'
import { isInside } from '#shared/node/paths'
import { isInTemp } from '#shared/node/exposure'
import { locate, pathsOf } from './code-paths'
import { commandOf, commandPaths, impliedFiles, pythonMainFiles, wordsOf } from './command-paths'
import { addedPythonRoots, extensionModules, foldersUpTo, nodeImports, pythonImports, stringsIn } from './imports'
import type { Imports } from './imports'
import { encodingOf, hasCodeName, isLibrary, languageOf, languageRunBy } from './languages'
import type { ScriptLanguage } from './languages'
import { BESIDE, launchesIn, launchesOf } from './launches'
import type { Launch } from './launches'
import { readContent } from './named-files'
import type { Content } from './named-files'
import { seesCopy, skipsGuard, startsItself } from './own-place'
import { redirectCommand, redirectScript } from './redirect'
import type { Redirect } from './redirect'

const MAX_FILES = 200
const MAX_BYTES = 32 * 2 ** 20
const MAX_LOOKUPS = 20_000
/** These only look at the files that they are given, or at their names. */
const READERS =
  /^(cat|head|tail|[ef]?grep|rg|[jy]q|wc|stat|test|\[\[?|ls|du|find|cmp|diff|\w+sum|p(grep|idof|s)|echo|type|findstr|get-\w+|test-path)$/
/** What is installed there works only in its own place. */
const INSTALLED = /(^|[\\/])(node_modules|(bin|Scripts)[\\/]activate[.\w]*$|(install|devel)[\\/](local_)?setup\.\w+$)/i

export interface SurveyedFile extends Content {
  /** `command`: the check names it. `script`: a script starts it. `import`: it is loaded only if it was trusted. */
  via: 'command' | 'script' | 'import'
  /** It is code, so it cannot be marked as data. */
  isProgram: boolean
  /** It cannot be run from a copy. */
  inPlace?: boolean
  isSourced?: boolean
  /** The language of a script that is edited to find its real folder, as the helpers there still come from the copy. */
  relocates?: 'bash' | 'pwsh' | 'node'
  redirects: Redirect[]
}

/** The code that a check would run. Paths are relative to the workspace. */
export interface Survey {
  files: Map<string, SurveyedFile>
  /** Where it looks for code, whether or not any is there. */
  sought: Set<string>
  redirects: Redirect[]
  live: LiveCode[]
  usesPython: boolean
}

export interface SurveyOptions {
  /** Only a definition that the user has trusted may read the environment. */
  env?: () => Promise<NodeJS.ProcessEnv>
  read?(path: string): Promise<Content | undefined>
}

/** Follows a check's command through the workspace's scripts to the helpers that they name. */
export async function survey(check: unknown, folder: string, options: SurveyOptions = {}): Promise<Survey> {
  const { read = (path) => readContent(resolve(folder, path)) } = options
  const result: Survey = { files: new Map(), sought: new Set(), redirects: [], live: [], usesPython: false }
  const parts = commandOf(check, folder)
  if (!parts) return result
  const { command, base, variables } = parts
  const { files, sought, live } = result
  const env = { ...(await options.env?.()), ...variables }
  const pythonPath = variables.PYTHONPATH?.split(delimiter).map((entry) => resolve(base, entry)) ?? []
  const roots = new Set([...pythonPath, folder, join(folder, 'src')])
  const [missing, followed, onlyRead] = [new Set<string>(), new Set<string>(), new Set<string>()]
  let bytesLeft = MAX_BYTES
  let runsUnknownCode = false
  let isUnguarded = skipsGuard(command.join(' '))

  const listings = new Map<string, string[]>()
  async function namesIn(path: string): Promise<string[]> {
    const names = listings.get(path) ?? (isInside(folder, path) ? await readdir(path).catch(() => []) : [])
    listings.set(path, names)
    return names
  }

  function note(why: LiveCode['why'], name: string) {
    if (!live.some((other) => other.why === why && other.name === name) && live.length < 20) live.push({ why, name })
  }

  async function take(path: string, via: SurveyedFile['via']): Promise<SurveyedFile | undefined> {
    if (files.has(path) || missing.has(path)) return files.get(path)
    const isFull = files.size >= MAX_FILES || bytesLeft < 0 || missing.size > MAX_LOOKUPS
    if (isFull && via !== 'command') return void note('tooMany', '')
    const content = await read(path)
    if (!content) return void missing.add(path)
    bytesLeft -= content.bytes?.length ?? 0
    const bytes = isFull ? undefined : content.bytes
    return files.set(path, { ...content, bytes, via, isProgram: false, redirects: [] }).get(path)
  }

  function leaveInPlace(path: string, file: SurveyedFile, why: LiveCode['why']) {
    Object.assign(file, { isProgram: true, inPlace: true })
    note(why, path)
  }

  async function load(
    { modules, packages, computed }: Imports,
    language: ScriptLanguage | undefined,
    name: string,
    cwd?: string,
  ) {
    if (computed) note('computed', name)
    for (const path of modules.filter((found) => isInside(folder, found)).map((found) => relative(folder, found))) {
      if (language === 'node') sought.add(path)
      const file = await take(path, 'import')
      if (file && !path.endsWith('.json')) await follow(path, file, language, cwd)
      else if (file && basename(path) === 'package.json' && sought.has(dirname(path))) note('computed', name)
    }
    for (const path of packages.map((found) => relative(folder, found))) {
      const file = await take(path, 'import')
      if (file) leaveInPlace(path, file, 'installed')
    }
  }

  async function readPython(text: string, from: string, name: string, cwd?: string) {
    result.usesPython = true
    for (const root of addedPythonRoots(text, from, folder)) if (roots.size < 32) roots.add(root)
    const imports = pythonImports(text, from, [...roots])
    await load(imports, 'python', name, cwd)
    await load({ ...imports, modules: await extensionModules(imports.modules, namesIn) }, undefined, name)
  }

  async function follow(path: string, file: SurveyedFile, given: ScriptLanguage | undefined, cwd?: string) {
    file.isProgram = true
    if (followed.has(path) || file.inPlace) return
    followed.add(path)
    if (!file.bytes) return leaveInPlace(path, file, 'inPlace')
    const [own, language] = [dirname(join(folder, path)), given ?? languageOf(path, file.bytes)]
    const text = file.bytes.toString(encodingOf(file.bytes))
    if (language === 'other') note('computed', path)
    else if (language === 'python' || language === 'node') {
      if (language === 'python' && (file.via !== 'import' || !given)) roots.add(own)
      await (language === 'python' ? readPython(text, own, path, cwd) : readNode(text, own, path, cwd))
      if (language === 'node') file.relocates = language
      if (seesCopy(text, language, isUnguarded)) note('seesCopy', path)
      if (startsItself(text)) note('started', path)
      // What it starts as a process of its own, it starts from the workspace.
      const starts =
        /subprocess|child_process|worker_threads|_from_file_location|SourceFileLoader|os\.(system|popen)|runpy|ctypes|\b(exec|eval)\(/.test(
          text,
        )
      for (const from of starts ? [cwd, own] : []) await mayStart(stringsIn(text), from)
    } else if (language) {
      isUnguarded ||= skipsGuard(text)
      const launches = launchesIn(text, language, cwd, join(folder, path))
      const fits = (redirect: Redirect) => redirectScript(text, [redirect]) !== text
      const beside = await start(launches, path, file.redirects, fits)
      if (language === 'cmd' || !beside.every((redirect) => files.has(redirect.path) && fits(redirect))) return
      file.relocates = language
      file.redirects.push(...beside)
    } else {
      const libraries = (await namesIn(own)).filter(isLibrary).map((name) => join(dirname(path), name))
      for (const name of libraries) {
        const library = await take(name, 'import')
        if (library) await follow(name, library, undefined)
      }
    }
  }

  /** Scripts that are named where they may be run, or only looked for. The user can tell, by marking one as data. */
  async function mayStart(texts: string[], cwd = base) {
    for (const word of new Set(texts.flatMap(wordsOf).filter(hasCodeName))) {
      const path = await locate(resolve(cwd, word), folder)
      const file = path === undefined ? undefined : await take(path, 'import')
      if (!path || !file || file.isProgram) continue
      note('started', path)
      if (file.bytes) await follow(path, file, undefined, cwd)
      file.isProgram = false
    }
  }

  async function readNode(text: string, from: string, name: string, cwd?: string) {
    await load(nodeImports(text, from, folder), 'node', name, cwd)
    // The nearest `package.json` says how a `.js` file is read.
    for (const up of /\.[jt]s$/.test(name) ? foldersUpTo(folder, from) : []) {
      const path = relative(folder, join(up, 'package.json'))
      if (!/"type"\s*:\s*"module"/.test(String((await read(path))?.bytes))) continue
      Object.assign((await take(path, 'import')) ?? {}, { isProgram: true })
      break
    }
  }

  /** Resolves with the words that name code from the script's own folder. */
  async function start(all: Launch[] | undefined, name: string, into: Redirect[], fits: (one: Redirect) => boolean) {
    const beside: Redirect[] = []
    if (!all) note('computed', name)
    for (const launch of all ?? []) {
      const { cwd = base, python, nodeText, tool } = launch
      let runsCopy = false
      if (launch.movesSearch) note('computed', name)
      if (tool) note(tool === 'git' ? 'git' : 'tool', tool)
      for (const code of launch.code) {
        const isLost = !launch.cwd && !isAbsolute(code.value?.replace(BESIDE, '') ?? '') && /[./]/.test(code.word)
        if (code.value === undefined || isLost) {
          runsUnknownCode ||= !name && !code.isProgram
          // The patterns of a `case` look like programs.
          if (isLost || !code.isProgram || /[$`%]/.test(code.word)) note('computed', name)
          continue
        }
        const { paths, isName, outside } = await pathsOf(code, launch.shell, { cwd, folder, env })
        if (outside && isInTemp(outside)) note('inTemp', outside)
        let [path, file]: [string?, SurveyedFile?] = [isName ? undefined : paths[0]]
        for (const option of paths) if (!file && (file = await take(option, 'script'))) path = option
        if (!path) continue
        if (basename(path) === 'package.json' && file) {
          leaveInPlace(path, file, 'inPlace')
          continue
        }
        const redirect = { launch, code, path }
        const isInterpreter = code.isProgram && languageRunBy(launch.program)
        const isInEnvironment = await take(join(dirname(path), '..', 'pyvenv.cfg'), 'import')
        if (isInterpreter || isInEnvironment || INSTALLED.test(path)) {
          if (file) leaveInPlace(path, file, isInterpreter || path.includes('activate') ? 'installed' : 'inPlace')
          if (isInEnvironment) Object.assign(isInEnvironment, { isProgram: true, inPlace: true })
          continue
        }
        sought.add(path)
        if (code.value.startsWith(BESIDE)) beside.push(redirect)
        else if (fits(redirect)) into.push(redirect)
        else note('inPlace', path)
        if (file && code.isSourced) file.isSourced = true
        if (file) await follow(path, file, code.language, launch.cwd)
        runsCopy = true
      }
      if (python) roots.add(cwd)
      if (python) await readPython(python.text ?? '', cwd, name, cwd)
      if (python?.module) {
        const modules = [...roots].flatMap((root) => pythonMainFiles(python.module ?? '').map((to) => join(root, to)))
        await load({ modules, packages: [], computed: false }, 'python', name, cwd)
      }
      const inline = nodeText && nodeImports(nodeText, cwd, folder)
      if (inline && (inline.computed || inline.modules.length + inline.packages.length)) {
        note('tool', 'node -e')
        await load(inline, 'node', name, cwd)
      }
      if (runsCopy || launch.elsewhere || READERS.test(launch.program)) {
        for (const word of launch.words.flatMap(wordsOf)) onlyRead.add(relative(folder, resolve(cwd, word)))
      } else if (name) await mayStart([...launch.words, ...launch.beside.map((path) => relative(cwd, path))], cwd)
    }
    return beside
  }

  const named = [...new Set(await commandPaths(check, folder, options.env))].sort()
  for (const path of named) await take(path, 'command')
  const fits = (redirect: Redirect) => redirectCommand(command, [redirect], sep).some((to, at) => to !== command[at])
  await start(launchesOf(command, base), '', result.redirects, fits)
  if (variables.NODE_PATH) note('computed', '')
  const implied = impliedFiles(command).map((path) => relative(folder, resolve(base, path)))
  for (const path of named) {
    const file = files.get(path)
    if (!file || file.isProgram) continue
    const looksLikeCode = hasCodeName(path) || file.bytes?.toString('latin1', 0, 2) === '#!'
    if (implied.includes(path)) file.isProgram = true
    else if (runsUnknownCode || (looksLikeCode && !onlyRead.has(path))) leaveInPlace(path, file, 'inPlace')
  }
  return result
}
