import { alertMessages } from '#shared/messages/alerts'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { alignColumns, printLines } from '../terminal'

/** The app sends the message, since its environment and proxy are the ones that real alerts will meet. */
export async function testChannels(context: CliContext, id: string | undefined): Promise<void> {
  const t = alertMessages[context.language]
  const results = await (await connectToHub(context)).call('alerts.testChannel', { id })
  if (results.length === 0) throw new CliError(t.noChannels)
  printLines(alignColumns(results.map((result) => [result.id, result.error ?? t.delivered])))
  const failed = results.filter(({ error }) => error !== null).length
  if (failed) throw new CliError(t.testsFailed(failed, results.length))
}
