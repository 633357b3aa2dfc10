import { existsSync } from 'node:fs'
import type { Finding } from '#shared/api/setup'
import type { Settings } from '#shared/config/settings'
import { formatProblem } from '#shared/input/problem'
import { doctorMessages } from '#shared/messages/doctor'
import { configFile } from '#shared/node/config-file'
import { ownChecksFile } from '../../checks/file/entries'
import { initialView } from '../../checks/schedule/view'
import { loadEverything, standaloneOptions } from '../../checks/standalone'
import { unstoppedIn } from '../../devices/store'
import { findHub } from '../../hub/client'
import { loadChecks } from '../../checks/file/load'
import { isInTemp } from '#shared/node/exposure'
import { whyUnwritable } from '../../kernel/writable-home'
import { loadSettings } from '../../kernel/settings-store'
import { HubRunningError, lockHome } from '../../hub/lock'
import { diagnose } from '../../setup/diagnose'
import type { Evidence } from '../../setup/diagnose'
import { inspectInstallation } from '../../setup/find-dsh'
import { nightFindings } from '../../setup/night'
import { hasNotificationService } from '../../setup/notification-service'
import { onlyShowsOthers } from '../../setup/profiles-folder'
import type { CliContext } from '../cli-context'
import { hasDisplay } from '../display'
import { alignColumns, printJson, printLines } from '../terminal'

function isLocked(home: string): boolean {
  try {
    if (existsSync(home)) lockHome(home)()
    return false
  } catch (error) {
    return error instanceof HubRunningError
  }
}

async function probeToasts(): Promise<Evidence['toasts']> {
  if (!hasDisplay()) return 'headless'
  const found = process.platform === 'linux' ? await hasNotificationService() : undefined
  return found === undefined ? 'unknown' : found ? 'available' : 'missing'
}

/** What the files alone say. No check is run, so none is ok. */
async function nightFromFiles({ paths, language }: CliContext, settings: Settings): Promise<Finding[]> {
  const { plans } = await loadEverything(paths, standaloneOptions(paths, language))
  const checks = plans.map((plan) => initialView(plan, '', Date.now()))
  return nightFindings({ settings, checks, unstopped: unstoppedIn(paths.home) }, language)
}

async function gatherEvidence(context: CliContext): Promise<Evidence> {
  const { paths, language } = context
  const [installation, hub, toasts] = await Promise.all([
    inspectInstallation(process.env),
    findHub(context),
    probeToasts(),
  ])
  const { current, problems } = loadSettings(configFile(paths.config), language)
  const options = { env: process.env, language, defaultIntervalSeconds: current.plugin.statusIntervalSeconds }
  const checks = loadChecks(ownChecksFile(paths.checks), options)
  return {
    installation,
    onlyShowsOthers: onlyShowsOthers(current),
    hub: hub && { url: hub.url, version: hub.version, summary: await hub.read('app.summary', {}) },
    // An app of another version may not know the question.
    errors: await hub?.read('app.errors', {}).catch(() => undefined),
    unreadResults: (await hub?.read('app.unreadResults', {}).catch(() => undefined))?.count,
    logFile: paths.log,
    homeIsLocked: !hub && isLocked(paths.home),
    unwritableHome: hub ? undefined : whyUnwritable(paths.home, language),
    fileProblems: [...problems, ...checks.problems].map(formatProblem),
    night: (await hub?.read('app.night', {}).catch(() => undefined)) ?? (await nightFromFiles(context, current)),
    toasts,
    channels: current.channels.filter((channel) => channel.enabled).length,
    exposedHome: isInTemp(paths.home) ? paths.home : undefined,
  }
}

export async function doctor(context: CliContext, { json }: { json?: boolean }): Promise<void> {
  const t = doctorMessages[context.language]
  const findings = diagnose(await gatherEvidence(context), context.language)
  const rows = findings.flatMap(({ level, cause, fix }) => [
    [t.levels[level], cause],
    ...(fix ? [['', t.fix(fix)]] : []),
  ])
  if (json) printJson({ findings })
  else printLines(alignColumns(rows))
  if (findings.some(({ level }) => level === 'fault')) process.exitCode = 1
}
