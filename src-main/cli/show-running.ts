import { cliMessages } from '#shared/messages/cli'
import { connectToHub } from '../hub/client'
import { CliError } from './cli-context'
import type { CliContext } from './cli-context'
import { printLines } from './terminal'

/** What a second launch does: it shows the first one's window, or fails naming it if that has none. */
export async function showRunningApp(context: CliContext): Promise<void> {
  const t = cliMessages[context.language]
  const running = await connectToHub(context)
  const { shown } = await running.call('app.showWindow', {})
  if (!shown) throw new CliError(`${t.alreadyRunning(context.paths.home, running.url)} ${t.signInHint}`)
  printLines([t.shownAgain])
}
