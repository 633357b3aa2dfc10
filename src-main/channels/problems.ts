import type { ChannelTest } from '#shared/api/alerts'
import type { ChannelConfig } from '#shared/config/channels'
import { expandEnv } from '#shared/input/env'
import type { Problem } from '#shared/input/problem'
import { alertMessages } from '#shared/messages/alerts'
import type { CoreContext } from '../kernel/context'

export const isFirstOfItsId = ({ id }: ChannelConfig, index: number, all: ChannelConfig[]): boolean =>
  all.findIndex((other) => other.id === id) === index

/** What is known to keep a channel silent, before an alert is lost to it. */
export function channelProblems({ settings, paths }: CoreContext): Problem[] {
  const t = alertMessages[settings.language]
  return settings.current.channels.flatMap((channel, index, all) => {
    if (!isFirstOfItsId(channel, index, all)) return { file: paths.config, message: t.idShared(channel.id) }
    // A name that a terminal had is often missing when the app starts at login.
    const [unset] = channel.enabled ? expandEnv(channel, process.env, settings.language).issues : []
    return unset ? { file: paths.config, message: t.cannotSend(channel.id, unset.message) } : []
  })
}

/** Tests one channel, or all that are enabled. One with a mistake fails, even if its last good version delivers. */
export async function testChannels(
  { settings }: CoreContext,
  wanted: string | undefined,
  send: (channel: ChannelConfig) => Promise<ChannelTest>,
): Promise<ChannelTest[]> {
  const t = alertMessages[settings.language]
  const { channels } = settings.current
  const isWanted = ({ id }: { id: string }) => wanted === undefined || id === wanted
  const doubles = channels
    .filter((...each) => !isFirstOfItsId(...each))
    .map(({ id }) => ({ id, error: t.idShared(id) }))
  const wrong = [...settings.wrongChannels, ...doubles].filter(isWanted)
  const chosen = channels.filter(isFirstOfItsId).filter((channel) => isWanted(channel) && (wanted || channel.enabled))
  if (wanted !== undefined && chosen.length + wrong.length === 0) throw new Error(t.noSuchChannel(wanted))
  const sent = await Promise.all(chosen.map(send))
  const results = new Map(sent.map(({ id, error }) => [id, error]))
  for (const { id, error } of wrong) results.set(id, [results.get(id), error].filter(Boolean).join('; '))
  return Array.from(results, ([id, error]) => ({ id, error }))
}
