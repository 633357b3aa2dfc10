/**
 * Node loads this first. It tells a script of the private copy where it was trusted, and takes from the copy whatever the
 * script then requires by that path.
 */
export const NODE_GUARD = `
const Module = require('module')
const { dirname, isAbsolute, sep } = require('path')
const { fileURLToPath, pathToFileURL } = require('url')
const { BELFRY_WORKSPACE: workspace, BELFRY_COPY: copy, BELFRY_LOADS_ANY: loadsAny } = process.env

const moved = (path, from, to) => ((path + sep).startsWith(from + sep) ? to + path.slice(from.length) : path)
const original = (path) => moved(path, copy, workspace)
const kept = (path) => (original(path) !== path || path.includes(sep + 'node_modules') ? path : moved(path, workspace, copy))

globalThis.belfryFile = (file) => [original(file), dirname(original(file))]
globalThis.belfryMeta = (meta) => {
  const filename = original(fileURLToPath(meta.url))
  const paths = meta.filename ? { filename, dirname: dirname(filename) } : {}
  return Object.assign(meta, paths, { url: pathToFileURL(filename).href })
}

// Not before Node has read from it what to run. Scripts compare it with their own path.
const relocateArgument = () => process.argv[1] && (process.argv[1] = original(process.argv[1]))
process.nextTick(relocateArgument)

const resolve = Module._resolveFilename
Module._resolveFilename = function (request, parent, isMain, options) {
  const from = (parent && parent.filename) || ''
  const asWritten = () => resolve.call(this, request, parent, isMain, options)
  if (isMain) relocateArgument()
  const isOutsideCopy = kept(from) !== from
  if (isOutsideCopy && Module._cache[from]) return asWritten()
  // A parent that was never loaded is one that createRequire made.
  const inCopy = isOutsideCopy
    ? Object.assign(new Module(kept(from)), { filename: kept(from), paths: Module._nodeModulePaths(dirname(kept(from))) })
    : parent
  try {
    return resolve.call(this, isAbsolute(request) ? kept(request) : request, inCopy, isMain, options)
  } catch (error) {
    if (loadsAny || isMain) return asWritten()
    throw error
  }
}
`

/** What must stay first: the interpreter line, and `use strict` with the comments before it. */
const HEAD = /^\uFEFF?(?:#!.*\r?\n)?(?:(?:\s|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(['"])use strict\1)?/

/** A script that asks the guard where it is. Its lines keep their numbers, and without the guard it finds the copy. */
export function relocateNode(text: string): string {
  const withMeta = text.replace(/\bimport\.meta\b/g, 'Object(globalThis.belfryMeta?.($&) ?? $&)')
  if (!/\b__(?:dir|file)name\b/.test(text)) return withMeta
  return withMeta.replace(HEAD, '$&;try{[__filename,__dirname]=belfryFile(__filename)}catch(_){};')
}
