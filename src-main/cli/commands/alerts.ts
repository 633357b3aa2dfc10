import { MAX_SNOOZE_MINUTES } from '#shared/api/alerts'
import { alertMessages } from '#shared/messages/alerts'
import { connectToHub } from '../../hub/client'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'
import { printLines } from '../terminal'

export async function acknowledge(context: CliContext, id: string | undefined): Promise<void> {
  const t = alertMessages[context.language]
  const { count } = await (await connectToHub(context)).call('alerts.acknowledge', { id })
  printLines([count ? t.acknowledged(count) : t.noneOpen])
}

export async function snooze(context: CliContext, id: string | undefined, options: { minutes: string }): Promise<void> {
  const t = alertMessages[context.language]
  const minutes = Number(options.minutes)
  if (!(minutes > 0 && minutes <= MAX_SNOOZE_MINUTES)) throw new CliError(t.badMinutes(MAX_SNOOZE_MINUTES))
  const { count } = await (await connectToHub(context)).call('alerts.snooze', { id, minutes })
  printLines([count ? t.snoozed(count, minutes) : t.noneOpen])
}
