import { setTimeout as delay } from 'node:timers/promises'
import type { SignInGuard } from '#shared/api/app'
import { cliMessages } from '#shared/messages/cli'
import { signInMessages } from '#shared/messages/sign-in'
import { MINUTE, SECOND } from '#shared/time'
import { connectToHub } from '../../hub/client'
import type { HubClient } from '../../hub/client'
import type { CliContext } from '../cli-context'
import { hasDisplay, openInBrowser } from '../display'
import { printError, printLines } from '../terminal'

/** How long to wait for the browser to come, and for the PIN to be typed. */
const PATIENCE_MS = { new: 15 * SECOND, claimed: 2 * MINUTE, over: 0 }
const LOOK_EVERY_MS = 250

/** Without a terminal nobody would see a PIN. An agent that could be reading along then has to outwait the browser. */
export async function chooseGuard(hub: HubClient, isTerminal: boolean, opensBrowser: boolean): Promise<SignInGuard> {
  if (isTerminal) return 'pin'
  return opensBrowser && (await hub.read('agents.connections', {})).length > 0 ? 'longHold' : 'hold'
}

/** The console of a shortcut closes with its command, and a script may clear the screen. Either takes the PIN along. */
async function stayWhilePinIsNeeded(hub: HubClient, url: string) {
  const code = new URLSearchParams(new URL(url).hash.slice(1)).get('code') ?? ''
  const startedAt = performance.now()
  while (performance.now() - startedAt < PATIENCE_MS[await hub.read('app.signInStage', { code })])
    await delay(LOOK_EVERY_MS)
}

export async function open(context: CliContext, { print }: { print?: boolean }): Promise<void> {
  const hub = await connectToHub(context)
  if (print) return printLines([(await hub.call('app.signInUrl', {})).url])
  // With no display, or over SSH, the browser is elsewhere, and a tunnel leads only to the usual port.
  const isBrowserHere = hasDisplay() && !process.env.SSH_CONNECTION
  const guard = await chooseGuard(hub, process.stderr.isTTY, hasDisplay())
  const { url, pin } = await hub.call('app.signInUrl', { guard, ownPort: isBrowserHere })
  openInBrowser(url)
  printError(cliMessages[context.language].openInBrowser)
  printLines([url])
  if (!pin) return
  printError(signInMessages[context.language].pinLine(pin))
  if (isBrowserHere) await stayWhilePinIsNeeded(hub, url)
}
