import type { Summary } from '#shared/api/app'
import type { Finding, Installation, Profile } from '#shared/api/setup'
import type { Language } from '#shared/messages/define'
import { doctorMessages } from '#shared/messages/doctor'
import { setupMessages } from '#shared/messages/setup'
import { VERSION } from '#shared/version'

const TESTED_DSH = '0.1.0-rc.8'

export interface Evidence {
  installation: Installation
  onlyShowsOthers: boolean
  /** Absent when the app cannot be reached. */
  hub?: { url: string; version: string; summary: Summary }
  /** How many the running app has caught, and has been told of by plugins. */
  errors?: { app: number; plugin: number }
  /** Results since the app started whose form the plugin does not know. */
  unreadResults?: number
  logFile: string
  /** The app holds its lock, so it is running whether or not it answers. */
  homeIsLocked: boolean
  /** Why the app could not start. */
  unwritableHome?: string
  fileProblems: string[]
  /** `headless`: there is no display. `unknown`: only a test toast can tell. */
  toasts: 'available' | 'missing' | 'headless' | 'unknown'
  channels: number
  /** Whether an agent can be left alone. */
  night: Finding[]
  /** Belfry's folder is one that every sandboxed agent may write to. */
  exposedHome?: string
}

function* aboutDsh({ dshVersion, hasPnpm, desktopProfile }: Installation, language: Language): Generator<Finding> {
  const [t, setup] = [doctorMessages[language], setupMessages[language]]
  // DSH's desktop app brings its own command and package manager.
  const level = desktopProfile ? 'note' : 'fault'
  if (!dshVersion) yield { level, cause: setup.noDsh, fix: setup.noDshFix }
  else if (dshVersion === '?') yield { level, cause: t.dshFails, fix: t.dshFailsFix }
  else if (dshVersion === TESTED_DSH) yield { level: 'ok', cause: `DSH ${dshVersion}` }
  else yield { level: 'note', cause: t.untestedDsh(dshVersion, TESTED_DSH), fix: t.untestedDshFix }
  yield hasPnpm ? { level: 'ok', cause: 'pnpm' } : { level, cause: setup.noPnpm, fix: setup.noPnpmFix }
}

export function* aboutPlugin(profiles: Profile[], language: Language): Generator<Finding> {
  const t = doctorMessages[language]
  const setup = setupMessages[language]
  const level = profiles.some(({ plugin, switchedOffIn }) => plugin && !switchedOffIn) ? 'note' : 'fault'
  for (const { name, plugin, switchedOffIn, earlier } of profiles) {
    const fix = t.installFix(name)
    if (switchedOffIn) yield { level, cause: setup.switchedOff(name), fix: setup.switchOnFix(switchedOffIn) }
    else if (plugin === VERSION) yield { level: 'ok', cause: t.pluginPresent(name, plugin) }
    else if (plugin) yield { level: 'fault', cause: t.pluginDiffers(name, plugin, VERSION), fix }
    else yield { level, cause: t.pluginMissing(name), fix }
    if (earlier.length)
      yield { level: 'note', cause: t.earlierPlugins(name, earlier.join(', ')), fix: t.earlierPluginsFix }
  }
}

function aboutAgents({ installation, onlyShowsOthers }: Evidence, language: Language): Finding[] {
  const t = doctorMessages[language]
  if (onlyShowsOthers) return [{ level: 'note', cause: t.onlyOthers }]
  const { profiles, desktopProfile } = installation
  return [
    ...aboutDsh(installation, language),
    ...aboutPlugin(desktopProfile ? [...profiles, desktopProfile] : profiles, language),
  ]
}

function* aboutApp(
  { hub, homeIsLocked, unwritableHome, fileProblems, exposedHome, night }: Evidence,
  language: Language,
): Generator<Finding> {
  const t = doctorMessages[language]
  if (hub?.version === VERSION) yield { level: 'ok', cause: t.appRunning(hub.url) }
  else if (hub) yield { level: 'fault', cause: t.appDiffers(hub.version, VERSION), fix: t.restartFix }
  else if (homeIsLocked) yield { level: 'fault', cause: t.appUnreachable, fix: t.appUnreachableFix }
  else if (unwritableHome) yield { level: 'fault', cause: unwritableHome }
  else yield { level: 'fault', cause: t.appNotRunning, fix: t.startFix }

  // The app finds more in the files than this command can, such as a variable that it alone lacks.
  const appProblems = hub?.summary.problems.filter((cause) => !fileProblems.includes(cause)) ?? []
  if (fileProblems.length + appProblems.length === 0) yield { level: 'ok', cause: t.filesFine }
  for (const cause of fileProblems) yield { level: 'fault', cause, fix: t.fileFix }
  for (const cause of appProblems) yield night.find((known) => known.cause === cause) ?? { level: 'fault', cause }
  if (exposedHome) yield { level: 'note', cause: t.homeInTemp(exposedHome), fix: t.homeInTempFix }
  for (const cause of hub?.summary.cautions ?? []) yield { level: 'note', cause }
}

function* aboutErrors({ errors, unreadResults, logFile }: Evidence, language: Language): Generator<Finding> {
  const t = doctorMessages[language]
  if (errors?.app) yield { level: 'note', cause: t.appErrors(errors.app, logFile), fix: t.errorsFix }
  else yield { level: 'ok', cause: errors ? t.appErrors(0, logFile) : t.logIs(logFile) }
  if (errors?.plugin) yield { level: 'note', cause: t.pluginErrors(errors.plugin), fix: t.errorsFix }
  else if (errors) yield { level: 'ok', cause: t.pluginErrors(0) }
  if (unreadResults) yield { level: 'note', cause: t.unreadResults(unreadResults), fix: t.unreadResultsFix }
}

function aboutToasts({ toasts, channels }: Evidence, language: Language): Finding[] {
  const t = doctorMessages[language]
  if (toasts === 'available') return [{ level: 'ok', cause: t.toastsAvailable }]
  if (toasts === 'missing') return [{ level: channels ? 'note' : 'fault', cause: t.noToasts, fix: t.noToastsFix }]
  return toasts === 'unknown' ? [{ level: 'note', cause: t.toastsUnknown, fix: t.toastsUnknownFix }] : []
}

/** The app and the command see some of the same things. */
export const withoutRepeats = (findings: Finding[]): Finding[] =>
  findings.filter(({ cause }, index) => findings.findIndex((other) => other.cause === cause) === index)

export function diagnose(evidence: Evidence, language: Language): Finding[] {
  return withoutRepeats([
    ...aboutAgents(evidence, language),
    ...aboutApp(evidence, language),
    ...aboutErrors(evidence, language),
    ...aboutToasts(evidence, language),
    ...evidence.night,
  ])
}
