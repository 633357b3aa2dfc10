import { existsSync, mkdirSync, readFileSync, unlinkSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { serviceMessages } from '#shared/messages/service'
import { dshHome } from '#shared/node/paths'
import { runProcess } from '#shared/node/subprocess'
import { writePrivateFile } from '#shared/node/write-file'
import { LINUX_COMMAND_SWITCHES } from '../../desktop/command-launcher'
import { findHub } from '../../hub/client'
import { installPaths } from '../../kernel/install-paths'
import { serviceUnit, UNIT_MARK } from '../../setup/service-unit'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printError, printLines } from '../terminal'

const UNIT = 'belfry.service'
/** Longer than systemd waits for a service to stop. */
const COMMAND_WITHIN_MS = 100_000
const ANSWER_WITHIN_MS = 10_000
const ASK_EVERY_MS = 100

const unitFile = () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', UNIT)

async function run(...words: string[]) {
  const { end, exitCode, stdout, stderr } = await runProcess(words, { timeoutMs: COMMAND_WITHIN_MS })
  return { isThere: end !== 'notStarted', ok: exitCode === 0, said: (stderr || stdout).trim() }
}

const systemctl = (...words: string[]) => run('systemctl', '--user', ...words)

async function must({ language }: CliContext, ...words: string[]) {
  const { ok, said } = await systemctl(...words)
  if (!ok) throw new CliError(serviceMessages[language].failed(`systemctl --user ${words.join(' ')}`, said))
}

/** Throws unless there is a systemd to ask, and the unit's file is absent or Belfry's own. */
async function ownUnitFile({ language }: CliContext): Promise<string> {
  const t = serviceMessages[language]
  const manager = process.platform === 'linux' ? await systemctl('daemon-reload') : undefined
  if (!manager?.isThere) throw new CliError(t.noSystemd)
  if (!manager.ok) throw new CliError(t.noManager(manager.said))
  const file = unitFile()
  if (existsSync(file) && !readFileSync(file, 'utf8').startsWith(UNIT_MARK)) throw new CliError(t.notOurs(file))
  return file
}

/** By absolute paths, as a service has none of the shell's PATH. */
const serveCommand = (): string[] =>
  process.versions.electron
    ? [process.env.APPIMAGE ?? process.execPath, ...LINUX_COMMAND_SWITCHES, 'serve']
    : [process.execPath, join(installPaths.root, 'out', 'main', 'cli.js'), 'serve']

async function answersSoon(context: CliContext): Promise<boolean> {
  for (const until = performance.now() + ANSWER_WITHIN_MS; performance.now() < until; await delay(ASK_EVERY_MS)) {
    if (await findHub(context)) return true
  }
  return false
}

/** Without it, systemd ends a user's services with their last login. */
async function linger({ language }: CliContext) {
  const t = serviceMessages[language]
  const { username } = userInfo()
  const isOn = async () => (await run('loginctl', 'show-user', username, '--property=Linger')).said === 'Linger=yes'
  if ((await isOn()) || (await run('loginctl', '--no-ask-password', 'enable-linger')).ok) printLines([t.lingers])
  else printError(t.noLinger(username))
}

export async function installService(context: CliContext): Promise<void> {
  const t = serviceMessages[context.language]
  const { home } = context.paths
  const [command, env] = [serveCommand(), { BELFRY_HOME: home, DSH_HOME: dshHome() }]
  const unusable = [...command, ...Object.values(env)].find((path) => /\p{Cc}/u.test(path))
  if (unusable) throw new CliError(t.badPath(JSON.stringify(unusable)))
  const file = await ownUnitFile(context)
  const isApart = (await findHub(context)) && !(await systemctl('is-active', UNIT)).ok

  mkdirSync(dirname(file), { recursive: true })
  writePrivateFile(file, serviceUnit(command, env))
  printLines([t.written(file)])
  await must(context, 'daemon-reload')
  await must(context, 'enable', UNIT)
  await linger(context)
  if (isApart) return printLines([t.runningApart])
  await must(context, 'restart', UNIT)
  if (await answersSoon(context)) return printLines([t.running(home)])
  printError(t.silent)
  if (!(await systemctl('is-active', UNIT)).ok) process.exitCode = 1
}

/** Lingering stays, as other services may need it. */
export async function removeService(context: CliContext): Promise<void> {
  const t = serviceMessages[context.language]
  if (!existsSync(unitFile())) return printLines([t.none])
  const file = await ownUnitFile(context)
  await must(context, 'disable', '--now', UNIT)
  unlinkSync(file)
  await must(context, 'daemon-reload')
  printLines([t.removed])
}
