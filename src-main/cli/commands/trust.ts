import { relative, resolve } from 'node:path'
import type { FileLine, FilePreview, WorkspaceCheck, WorkspaceFile } from '#shared/api/checks'
import { hasUntrusted } from '#shared/checks/trust'
import { messageOf } from '#shared/errors'
import { formatProblem } from '#shared/input/problem'
import { checkCliMessages } from '#shared/messages/checks-cli'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { cautionTitle, trustMessages } from '#shared/messages/trust'
import { expandHome } from '#shared/node/paths'
import { standaloneOptions } from '../../checks/standalone'
import { approve, storeTrust } from '../../checks/workspaces/approve'
import { previewFile } from '../../checks/workspaces/preview'
import { placeOf, reviewWorkspace } from '../../checks/workspaces/review'
import { readTrust } from '../../checks/workspaces/trust-file'
import { isWriteRefused } from '../../hub/user-proof'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { confirm } from '../confirm'
import { printLines } from '../terminal'

const MISTAKE_EXIT_CODE = 2
const SIGNS = { added: '+', removed: '-' }

/** Whole and unmasked: anything left out would be a place to hide code. */
function describe(check: WorkspaceCheck, language: Language): string[] {
  const { id, trust, definition, trustedDefinition, files, live = [] } = check
  const t = checkCliMessages[language]
  const details = Object.keys({ ...definition, ...trustedDefinition }).flatMap((key) => {
    const [now, before] = [definition, trustedDefinition ?? definition].map((side) => JSON.stringify(side[key]) ?? '-')
    return key === 'id' && now === before ? [] : `${key}: ${now}${now === before ? '' : `  (${t.before} ${before})`}`
  })
  const named = files.map((file) => t.file(file.path, file.changed))
  const { [cautionTitle(live)]: title, live: reasons } = trustMessages[language]
  const cautions = live.length ? [`! ${title}`, ...live.map(({ why, name }) => `  ${reasons[why](name)}`)] : []
  return ['', `${id} (${t.trust[trust]})`, ...[...details, ...named, ...cautions].map((line) => `  ${line}`)]
}

/** The bar keeps a file's text from passing for Belfry's own. */
const numbered = ({ text, number = 0, change }: FileLine) =>
  `${String(number || '').padStart(4)} ${change ? SIGNS[change] : ' '}| ${text.replaceAll('\t', '    ')}`

function describeContent(preview: FilePreview, language: Language): string[] {
  const t = trustMessages[language]
  if (preview.kind !== 'text') return [preview.kind === 'binary' ? t.binary(preview.bytes) : t[preview.kind]]
  const { lines, omitted } = preview.changes ?? preview.whole
  return [...lines.map(numbered), ...(omitted ? [t.omitted(omitted)] : [])]
}

async function describeFile(file: WorkspaceFile, folder: string, { paths, language }: CliContext): Promise<string[]> {
  const t = trustMessages[language]
  const isUnseen = file.state === 'new' || file.state === 'changed'
  const content = isUnseen ? describeContent(await previewFile(paths.home, folder, file), language) : []
  const hint = isUnseen && !file.isProgram ? [t.dataOption(file.path)] : []
  return ['', `${file.path} (${t.states[file.state]})`, ...[...content, ...hint].map((line) => `  ${line}`)]
}

/** Writes the trust file itself, which proves that this is the user. A running app follows that file. */
export async function trust(
  context: CliContext,
  folder = '.',
  marks: { data?: string[]; notData?: string[] } = {},
): Promise<void> {
  const { paths, language } = context
  const t = checkCliMessages[language]
  const options = standaloneOptions(paths, language)
  const named = placeOf(expandHome(folder), options.checksFile)
  if (named.folder === placeOf(paths.home, '.').folder) return printLines([t.ownFile(paths.checks)])
  const record = readTrust(paths.home, language).workspaces.find((trusted) => trusted.folder === named.folder)
  const [marked = [], unmarked = []] = [marks.data, marks.notData].map((names) =>
    names?.map((name) => relative(named.folder, resolve(named.folder, expandHome(name)))),
  )
  const wanted = [...(record?.data ?? []), ...marked].filter((path) => !unmarked.includes(path))
  const withMarks = { ...named, checks: [], disabled: [], ...record, data: wanted }
  const review = await reviewWorkspace(withMarks, withMarks, options)
  const { file, checks, files } = review.view
  if (review.problems.length) throw new CliError(review.problems.map(formatProblem).join('\n'), MISTAKE_EXIT_CODE)
  if (checks.length === 0) throw new CliError(t.nothingToTrust(file), MISTAKE_EXIT_CODE)

  const data = new Set([
    ...files.filter(({ state, isProgram }) => state === 'data' && !isProgram).map(({ path }) => path),
    ...marked,
  ])
  const approved = await approve(review, record, [...data], options).catch((error: unknown) => {
    throw new CliError(messageOf(error), MISTAKE_EXIT_CODE)
  })
  printLines([file, ...checks.flatMap((check) => describe(check, language))])
  for (const one of files) printLines(await describeFile(one, named.folder, context))
  printLines(['', ...t.warning])
  const asks = process.stdin.isTTY && hasUntrusted(review.view)
  if (asks && !(await confirm(t.confirm))) throw new CliError(t.declined)
  try {
    await storeTrust(paths.home, approved, language)
  } catch (error) {
    throw isWriteRefused(error) ? new CliError(cliMessages[language].notTheUser(paths.home)) : error
  }
  printLines([t.trusted(approved.checks.length, named.folder)])
}
