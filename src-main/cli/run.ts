import { codeOf } from '#shared/errors'
import { NoHubError } from '../hub/client'
import { explainFailure } from '../kernel/writable-home'
import { CliError, createCliContext } from './cli-context'
import type { CliContext } from './cli-context'
import { printError } from './terminal'

const NO_HUB_EXIT_CODE = 2

async function dispatch(context: CliContext, words: string[]) {
  const line = words.join(' ')
  if (line === '') return (await import('./commands/launch')).launch(context)
  if (line === 'relay') return (await import('./commands/relay')).relay(context)
  // Scripts and prompts poll these two, and loading the argument parser would be a sixth of their time.
  if (line === 'status' || line === 'status --json') {
    return (await import('./commands/status')).status(context, { json: line !== 'status' })
  }
  await (await import('./program')).createProgram(context).parseAsync(words, { from: 'user' })
}

/** Runs `belfry` with these arguments, and sets the exit code. */
export async function runCommand(words: string[]): Promise<void> {
  // The reader of a pipe may leave early, as `head` does.
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error
  })
  const context = createCliContext()
  try {
    await dispatch(context, words)
  } catch (error) {
    printError(explainFailure(error, context.paths.home, context.language))
    process.exitCode = error instanceof CliError ? error.exitCode : error instanceof NoHubError ? NO_HUB_EXIT_CODE : 1
  }
}
