import type { ComputerView, TroubleKind } from './api/computers'
import { computersPageMessages } from './messages/computers-page'
import type { Language } from './messages/define'

/** How a computer that is not connected is headed. One that answers, but cannot be used, has not been lost. */
export type Absence = 'lost' | 'otherVersion' | 'cannotConnect'

const ABSENCES: Record<TroubleKind, Absence> = {
  unreachable: 'lost',
  notRunning: 'lost',
  silent: 'lost',
  ended: 'lost',
  tooOld: 'otherVersion',
  tooNew: 'otherVersion',
  setUp: 'cannotConnect',
  hostKey: 'cannotConnect',
  login: 'cannotConnect',
  noNode: 'cannotConnect',
  notInstalled: 'cannotConnect',
  notOnPath: 'cannotConnect',
  noRight: 'cannotConnect',
  self: 'cannotConnect',
  twice: 'cannotConnect',
  garbled: 'cannotConnect',
}

export const absenceOf = (trouble?: { kind: TroubleKind } | null): Absence =>
  trouble ? ABSENCES[trouble.kind] : 'lost'

/** "Connected", "Versions do not match", or "Lost since 14:02". */
export function stateText(
  { state, since, trouble }: ComputerView,
  language: Language,
  showTime: (at: number) => string,
): string {
  const t = computersPageMessages[language]
  const shown = state === 'lost' ? absenceOf(trouble) : state
  return shown === 'lost' ? t.since(t.states.lost, showTime(since)) : t.states[shown]
}
