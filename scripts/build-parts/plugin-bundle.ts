import { createRequire, isBuiltin } from 'node:module'
import { join } from 'node:path'
import { compileFunction } from 'node:vm'
import { build, normalizePath, type InlineConfig, type Plugin, type Rolldown } from 'vite'
import { pluginDir, root } from '../support/paths'

export const PLUGIN_FILE = 'index.js'

export const bundle = (entry: string, output: Rolldown.OutputOptions): InlineConfig => ({
  root,
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  // Keeps ws from looking for its optional native add-ons.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    ssr: true,
    outDir: pluginDir,
    write: output.format === 'es',
    target: 'node20.18',
    minify: true,
    rolldownOptions: {
      input: entry,
      // Drops the halves of ws and jsonc-parser that the plugin never calls.
      treeshake: { moduleSideEffects: false },
      // V8 holds and reads a text of ASCII alone at half the size.
      output: { ...output, charset: 'ascii', entryFileNames: PLUGIN_FILE, codeSplitting: false },
    },
  },
})

const PARAMETERS = ['module', 'exports', 'require', '__filename']

/**
 * Bundles a module by itself, so that it shares no state with the rest. `loader` declares `load()`, which runs it and
 * returns its exports. Until then its code is a string, which V8 need not parse while DSH starts.
 */
async function holdAsText(entry: string, plugins: Plugin[] = []) {
  const built = await build({ ...bundle(entry, { format: 'cjs', strict: true }), plugins })
  const [{ code, exports }] = (built as Rolldown.RolldownOutput).output
  const loader = `
    import { createRequire } from 'node:module'
    import { compileFunction } from 'node:vm'
    function load() {
      const module = { exports: {} }
      const run = compileFunction(${JSON.stringify(code)}, ${JSON.stringify(PARAMETERS)})
      run(module, module.exports, createRequire(import.meta.url), import.meta.url)
      return module.exports
    }`
  return { code, exports, loader }
}

const ON_DEMAND = '\0on-demand:'

/** Holds each module that is loaded by `import()` as text. */
export const compiledOnDemand: Plugin = {
  name: 'compiled-on-demand',
  enforce: 'pre',
  async resolveId(source, importer, { kind }) {
    if (kind !== 'dynamic-import' || isBuiltin(source)) return null
    return `${ON_DEMAND}${(await this.resolve(source, importer))?.id}.js`
  },
  async load(id) {
    if (!id.startsWith(ON_DEMAND)) return null
    const { exports, loader } = await holdAsText(id.slice(ON_DEMAND.length, -3))
    const named = exports.map((name) => `export const ${name} = loaded.${name}`)
    return `${loader}\nconst loaded = load()\n${named.join('\n') || 'export default loaded'}`
  },
}

const AT_FIRST_CALL = '\0at-first-call.js'

const virtualModules = (sources: Map<string, string>): Plugin => ({
  name: 'virtual-modules',
  enforce: 'pre',
  resolveId: (id) => (id === AT_FIRST_CALL ? id : null),
  load: (id) => sources.get(id),
})

/**
 * Holds these modules of `src-shared` as one text, until one of their functions or classes is first called. Importing
 * anything else from them fails the build.
 */
export async function compiledAtFirstCall(names: string[]): Promise<Plugin> {
  const files = names.map((name) => normalizePath(join(root, 'src-shared', `${name}.ts`)))
  const entry = files.map((file, index) => `export * as part${index} from ${JSON.stringify(file)}`).join('\n')
  const { code, loader } = await holdAsText(AT_FIRST_CALL, [virtualModules(new Map([[AT_FIRST_CALL, entry]]))])
  const parts: Record<string, Record<string, unknown>> = {}
  compileFunction(code, PARAMETERS)({ exports: parts }, parts, createRequire(import.meta.url), import.meta.url)

  const sources = new Map([[AT_FIRST_CALL, `${loader}\nlet loaded\nexport const parts = () => (loaded ??= load())`]])
  files.forEach((file, index) => {
    const relays = Object.entries(parts[`part${index}`]!).flatMap(([name, value]) => {
      if (typeof value !== 'function') return []
      // Each puts the real one in its own place, so later calls pay nothing.
      const call = `${/^class\b/.test(String(value)) ? 'new ' : ''}(${name} = parts().part${index}.${name})(...args)`
      return `export let ${name} = function (...args) { return ${call} }`
    })
    sources.set(file, [`import { parts } from ${JSON.stringify(AT_FIRST_CALL)}`, ...relays].join('\n'))
  })
  return virtualModules(sources)
}
