import { setTimeout as delay } from 'node:timers/promises'
import { cliMessages } from '#shared/messages/cli'
import { stopMessages } from '#shared/messages/stops'
import { ownerState } from '#shared/node/spool-owner'
import { connectToHub, findHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printLines } from '../terminal'

const MAX_WAIT_MS = 20_000

export async function quit(context: CliContext): Promise<void> {
  const t = cliMessages[context.language]
  const hub = await connectToHub(context)
  const devices = await hub.read('devices.list', {}).catch(() => [])
  const app = await hub.call('app.quit', {})
  // The hub falls silent before the process ends, and also when that hangs. It is all there is to see from a container.
  const isRunning = async () => (app && ownerState(app.pid, app.birth) !== 'dead') || (await findHub(context))
  for (const deadline = performance.now() + MAX_WAIT_MS; await isRunning(); await delay(50)) {
    if (performance.now() > deadline) throw new CliError(t.stillRunning(app?.pid))
  }
  const owed = devices.filter(({ state }) => state === 'stopping')
  printLines([t.quit, ...owed.map(({ id }) => stopMessages[context.language].stillOwed(id))])
}
