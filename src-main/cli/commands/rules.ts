import { formatProblem } from '#shared/input/problem'
import { configFile } from '#shared/node/config-file'
import { readHere } from '#shared/node/scripts/readers'
import { withFiles } from '#shared/node/scripts/with-files'
import { thisMachine } from '#shared/node/this-machine'
import { isRecord } from '#shared/records'
import { tryCommand } from '#shared/rules/try-command'
import { existingFolder, OWN_SHELL } from '../../kernel/call-place'
import { loadSettings } from '../../kernel/settings-store'
import type { CliContext } from '../cli-context'
import { printError, printJson, printLines } from '../terminal'

interface Options {
  tool?: string
  cwd?: string
  json?: boolean
}

/** The user's shell has taken the quotes off a command that was not quoted whole. */
const lineOf = (words: string[]): string =>
  words.map((word) => (words.length > 1 && /\s/.test(word) ? JSON.stringify(word) : word)).join(' ')

/** The arguments of a tool that is no shell are given as JSON. */
function argsOf(command: string): unknown {
  try {
    const args: unknown = JSON.parse(command)
    return isRecord(args) ? args : { command }
  } catch {
    return { command }
  }
}

export async function testRules({ paths, language }: CliContext, words: string[], options: Options): Promise<void> {
  const { tool = OWN_SHELL, cwd = '.', json } = options
  const { current, problems } = loadSettings(configFile(paths.config), language)
  const call = { tool: tool.toLowerCase(), args: argsOf(lineOf(words)), folder: existingFolder(cwd, language) }
  const judgement = await withFiles(thisMachine(), { reader: readHere }, (machine) =>
    tryCommand(current.plugin, call, machine, language),
  )
  const mistakes = problems.map(formatProblem)
  if (json) return printJson({ ...judgement, problems: mistakes })
  for (const mistake of mistakes) printError(mistake)
  printLines([judgement.headline, ...judgement.reasons.map((reason) => `  ${reason}`)])
}
