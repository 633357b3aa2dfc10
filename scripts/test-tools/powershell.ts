import { join } from 'node:path'
import which from 'which'
import { run } from '../support/run'
import { cached } from './cache'

const find = (name: string) => which(name, { nothrow: true })

/** The path of a PowerShell: the system's own, else conda-forge's. */
export async function providePowerShell(): Promise<string> {
  const installed = await find('pwsh')
  if (installed) return installed
  const dir = await cached('powershell-7', async (dir) => {
    if (process.platform === 'win32' || !(await find('micromamba'))) {
      throw new Error('The tests need PowerShell 7 as `pwsh` on your PATH. Outside Windows, `micromamba` will do.')
    }
    const source = ['--override-channels', '-c', 'conda-forge', 'powershell=7']
    await run('micromamba', ['create', '-y', '-p', join(dir, 'env'), ...source])
  })
  return join(dir, 'env', 'bin', 'pwsh')
}
