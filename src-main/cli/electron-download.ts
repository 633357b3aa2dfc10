import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, statSync } from 'node:fs'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'
import { remove } from '#shared/node/paths'
import { MINUTE, SECOND } from '#shared/time'

export interface DownloadOptions {
  /** Called each time that more has arrived. */
  onProgress(bytes: number): void
  /** A download may take any time, but not this long without a byte. Unpacking gets as long. */
  patienceMs?: number
  lookEveryMs?: number
}

export const PATIENCE = 3 * MINUTE
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

function bytesIn(folder: string): number {
  try {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    return files.reduce((sum, file) => sum + (file.endsWith('.zip') ? statSync(join(folder, file)).size : 0), 0)
  } catch {
    // The installer has just moved it.
    return 0
  }
}

/**
 * Runs Electron's own installer, which knows the mirrors, proxies and checksums. It says nothing of its progress for
 * 30 s, and nothing ever into a pipe, so it is given a temp folder of its own and the growing file is measured there.
 */
export async function runInstaller(
  script: string,
  options: DownloadOptions,
): Promise<{ stalled: boolean; said: string }> {
  const { onProgress, patienceMs = PATIENCE, lookEveryMs = SECOND } = options
  const temp = mkdtempSync(join(tmpdir(), 'belfry-electron-'))
  const env = { ...process.env, TMPDIR: temp, TEMP: temp, TMP: temp, ELECTRON_GET_NO_PROGRESS: '1' }
  const installer = spawn(process.execPath, [script], { stdio: ['ignore', 'ignore', 'pipe'], env, windowsHide: true })
  const outcome = { stalled: false, said: '' }
  installer.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (outcome.said = (outcome.said + text).slice(0, 10_000)))

  let arrived = 0
  let quietMs = 0
  const looking = setInterval(() => {
    const bytes = bytesIn(temp)
    quietMs = bytes > arrived ? 0 : quietMs + lookEveryMs
    if (bytes > arrived) onProgress((arrived = bytes))
    else if (quietMs >= patienceMs) outcome.stalled = installer.kill()
  }, lookEveryMs)
  // Dying at once would leave the partial download behind, and after `kill` the installer too.
  let interruptedBy: NodeJS.Signals | undefined
  const interrupt = (signal: NodeJS.Signals) => {
    interruptedBy = signal
    installer.kill()
  }
  for (const signal of SIGNALS) process.once(signal, interrupt)
  try {
    await once(installer, 'close')
    return outcome
  } finally {
    clearInterval(looking)
    await remove(temp)
    for (const signal of SIGNALS) process.off(signal, interrupt)
    if (interruptedBy) process.exit(128 + constants.signals[interruptedBy])
  }
}
