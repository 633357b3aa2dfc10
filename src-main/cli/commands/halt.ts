import { setTimeout as delay } from 'node:timers/promises'
import type { HaltResult } from '#shared/api/devices'
import { stopMessages } from '#shared/messages/stops'
import { connectToHub, findHub, NoHubError } from '../../hub/client'
import type { HubClient } from '../../hub/client'
import { Refusal } from '../../hub/refusal'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { rowNamed } from '../computer-lines'
import { printHaltResults } from '../halt-results'
import { printError, printLines } from '../terminal'

/** A frozen app is not waited for while a device moves. */
const HUB_PATIENCE_MS = 1500

/** One that no computer lists is left for this one's hub to refuse. */
async function deviceNamed(hub: HubClient, typed: string, { language }: CliContext) {
  return rowNamed(await hub.read('devices.list', { all: true }), typed, language) ?? { id: typed, computer: null }
}

async function haltWith(hub: HubClient, typed: string | undefined, context: CliContext): Promise<HaltResult[]> {
  if (typed === undefined) return hub.call('devices.halt', { all: true })
  const { id, computer } = await deviceNamed(hub, typed, context)
  return hub.call('devices.halt', { id }, computer)
}

/** Undefined when the app is closed, frozen, or too old to know how. */
async function haltThroughApp(context: CliContext, id: string | undefined): Promise<HaltResult[] | undefined> {
  const hub = await Promise.race([findHub(context), delay(HUB_PATIENCE_MS, undefined, { ref: false })])
  if (!hub) return undefined
  return haltWith(hub, id, context).catch((error: unknown) => {
    if (error instanceof NoHubError || (error instanceof Refusal && error.status === 404)) return undefined
    throw error
  })
}

/** The action runs with the caller's own rights, so this gives an agent nothing that it did not have. */
async function haltFromHere({ paths, language }: CliContext, id: string | undefined): Promise<HaltResult[]> {
  const t = stopMessages[language]
  const { haltWithoutApp } = await import('../../devices/alone')
  printError(t.withoutApp)
  return haltWithoutApp(paths, language, id)
}

export async function halt(context: CliContext, id: string | undefined, { byHand }: { byHand?: boolean }) {
  const t = stopMessages[context.language]
  if (byHand) {
    if (id === undefined) throw new CliError(t.nameTheDevice)
    const hub = await connectToHub(context)
    const device = await deviceNamed(hub, id, context)
    await hub.call('devices.markStopped', { id: device.id }, device.computer)
    return printLines([t.marked(id)])
  }
  const results = (await haltThroughApp(context, id)) ?? (await haltFromHere(context, id))
  if (results.length === 0) throw new CliError(t.nothingToHalt)
  printHaltResults(results)
}
