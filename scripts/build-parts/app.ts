import { chmod, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { resolveConfig } from 'electron-vite'
import { build, mergeConfig, type Rolldown } from 'vite'
import { cliPath } from '../support/paths'

/** Electron imports its entry. To import CommonJS, Node would load a lexer in WebAssembly, which keeps 2 MB. */
const ELECTRON_ENTRY = `import { createRequire } from 'node:module'
createRequire(import.meta.url)('./desktop.js')
`

async function configOf(part: 'main' | 'renderer') {
  const { config } = await resolveConfig({ logLevel: 'warn', ignoreConfigWarning: true }, 'build', 'production')
  return config![part]!
}

const shebang = ({ fileName }: Rolldown.RenderedChunk) => (fileName === 'cli.js' ? '#!/usr/bin/env node' : '')

export async function buildMain(): Promise<void> {
  await build(mergeConfig(await configOf('main'), { build: { rolldownOptions: { output: { postBanner: shebang } } } }))
  await chmod(cliPath, 0o755)
  await writeFile(join(dirname(cliPath), 'package.json'), '{ "type": "commonjs" }\n')
  await writeFile(join(dirname(cliPath), 'electron-entry.mjs'), ELECTRON_ENTRY)
}

export async function buildRenderer(): Promise<void> {
  // The size warning is about downloads, and the dashboard loads from this computer.
  await build(mergeConfig(await configOf('renderer'), { build: { chunkSizeWarningLimit: 2000 } }))
}
