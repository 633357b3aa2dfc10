import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import type { Trouble } from '../../net/trouble'
import type { Reading } from '../kind'

/** What was read over a kept connection is still judged, but a server that lets nobody else in is not well. */
export function withAdmission(reading: Reading, refusal: Trouble | undefined, language: Language): Reading {
  if (!refusal) return reading
  const reason = checkMessages[language].noNewConnection(refusal.describe(language))
  return { ...reading, faults: [...(reading.faults ?? []), { id: 'newConnection', reason }] }
}
