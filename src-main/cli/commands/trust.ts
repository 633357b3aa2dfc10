import type { WorkspaceCheck } from '#shared/api/checks'
import { formatProblem } from '#shared/input/problem'
import { checkCliMessages } from '#shared/messages/checks-cli'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { expandHome } from '#shared/node/paths'
import { standaloneOptions } from '../../checks/standalone'
import { approve, placeOf, reviewWorkspace } from '../../checks/workspaces/review'
import { readTrust, saveTrust } from '../../checks/workspaces/trust-file'
import { isWriteRefused } from '../../hub/user-proof'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { confirm } from '../confirm'
import { printLines } from '../terminal'

const MISTAKE_EXIT_CODE = 2

/** Whole and unmasked: anything left out would be a place to hide code. */
function describe({ id, trust, definition, trustedDefinition, files }: WorkspaceCheck, language: Language): string[] {
  const t = checkCliMessages[language]
  const details = Object.keys({ ...definition, ...trustedDefinition }).flatMap((key) => {
    const [now, before] = [definition, trustedDefinition ?? definition].map((side) => JSON.stringify(side[key]) ?? '-')
    return key === 'id' && now === before ? [] : `${key}: ${now}${now === before ? '' : `  (${t.before} ${before})`}`
  })
  const named = files.map((file) => t.file(file.path, file.changed))
  return ['', `${id} (${t.trust[trust]})`, ...[...details, ...named].map((line) => `  ${line}`)]
}

/** Writes the trust file itself, which proves that this is the user. A running app follows that file. */
export async function trust({ paths, language }: CliContext, folder = '.'): Promise<void> {
  const t = checkCliMessages[language]
  const options = standaloneOptions(paths, language)
  const named = placeOf(expandHome(folder), options.checksFile)
  if (named.folder === placeOf(paths.home, '.').folder) return printLines([t.ownFile(paths.checks)])
  const record = readTrust(paths.home, language).workspaces.find((trusted) => trusted.folder === named.folder)
  const review = await reviewWorkspace(record ?? named, record, options)
  const { file, checks } = review.view
  if (review.problems.length) throw new CliError(review.problems.map(formatProblem).join('\n'), MISTAKE_EXIT_CODE)
  if (checks.length === 0) throw new CliError(t.nothingToTrust(file), MISTAKE_EXIT_CODE)

  printLines([file, ...checks.flatMap((check) => describe(check, language)), '', ...t.warning])
  const approved = await approve(review, record, options)
  const asks = process.stdin.isTTY && checks.some((check) => check.trust !== 'trusted')
  if (asks && !(await confirm(t.confirm))) throw new CliError(t.declined)
  try {
    saveTrust(paths.home, named.folder, approved, language)
  } catch (error) {
    throw isWriteRefused(error) ? new CliError(cliMessages[language].notTheUser(paths.home)) : error
  }
  printLines([t.trusted(approved.checks.length, named.folder)])
}
