import { codeOf, messageOf } from '#shared/errors'
import { NoHubError } from '../hub/client'
import { CliError, createCliContext } from './cli-context'
import { printError } from './terminal'

const NO_HUB_EXIT_CODE = 2

// The reader of a pipe may leave early, as `head` does.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error
})

async function main() {
  const context = createCliContext()
  const line = process.argv.slice(2).join(' ')
  if (line === '') return (await import('./commands/launch')).launch(context)
  // Scripts and prompts poll these two, and loading the argument parser would be a sixth of their time.
  if (line === 'status' || line === 'status --json') {
    return (await import('./commands/status')).status(context, { json: line !== 'status' })
  }
  await (await import('./program')).createProgram(context).parseAsync()
}

main().catch((error: unknown) => {
  printError(messageOf(error))
  process.exitCode = error instanceof CliError ? error.exitCode : error instanceof NoHubError ? NO_HUB_EXIT_CODE : 1
})
