import { cliMessages } from '#shared/messages/cli'
import { connectToHub } from '../../hub/client'
import type { CliContext } from '../cli-context'
import { openInBrowser } from '../display'
import { printError, printLines } from '../terminal'

export async function open(context: CliContext, { print }: { print?: boolean }): Promise<void> {
  const { url } = await (await connectToHub(context)).call('app.signInUrl', {})
  if (!print) {
    openInBrowser(url)
    printError(cliMessages[context.language].openInBrowser)
  }
  printLines([url])
}
