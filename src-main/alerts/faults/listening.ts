import { MINUTE, SECOND } from '#shared/time'
import type { Standing } from '../alert'
import type { Ending, Facts, Fault } from '../fault'
import type { Moment, World } from '../moment'
import type { Memory } from './memory'

type ChannelFacts = Extract<Facts, { kind: 'channel' }>

/** Connections drop now and then, and are made again within seconds. */
const DEAF_AFTER = { passing: 2 * MINUTE, permanent: 5 * SECOND }
/** A restart forgets the signs of meddling, and must not close an alert that nobody has seen. */
const OUTLASTS_RESTART = 10 * MINUTE

function faultOf(channel: string, trouble: ChannelFacts['trouble'], error: string, delayMs?: number): Fault {
  const key = `listening:${trouble}:${channel}`
  return { key, topic: key, severity: 'warning', facts: { kind: 'channel', channel, error, trouble }, delayMs }
}

/** What keeps presses on a phone from counting. */
export const listeningFaults = (memory: Memory, standing: Standing, { world, now }: Moment): Fault[] =>
  world.listening().flatMap(({ channel, state, error, permanent, meddling }) => {
    const meddled = (['rival', 'altered'] as const).flatMap((what) => {
      const sign = meddling.find((each) => each.what === what)
      const fault = faultOf(channel, what, sign?.error ?? '')
      return sign ? fault : (now - memory.startedAt < OUTLASTS_RESTART && standing.get(fault.key)?.fault) || []
    })
    const deaf = faultOf(channel, 'deaf', error ?? '', permanent ? DEAF_AFTER.permanent : DEAF_AFTER.passing)
    const known = standing.get(deaf.key)?.fault
    if (state === 'listening') return meddled
    // Only a connection ends it, and not a restart.
    if (known) return [...meddled, state === 'failing' ? deaf : known]
    const isExplained = meddling.some(({ what }) => what === 'rival') || !world.isOnline()
    return isExplained ? meddled : [...meddled, ...(state === 'failing' ? [deaf] : [])]
  })

export function listeningEnding({ channel, trouble }: ChannelFacts, world: World): Ending {
  if (trouble !== 'deaf') return 'expired'
  return world.listening().some((other) => other.channel === channel) ? 'recovered' : 'withdrawn'
}
