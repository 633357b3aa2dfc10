import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { ifPossible } from './contain'
import { nameOf } from './observe/sessions'

/** DSH tells a plugin neither its profile nor its version, so both are read from how it was started, where possible. */
export function describeLaunch(argv = process.argv): { profile?: string; dshVersion?: string } {
  const flag = argv.findIndex((argument) => /^--profile(=|$)/.test(argument))
  const profile = flag < 0 ? (argv[2] === 'web' ? 'web' : undefined) : (argv[flag]?.split('=')[1] ?? argv[flag + 1])
  const dshVersion = ifPossible(() => {
    const manifest = JSON.parse(readFileSync(join(realpathSync(argv[1]!), '../../package.json'), 'utf8'))
    return manifest.name === '@deepseek-ai/dsh' ? nameOf(manifest.version) : undefined
  })
  return { profile: profile && nameOf(profile), dshVersion }
}
