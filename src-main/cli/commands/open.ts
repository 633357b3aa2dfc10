import { setTimeout as delay } from 'node:timers/promises'
import { cliMessages } from '#shared/messages/cli'
import { signInMessages } from '#shared/messages/sign-in'
import { MINUTE, SECOND } from '#shared/time'
import { connectToHub } from '../../hub/client'
import type { HubClient } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { hasDisplay, openInBrowser } from '../display'
import { printError, printLines } from '../terminal'

/** How long to wait for the browser to come, and for the PIN to be typed. */
const PATIENCE_MS = { new: 15 * SECOND, claimed: 2 * MINUTE, over: 0 }
const LOOK_EVERY_MS = 250

/** The console of a shortcut closes with its command, and a script may clear the screen. Either takes the PIN along. */
async function stayWhilePinIsNeeded(hub: HubClient, url: string, { language }: CliContext) {
  const code = new URLSearchParams(new URL(url).hash.slice(1)).get('code') ?? ''
  const startedAt = performance.now()
  for (;;) {
    const stage = await hub.read('app.signInStage', { code })
    if (stage === 'twice' || stage === 'tooManyPins') {
      const { title, help } = signInMessages[language].refused[stage]
      throw new CliError(`${title}\n${help}`)
    }
    if (performance.now() - startedAt >= PATIENCE_MS[stage]) return
    await delay(LOOK_EVERY_MS)
  }
}

/**
 * Nobody would see a PIN, and what is printed may go to a log that an agent reads. So no code leaves this process: the tray
 * app shows its own window, or else the browser gets a page that is signed in only if another tab is.
 */
async function openWithoutTerminal(hub: HubClient, { language }: CliContext) {
  const t = cliMessages[language]
  if ((await hub.call('app.showWindow', {})).shown) return printLines([t.shownAgain])
  const { url } = await hub.call('app.signInUrl', { guard: 'pin', ownPort: true })
  openInBrowser(new URL('/', url).href)
  throw new CliError(t.signInNeedsTerminal)
}

export async function open(context: CliContext, { print }: { print?: boolean }): Promise<void> {
  const hub = await connectToHub(context)
  // With no display, or over SSH, the browser is elsewhere, and a tunnel leads only to the usual port.
  const isBrowserHere = hasDisplay() && !process.env.SSH_CONNECTION
  const isTerminal = process.stderr.isTTY
  if (print || !(isTerminal || isBrowserHere)) return printLines([(await hub.call('app.signInUrl', {})).url])
  if (!isTerminal) return openWithoutTerminal(hub, context)

  const { url, pin = '' } = await hub.call('app.signInUrl', { guard: 'pin', ownPort: isBrowserHere })
  openInBrowser(url)
  // Whoever opens the address as well as the browser does uses it twice, which voids it.
  printError(cliMessages[context.language][hasDisplay() ? 'openingBrowser' : 'openInBrowser'])
  printLines([url])
  printError(signInMessages[context.language].pinLine(pin))
  if (isBrowserHere) await stayWhilePinIsNeeded(hub, url, context)
}
