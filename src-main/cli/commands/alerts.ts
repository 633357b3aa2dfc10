import { MAX_SNOOZE_MINUTES } from '#shared/api/alerts'
import { alertMessages } from '#shared/messages/alerts'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { rowNamed } from '../computer-lines'
import { printError, printLines } from '../terminal'

/** For the alert that is named, wherever it is, or else for those of every computer. */
async function choose(
  context: CliContext,
  method: 'alerts.acknowledge' | 'alerts.snooze',
  typed?: string,
  minutes?: number,
) {
  const hub = await connectToHub(context)
  const alert =
    typed === undefined ? undefined : rowNamed((await hub.read('app.status', {})).alerts, typed, context.language)
  const chosen = await hub.call(method, { id: alert?.id ?? typed, all: typed === undefined, minutes }, alert?.computer)
  if (chosen.unreached) {
    printError(chosen.unreached)
    process.exitCode = 1
  }
  return chosen
}

function report({ noneOpen }: { noneOpen: string }, ...outcomes: (string | 0)[]): void {
  const lines = outcomes.filter((line) => line !== 0)
  if (lines.length > 0 || !process.exitCode) printLines(lines.length ? lines : [noneOpen])
}

export async function acknowledge(context: CliContext, id: string | undefined): Promise<void> {
  const t = alertMessages[context.language]
  const { count, left } = await choose(context, 'alerts.acknowledge', id)
  report(t, count && t.acknowledged(count), left && t.staySnoozed(left))
}

export async function snooze(context: CliContext, id: string | undefined, options: { minutes: string }): Promise<void> {
  const t = alertMessages[context.language]
  const minutes = Number(options.minutes)
  if (!(minutes > 0 && minutes <= MAX_SNOOZE_MINUTES)) throw new CliError(t.badMinutes(MAX_SNOOZE_MINUTES))
  const { count, left } = await choose(context, 'alerts.snooze', id, minutes)
  report(t, count && t.snoozed(count, minutes), left && t.stayMuted(left))
}
