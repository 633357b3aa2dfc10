import type { ComputerView } from '#shared/api/computers'
import { stateText } from '#shared/computer-absence'
import { useLanguage } from '../store/language'
import { hrefOn } from '../store/route'
import { useFormat } from '../ui/format'
import type { Tone } from '../ui/status'

export const LIST_HREF = hrefOn(null, 'settings', { section: 'computers' })

export const toneOf = ({ state, overall }: ComputerView): Tone =>
  state === 'connected' ? overall : state === 'off' ? 'off' : 'unknown'

export const inUse = (computers: ComputerView[]): ComputerView[] => computers.filter(({ state }) => state !== 'off')

/** "Connected", or "Lost since 14:02". */
export function useStateText(): (computer: ComputerView) => string {
  const [language, format] = [useLanguage(), useFormat()]
  return (computer) => stateText(computer, language, format.moment)
}
