import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { ifPossible } from './contain'
import type { HostContext } from './host'
import { nameOf } from './observe/sessions'

/** `dsh NAME` is short for `dsh --profile NAME`. */
function profileIn(argv: string[]): string | undefined {
  if (/^\w[\w.-]*$/.test(argv[2] ?? '')) return argv[2]
  const flag = argv.findIndex((argument) => /^--profile(=|$)/.test(argument))
  return flag < 0 ? undefined : (argv[flag]?.split('=')[1] ?? argv[flag + 1])
}

/** Only a newer DSH tells a plugin its profile, and none its version. The rest is read from how it was started. */
export function describeLaunch(argv: string[], host?: HostContext): { profile?: string; dshVersion?: string } {
  const profile = ifPossible(() => host?.get('profileContext')?.name) ?? profileIn(argv)
  const dshVersion = ifPossible(() => {
    const manifest = JSON.parse(readFileSync(join(realpathSync(argv[1]!), '../../package.json'), 'utf8'))
    return manifest.name === '@deepseek-ai/dsh' ? nameOf(manifest.version) : undefined
  })
  return { profile: profile && nameOf(profile), dshVersion }
}
