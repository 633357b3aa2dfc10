import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { MINUTE } from '#shared/time'
import { installPaths } from '../kernel/install-paths'
import { installAdvice } from './electron-advice'
import { PATIENCE, runInstaller } from './electron-download'
import { printError } from './terminal'

/** Where the `electron` package keeps its binary. Importing the package would download it with no deadline. */
function installedBinary(packageFolder: string): string | undefined {
  const pathFile = join(packageFolder, 'path.txt')
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const binary = resolve(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(packageFolder, 'dist'), name)
  return existsSync(binary) ? binary : undefined
}

function findPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  } catch {
    return undefined
  }
}

/** Rewrites one line on a terminal. A log gets a line for every tenth MB. */
function progressPrinter(describe: (megabytes: number) => string) {
  let shown = 0
  return (bytes: number) => {
    const megabytes = Math.floor(bytes / 1e6)
    if (process.stderr.isTTY) process.stderr.write(`\r${describe(megabytes)}`)
    else if (megabytes >= shown + 10) printError(describe((shown = megabytes)))
  }
}

/** Electron's binary and the arguments that start the tray app with it, or why it cannot be had. */
export async function obtainElectron(
  language: Language,
): Promise<{ binary: string; args: string[] } | { failure: string }> {
  const t = cliMessages[language]
  if (process.versions.electron) return { binary: process.env.APPIMAGE ?? process.execPath, args: [] }
  const folder = findPackage()
  if (!folder) return { failure: t.noElectron(t.electronMissing) }
  const args = [installPaths.root]
  const present = installedBinary(folder)
  if (present) return { binary: present, args }

  printError(t.downloading)
  const { stalled, said } = await runInstaller(join(folder, 'install.js'), {
    onProgress: progressPrinter(t.downloaded),
  })
  if (process.stderr.isTTY) printError('')
  const binary = installedBinary(folder)
  if (binary) return { binary, args }
  return { failure: stalled ? t.noElectron(t.downloadStalled(PATIENCE / MINUTE)) : installAdvice(said, language) }
}
