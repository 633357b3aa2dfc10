import type { Language } from '#shared/messages/define'
import { scriptMessages } from '#shared/messages/judgement'
import type { Sighting } from '#shared/rules/programs/sightings'
import { quoted } from '../../quote'
import { DETAIL_CHARS } from '../wording'

/** A call that is held for what is in its script does not show why. */
export function explainScript({ command, script, isUnclear }: Sighting, language: Language): string | undefined {
  const t = scriptMessages[language]
  if (isUnclear) return t.unclear(quoted(script ?? command))
  return script && t.runs(quoted(script), quoted(command, DETAIL_CHARS))
}
