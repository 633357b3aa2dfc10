import { alertMessages } from '../messages/alerts'
import type { Language } from '../messages/define'
import { excerpt } from '../redact'
import { reword } from './reword'

const MAX_REASON_CHARS = 100

/** What is wrong with a check, on one line that names it once: "battery 12% is below 20%", "api: HTTP 503". */
export function checkHeadline(id: string, reason: string | undefined, language: Language): string {
  const t = alertMessages[language]
  if (!reason) return t.titles.failing(id)
  const text = excerpt(reword(reason, language), MAX_REASON_CHARS)
  return text.startsWith(`${id} `) ? text : t.labelled(id, text)
}
