import { rename } from 'node:fs/promises'
import { join } from 'node:path'
import { cached } from './cache'
import { hasMicromamba, installFromCondaForge } from './conda'
import { installPackage } from './npm-package'

const onWindows = process.platform === 'win32'

function runsDsh(version: string): boolean {
  const [major = 0, minor = 0] = version.split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

/** The path of a Node that DSH starts on: this one, else conda-forge's, else the build that npm's `node` package uses. */
export async function provideNode(): Promise<string> {
  if (runsDsh(process.versions.node)) return process.execPath
  const dir = await cached('node-24', async (dir) => {
    const prefix = join(dir, 'node')
    if (await hasMicromamba()) return installFromCondaForge(prefix, 'nodejs=24')
    const build = `${onWindows ? 'win' : process.platform}-${process.arch}`
    const name = build === 'darwin-arm64' ? `node-bin-${build}` : `node-${build}`
    await rename(await installPackage(dir, name, '24'), prefix)
  })
  return join(dir, 'node', 'bin', onWindows ? 'node.exe' : 'node')
}
