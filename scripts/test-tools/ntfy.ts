import { join } from 'node:path'
import which from 'which'
import { run } from '../support/run'
import { cached } from './cache'

/** The path of ntfy's server: the system's own, else conda-forge's. Debian 12 has none. */
export async function provideNtfy(): Promise<string> {
  const installed = await which('ntfy', { nothrow: true })
  if (installed) return installed
  const dir = await cached('ntfy-2', async (dir) => {
    if (!(await which('micromamba', { nothrow: true }))) {
      throw new Error('The tests need ntfy. Put `ntfy` on your PATH, or `micromamba`, which then fetches it.')
    }
    await run('micromamba', [
      'create',
      '-y',
      '-p',
      join(dir, 'env'),
      '--override-channels',
      '-c',
      'conda-forge',
      'ntfy=2',
    ])
  })
  return join(dir, 'env', 'bin', 'ntfy')
}
