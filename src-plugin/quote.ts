import { excerpt } from '#shared/redact'
import type { KnownSecrets } from '#shared/redact/known-secrets'

/** Text from a tool, file or device, made fit for the model: masked, cut, and on one line between quotes. */
export const quoted = (text: string, maxChars = 80, known?: KnownSecrets): string =>
  // Invisible characters can hide words.
  JSON.stringify(excerpt(text, maxChars, known).replace(/\p{Cf}/gu, ''))

/** A name goes without quotes only when it cannot pass for anything else. */
export function named(name: string, maxChars = 64): string {
  const safe = excerpt(name, maxChars)
  return /^(?:[A-Z]:(?=\\))?[\p{L}\p{N}_./\\@+[\]-]+$/u.test(safe) ? safe : quoted(name, maxChars)
}
