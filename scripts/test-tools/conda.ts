import { join } from 'node:path'
import which from 'which'
import { run } from '../support/run'
import { cached } from './cache'

export const hasMicromamba = async (): Promise<boolean> =>
  process.platform !== 'win32' && (await which('micromamba', { nothrow: true })) !== null

export const installFromCondaForge = (prefix: string, spec: string): Promise<string> =>
  run('micromamba', ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec])

/** The path of a program that Debian does not have: the system's own, else conda-forge's. `spec` is `package=version`. */
async function provideProgram(program: string, spec: string): Promise<string> {
  const installed = await which(program, { nothrow: true })
  if (installed) return installed
  const dir = await cached(spec.replace('=', '-'), async (dir) => {
    if (await hasMicromamba()) return void (await installFromCondaForge(join(dir, 'env'), spec))
    throw new Error(
      `The tests need \`${program}\` on your PATH. Outside Windows, \`micromamba\` will do: it fetches ${spec}.`,
    )
  })
  return join(dir, 'env', 'bin', program)
}

export const provideNtfy = (): Promise<string> => provideProgram('ntfy', 'ntfy=2')
export const providePowerShell = (): Promise<string> => provideProgram('pwsh', 'powershell=7')
