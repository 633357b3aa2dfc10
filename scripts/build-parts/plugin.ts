import { writeFile } from 'node:fs/promises'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import { build, type Plugin } from 'vite'
import app from '../../package.json' with { type: 'json' }
import { pluginDir } from '../support/paths'
import { bundle, compiledAtFirstCall, compiledOnDemand, PLUGIN_FILE } from './plugin-bundle'

// No DSH peers and no `engines.dsh`: newer DSH refuses a plugin whose ranges leave it out.
const manifest = {
  name: 'dsh-belfry-plugin',
  version: app.version,
  description: 'Connects DeepSeek Harness to Belfry',
  license: app.license,
  type: 'module',
  main: PLUGIN_FILE,
  files: [PLUGIN_FILE, 'cordis.patch.yml'],
  dsh: { bundle: { patch: './cordis.patch.yml' } },
}

const patch = `- insert:
    - id: belfry
      name: ${manifest.name}
      config: {}
`

/** What reads commands, masks secrets and tries rules. It is a third of the plugin, and no start needs it. */
const READERS = [
  'redact',
  'redact/call',
  'redact/known-secrets',
  'redact/names',
  'redact/whole',
  'rules/match',
  'rules/subject',
  'rules/verdict',
  'shell/invocations',
  'shell/shell-state',
]

/** An import that DSH cannot resolve stops it from booting. */
const selfContained: Plugin = {
  name: 'self-contained',
  generateBundle(_options, bundle) {
    for (const file of Object.values(bundle)) {
      const imports = file.type === 'chunk' ? [...file.imports, ...file.dynamicImports] : [file.fileName]
      const outside = imports.filter((id) => !isBuiltin(id) && id !== manifest.main)
      if (outside.length > 0) this.error(`The plugin must be one file, but it needs ${outside.join(', ')}`)
    }
  },
}

export async function buildPlugin(): Promise<void> {
  await build({
    ...bundle('src-plugin/index.ts', { format: 'es' }),
    plugins: [selfContained, compiledOnDemand, await compiledAtFirstCall(READERS)],
  })
  await writeFile(join(pluginDir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  await writeFile(join(pluginDir, 'cordis.patch.yml'), patch)
}
