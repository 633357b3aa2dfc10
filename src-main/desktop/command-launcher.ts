import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { codeOf } from '#shared/errors'
import { shellWord } from '#shared/shell-word'

const FLAG = '--belfry-command'
const MARK = 'Written by Belfry, which writes it again at each start.'

/** The arguments of `belfry`, when the app was started as that. Chromium reads nothing after `--`. */
export function commandWords(argv = process.argv): string[] | undefined {
  const end = argv.indexOf('--')
  return end > 0 && argv.slice(0, end).includes(FLAG) ? argv.slice(end + 1) : undefined
}

/** A command shows no page, so on Linux it needs neither a display nor the sandbox, which some systems refuse it. */
export const LINUX_COMMAND_SWITCHES = [
  '--no-sandbox',
  '--no-zygote',
  '--ozone-platform=headless',
  '--log-level=3',
  FLAG,
  '--',
]

export function launcherOf(program: string, platform: NodeJS.Platform): string {
  if (platform === 'win32') {
    // cmd reads a batch file in the console's code page, so a folder with a user's name in it is named by its variable.
    const { LOCALAPPDATA: local } = process.env
    const escaped = (text: string) => text.replaceAll('%', '%%')
    const path =
      local && program.startsWith(`${local}\\`)
        ? `%LOCALAPPDATA%${escaped(program.slice(local.length))}`
        : escaped(program)
    return ['@echo off', `rem ${MARK}`, 'setlocal', 'set ELECTRON_RUN_AS_NODE=', `"${path}" ${FLAG} -- %*`, ''].join(
      '\r\n',
    )
  }
  const switches = platform === 'linux' ? LINUX_COMMAND_SWITCHES : [FLAG, '--']
  return `#!/bin/sh\n# ${MARK}\nexec ${shellWord(program)} ${switches.join(' ')} "$@"\n`
}

/** Windows has this folder on every user's PATH, and most Linux systems the other. */
const launcherPath = () =>
  process.platform === 'win32'
    ? join(process.env.LOCALAPPDATA ?? homedir(), 'Microsoft', 'WindowsApps', 'belfry.cmd')
    : join(homedir(), '.local', 'bin', 'belfry')

/** Gives a packaged app its `belfry` command. A file of that name that Belfry did not write is left alone. */
export function installLauncher(program: string, path = launcherPath()): void {
  const text = launcherOf(program, process.platform)
  try {
    const present = readFileSync(path, 'utf8')
    if (present !== text && present.includes(MARK)) writeFileSync(path, text)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text, { mode: 0o755, flag: 'wx' })
  }
}
