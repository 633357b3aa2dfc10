import { spawn } from 'node:child_process'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { cliMessages } from '#shared/messages/cli'
import { findHub } from '../../hub/client'
import { ensureWritableHome } from '../../kernel/writable-home'
import type { CliContext } from '../cli-context'
import { hasDisplay } from '../display'
import { sandboxAdvice } from '../electron-advice'
import { obtainElectron } from '../electron-binary'
import { leaveStartingFolder } from '../leave-folder'
import { showRunningApp } from '../show-running'
import { printError, printLines } from '../terminal'

const START_DEADLINE_MS = 60_000
const SHOWN_LOG_CHARS = 1500

/** Starts the tray app apart from this terminal. Resolves with why it could not, or with nothing once it is up. */
async function startTrayApp(context: CliContext): Promise<string | undefined> {
  const t = cliMessages[context.language]
  if (!hasDisplay()) return t.noDisplay
  const electron = await obtainElectron(context.language)
  if ('failure' in electron) return electron.failure

  leaveStartingFolder()
  const logFile = join(context.paths.home, 'desktop.log')
  const log = openSync(logFile, 'w', 0o600)
  // Editors and DSH's own app leave this set in their terminals, and it would turn Electron into Node.
  const { ELECTRON_RUN_AS_NODE: _unset, ...env } = process.env
  // Chromium refuses to run as root inside its sandbox.
  const args = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...electron.args]
  const app = spawn(electron.binary, args, { detached: true, stdio: ['ignore', log, log], env })
  closeSync(log)
  app.unref()
  let ended: string | undefined
  app
    .once('error', (error) => (ended = error.message))
    .once('exit', (code, signal) => (ended = `exit ${signal ?? code}`))

  for (const deadline = performance.now() + START_DEADLINE_MS; performance.now() < deadline; await delay(50)) {
    if (await findHub(context)) return undefined
    if (ended) break
  }
  app.kill()
  const said = readFileSync(logFile, 'utf8')
  const advice = sandboxAdvice(said, electron.binary, context.language)
  return advice ?? t.electronFailed(`${said.slice(-SHOWN_LOG_CHARS)}${ended ?? ''}`)
}

/** Plain `belfry`: the tray app where there can be one, and `serve` elsewhere. */
export async function launch(context: CliContext): Promise<void> {
  const t = cliMessages[context.language]
  if (await findHub(context)) return showRunningApp(context)

  ensureWritableHome(context.paths.home)
  const failure = await startTrayApp(context)
  if (!failure) return printLines([t.started])
  printError(`${failure}\n${t.servingInstead}`)
  const { serve } = await import('./serve')
  await serve(context, {})
}
