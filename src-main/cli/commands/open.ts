import { cliMessages } from '#shared/messages/cli'
import { signInMessages } from '#shared/messages/sign-in'
import { connectToHub } from '../../hub/client'
import type { HubClient } from '../../hub/client'
import type { CliContext } from '../cli-context'
import { hasDisplay, openInBrowser } from '../display'
import { printError, printLines } from '../terminal'

/** From a shortcut nobody would see a PIN, so there it is asked for only while an agent could be reading along. */
const needsPin = async (hub: HubClient) => process.stderr.isTTY || (await hub.read('agents.connections', {})).length > 0

export async function open(context: CliContext, { print }: { print?: boolean }): Promise<void> {
  const hub = await connectToHub(context)
  if (print) return printLines([(await hub.call('app.signInUrl', {})).url])
  // With no display the browser is elsewhere, and a tunnel leads only to the usual port.
  const wish = { guard: (await needsPin(hub)) ? 'pin' : 'hold', ownPort: hasDisplay() } as const
  const { url, pin } = await hub.call('app.signInUrl', wish)
  openInBrowser(url)
  printError(cliMessages[context.language].openInBrowser)
  printLines([url])
  if (pin) printError(signInMessages[context.language].pinLine(pin))
}
