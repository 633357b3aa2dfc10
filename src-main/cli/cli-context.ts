import type { Language } from '#shared/messages/define'
import { configFile, languageIn } from '#shared/node/config-file'
import { belfryHome, homePaths } from '#shared/node/paths'
import type { HomePaths } from '#shared/node/paths'
import { systemLanguage } from '#shared/node/system-language'

/** What every command is given. */
export interface CliContext {
  paths: HomePaths
  language: Language
}

export function createCliContext(): CliContext {
  const paths = homePaths(belfryHome())
  return { paths, language: languageIn(configFile(paths.config).read('en')) ?? systemLanguage() }
}

/** Ends a command with this message on standard error, and this exit code. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message)
  }
}
