import { resolve } from 'node:path'
import { settingsInForce } from '#shared/config/in-force'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { configFile } from '#shared/node/config-file'
import { readJsonFile } from '#shared/node/json-file'
import { expandHome } from '#shared/node/paths'
import type { HomePaths } from '#shared/node/paths'
import { checksFile, ownChecksFile } from './file/entries'
import { loadChecks } from './file/load'
import type { LoadedChecks } from './file/load'
import { lazyUserEnvironment } from '../kernel/user-environment'
import { adoptHelpers } from './workspaces/approve'
import type { ReviewOptions } from './workspaces/compare'
import { reviewWorkspace } from './workspaces/review'
import { readTrust } from './workspaces/trust-file'
import type { TrustedWorkspace } from './workspaces/trust-file'

/** What the command line needs to work on checks as the app would, without the app. */
export function standaloneOptions(paths: HomePaths, language: Language): ReviewOptions & { checksFile: string } {
  const { env } = process
  const settings = settingsInForce(configFile(paths.config).read(language), language, env).settings.plugin
  return {
    env,
    language,
    defaultIntervalSeconds: settings.statusIntervalSeconds,
    checksFile: settings.checksFile,
    userEnvironment: lazyUserEnvironment(),
  }
}

/** The checks of one file. The built-in one does not stand in for a file that is wrong. */
export function loadNamedFile(name: string, options: ReviewOptions): LoadedChecks {
  const file = resolve(expandHome(name))
  const document = readJsonFile(file, options.language)
  if (document.kind === 'missing') {
    return { plans: [], problems: [{ file, message: checkFileMessages[options.language].notFound }] }
  }
  const { plans, problems } = loadChecks(checksFile(file), options, document)
  return { plans: plans.filter((plan) => plan.source !== 'builtIn' || problems.length === 0), problems }
}

/** What the app would run: the user's checks and those of every trusted workspace. */
export async function loadEverything(paths: HomePaths, options: ReviewOptions): Promise<LoadedChecks> {
  const own = loadChecks(ownChecksFile(paths.checks), options)
  const { workspaces, problem } = readTrust(paths.home, options.language)
  async function review(record: TrustedWorkspace) {
    const reviewed = await reviewWorkspace(record, record, options)
    // Inside a sandbox nothing can be saved, and the checks run all the same.
    await adoptHelpers(paths.home, record, reviewed, options.language).catch(() => {})
    return reviewed
  }
  const all = [own, ...(await Promise.all(workspaces.map(review)))]
  return {
    plans: all.flatMap((loaded) => loaded.plans),
    problems: [...all.flatMap((loaded) => loaded.problems), ...(problem ? [problem] : [])],
  }
}
