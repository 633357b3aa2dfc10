import { isBuiltin } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { isInside } from '#shared/node/paths'

/** What a script may load, by absolute path. Most of these do not exist. */
export interface Imports {
  modules: string[]
  /** Files that show a package to be installed in the workspace. */
  packages: string[]
  /** It loads something whose name it works out as it runs. */
  computed: boolean
}

/** `start` and each folder above it, as far as `top`. */
export const foldersUpTo = (top: string, start: string): string[] =>
  !isInside(top, start) ? [] : start === dirname(start) ? [start] : [start, ...foldersUpTo(top, dirname(start))]

export const stringsIn = (text: string): string[] =>
  [...text.matchAll(/(["'`])([^"'`\n]{1,256})\1/g)].map((match) => match[2] ?? '')

export function pythonModuleFiles(name: string): string[] {
  const parts = name.split('.').filter(Boolean).slice(0, 8)
  const stems = parts.map((_, index) => join(...parts.slice(0, index + 1)))
  return stems.flatMap((stem) => [`${stem}.py`, join(stem, '__init__.py')])
}

const PYTHON_IMPORT = /(?:^|[;:])[ \t]{0,80}(?:from[ \t]+([\w.\P{ASCII}]+)[ \t]+)?import[ \t]*(\([^()]*\)|[^\n;#]+)/gmu
const PYTHON_CALLED_IMPORT = /\b(?:import_module|__import__)\(\s*(?:["']([\w.]+)["']\s*[,)])?/g

/** The folders that a script adds to `sys.path`, guessed from the text on those lines. */
export function addedPythonRoots(text: string, folder: string, workspace: string): string[] {
  const lines = text.split('\n').filter((line) => line.includes('sys.path'))
  const added = lines.slice(0, 8).map((line) => join('.', ...stringsIn(line)))
  const absolute = lines.flatMap(stringsIn).map((path) => resolve(folder, path))
  const around = foldersUpTo(workspace, folder).flatMap((up) => added.flatMap((path) => [up, join(up, path)]))
  return [...around, ...absolute]
}

/** The compiled modules that Python would take in place of these `.py` files. */
export async function extensionModules(modules: string[], list: (folder: string) => Promise<string[]>) {
  const found: string[] = []
  for (const folder of new Set(modules.map((path) => dirname(path)))) {
    const compiled = (await list(folder)).filter((name) => /\.(so|pyd)$/.test(name))
    const wanted = compiled.filter((name) => modules.includes(join(folder, `${name.split('.')[0]}.py`)))
    found.push(...wanted.map((name) => join(folder, name)))
  }
  return found
}

export function pythonImports(text: string, folder: string, roots: string[]): Imports {
  const names = [...text.replace(/\\\r?\n|^\uFEFF/g, ' ').matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '']) => {
    const items = list.replace(/#.*|[()]/g, '').split(',')
    const imported = items.map((item) => item.trim().split(/\s/)[0] ?? '')
    return from === undefined ? imported : imported.map((name) => from + (from.endsWith('.') ? '' : '.') + name)
  })
  const called = [...text.matchAll(PYTHON_CALLED_IMPORT)].map((match) => match[1])
  const modules = [...new Set([...names, ...called])].flatMap((name = '') => {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0
    const bases = dots ? [resolve(folder, '../'.repeat(dots - 1))] : roots
    return bases.flatMap((base) => pythonModuleFiles(name).map((file) => join(base, file)))
  })
  return { modules, packages: [], computed: called.includes(undefined) }
}

const NODE_IMPORT = /\b(?:from|import|require(?=\s*\())\s{0,8}\(?\s{0,8}(["'`])([^"'`\n$]+)\1(?!\s*\+)/g
const NODE_BESIDE = /\brequire\((?:path\.)?(?:join|resolve)?\(?__dirname\s*[,+]\s*(["'])([^"'\n]+)\1\)/g
const NODE_COMPUTED = /\b(?:require|import)\((?!\s*(["'`])[^"'`\n$]+\1\s*[,)])/

export const nodeModuleFiles = (path: string): string[] =>
  ['', '.js', '.json', '/package.json', '/index.js'].map((ending) => resolve(path + ending))

export function nodeImports(text: string, folder: string, workspace: string): Imports {
  const names = [...text.matchAll(NODE_IMPORT)].map((match) => match[2] ?? '').filter((name) => !isBuiltin(name))
  const beside = [...text.matchAll(NODE_BESIDE)].map((match) => `./${match[2]}`)
  const isPath = (name: string) => /^[./]/.test(name)
  const packages = names.filter((name) => !isPath(name)).map((name) => /^(@[^/]*\/)?[^/]*/.exec(name)?.[0] ?? name)
  return {
    modules: [...names.filter(isPath), ...beside].flatMap((name) => nodeModuleFiles(resolve(folder, name))),
    packages: foldersUpTo(workspace, folder).flatMap((up) =>
      packages.flatMap((name) => nodeModuleFiles(join(up, 'node_modules', name))),
    ),
    computed: NODE_COMPUTED.test(text.replace(NODE_BESIDE, '')),
  }
}
