import { setTimeout as delay } from 'node:timers/promises'
import { cliMessages } from '#shared/messages/cli'
import { connectToHub, findHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printLines } from '../terminal'

const MAX_WAIT_MS = 20_000

export async function quit(context: CliContext): Promise<void> {
  const t = cliMessages[context.language]
  const hub = await connectToHub(context)
  await hub.call('app.quit', {})
  for (const deadline = performance.now() + MAX_WAIT_MS; await findHub(context); await delay(50)) {
    if (performance.now() > deadline) throw new CliError(t.notAnswering(hub.url))
  }
  printLines([t.quit])
}
