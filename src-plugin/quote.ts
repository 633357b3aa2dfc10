import { excerpt } from '#shared/redact'
import type { KnownSecrets } from '#shared/redact/known-secrets'
import { unicodePattern } from '#shared/unicode-pattern'

const INVISIBLE = unicodePattern(String.raw`\p{Cf}`, 'g')
const PLAIN_NAME = unicodePattern(String.raw`^(?:[A-Z]:(?=\\))?[\p{L}\p{N}_./\\@+[\]-]+$`)

/** Text from a tool, file or device, made fit for the model: masked, cut, and on one line between quotes. */
export const quoted = (text: string, maxChars = 80, known?: KnownSecrets): string =>
  // Invisible characters can hide words.
  JSON.stringify(excerpt(text, maxChars, known).replace(INVISIBLE(), ''))

/** A name goes without quotes only when it cannot pass for anything else. */
export function named(name: string, maxChars = 64): string {
  const safe = excerpt(name, maxChars)
  return PLAIN_NAME().test(safe) ? safe : quoted(name, maxChars)
}
