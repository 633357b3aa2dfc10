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
