import { MAX_SNOOZE_MINUTES } from '#shared/api/alerts'
import { alertMessages } from '#shared/messages/alerts'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printLines } from '../terminal'

function report({ noneOpen }: { noneOpen: string }, ...outcomes: (string | 0)[]): void {
  const lines = outcomes.filter((line) => line !== 0)
  printLines(lines.length ? lines : [noneOpen])
}

export async function acknowledge(context: CliContext, id: string | undefined): Promise<void> {
  const t = alertMessages[context.language]
  const { count, left } = await (await connectToHub(context)).call('alerts.acknowledge', { id })
  report(t, count && t.acknowledged(count), left && t.staySnoozed(left))
}

export async function snooze(context: CliContext, id: string | undefined, options: { minutes: string }): Promise<void> {
  const t = alertMessages[context.language]
  const minutes = Number(options.minutes)
  if (!(minutes > 0 && minutes <= MAX_SNOOZE_MINUTES)) throw new CliError(t.badMinutes(MAX_SNOOZE_MINUTES))
  const { count, left } = await (await connectToHub(context)).call('alerts.snooze', { id, minutes })
  report(t, count && t.snoozed(count, minutes), left && t.stayMuted(left))
}
