import { isAtLeast } from '#shared/severity'
import type { Severity } from '#shared/severity'
import type { Reach } from '#shared/wire/relay'
import type { ChannelEntry } from '../channels'
import type { World } from './moment'

/** How well a channel reaches a person. Of two computers, the one with the better channel sends an alert. */
export const RANK = { none: 0, program: 1, person: 2, answerable: 3 }

type Ways = Pick<World, 'channels' | 'listening'>

export function rankOf({ id, kind }: Pick<ChannelEntry, 'id' | 'kind'>, world: Ways): number {
  if (kind === 'webhook') return RANK.program
  const isHeard = world.listening().some(({ channel, state }) => channel === id && state !== 'failing')
  return isHeard ? RANK.answerable : RANK.person
}

/** A channel that is failing counts too: it is tried again only while it is given something to send. */
export function reachOf(world: Ways): Reach {
  const best = (severity: Severity) => {
    const taking = world.channels().filter(({ enabled, minSeverity }) => enabled && isAtLeast(severity, minSeverity))
    return Math.max(RANK.none, ...taking.map((channel) => rankOf(channel, world)))
  }
  return { info: best('info'), warning: best('warning'), critical: best('critical') }
}
