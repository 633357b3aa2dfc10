import type { ComputerView } from '#shared/api/computers'
import { computersPageMessages } from '#shared/messages/computers-page'
import { useMessages } from '../store/language'
import { hrefOn } from '../store/route'
import { useFormat } from '../ui/format'
import type { Tone } from '../ui/status'

export const LIST_HREF = hrefOn(null, 'settings', { section: 'computers' })

export const toneOf = ({ state, overall }: ComputerView): Tone =>
  state === 'connected' ? overall : state === 'off' ? 'off' : 'unknown'

export const inUse = (computers: ComputerView[]): ComputerView[] => computers.filter(({ state }) => state !== 'off')

/** "Connected", or "Lost since 14:02". */
export function useStateText(): (computer: ComputerView) => string {
  const [m, format] = [useMessages(computersPageMessages), useFormat()]
  return ({ state, since }) => (state === 'lost' ? m.since(m.states.lost, format.moment(since)) : m.states[state])
}
