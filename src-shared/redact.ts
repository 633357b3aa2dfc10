import { findSecrets } from './redact/find'
import { KnownSecrets, NO_SECRETS } from './redact/known-secrets'
import { maskSpans } from './redact/spans'
import type { Span } from './redact/spans'
import type { Dialect } from './shell/parse'

export { isSecretName } from './redact/names'

const ELLIPSIS = '…'

/**
 * Masks the secrets that a text shows to be such, and the `known` ones, wherever they stand in it. In linear time.
 * A text that is a command is read in its `dialect`.
 */
export function redact(text: string, known = NO_SECRETS, dialect?: Dialect): string {
  const spans = secretSpans(text, known, dialect)
  return spans.length > 0 ? maskSpans(text, spans) : text
}

/** What `redact` masks. */
export function secretSpans(text: string, known = NO_SECRETS, dialect?: Dialect): Span[] {
  const found = findSecrets(text, { dialect })
  if (!found?.spans.length && !found?.secrets.length && known.secrets.length === 0) return []
  const own = found ? found.spans.concat(new KnownSecrets(found.secrets).spansIn(text)) : []
  return own.concat(known.spansIn(text))
}

/** The start of a text, cut at `chars`, or else just after the known secret that is there. */
export function headOf(text: string, chars: number, known: KnownSecrets): string {
  if (text.length <= chars) return text
  const begun = known.spansIn(text.slice(0, chars + known.reach)).filter(({ start }) => start < chars)
  return text.slice(
    0,
    begun.reduce((cut, { end }) => Math.max(cut, end), chars),
  )
}

/** How far past an excerpt's end is read, for what marks a secret from behind: a URL's `@`, or `| sudo -S`. */
const LOOKAHEAD_CHARS = 320
/** Longer than any piece of a key that is too short to be recognised. */
const UNSAFE_END_CHARS = 48
/** How much of a text's end is read. The longest private keys fit. */
const TAIL_CHARS = 4096

const CONTROLS = String.raw`\u0000-\u001f\u007f-\u009f\u2028\u2029`
/** These reorder the text around them wherever it is shown. */
const BIDI_CONTROLS = String.raw`\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069`
const NOT_PLAIN = new RegExp(`[${CONTROLS}${BIDI_CONTROLS}]| {2}`)
const UNSEEN = new RegExp(String.raw`\u001b\[[\d;?]{0,32}[A-Za-z]|[${BIDI_CONTROLS}]`, 'g')
const BLANKS = new RegExp(`[${CONTROLS} ]+`, 'g')

/** Colour codes and direction marks go before masking, since they can stand between a name and its value. */
function safeLine(text: string, known: KnownSecrets, dialect?: Dialect): string {
  if (!NOT_PLAIN.test(text)) return redact(text, known, dialect).trim()
  return redact(text.replace(UNSEEN, ''), known, dialect).replace(BLANKS, ' ').trim()
}

const ESCAPES = new RegExp(String.raw`\u001b(?:\][^\u0007\u001b\n]{0,2048}(?:\u0007|\u001b\\)|\(B)`, 'g')
const NOT_IN_LINES = new RegExp(String.raw`(?![\n\t])[${CONTROLS}]`, 'g')

/** A whole text, masked, that keeps its lines and loses its colours and other controls. */
export function redactLines(text: string, known = NO_SECRETS): string {
  const plain = text.replace(UNSEEN, '').replace(ESCAPES, '').replace(/\r\n?/g, '\n')
  return redact(plain.replace(NOT_IN_LINES, ''), known)
}

/** One redacted line of at most `maxChars`, at a cost that does not grow with the text. */
export function excerpt(text: string, maxChars: number, known = NO_SECRETS, dialect?: Dialect): string {
  const isCut = text.length > maxChars + LOOKAHEAD_CHARS
  // The `@` closes a URL's password that the cut left open.
  const line = isCut
    ? safeLine(`${headOf(text, maxChars + LOOKAHEAD_CHARS, known)}@`, known)
    : safeLine(text, known, dialect)
  if (!isCut && line.length <= maxChars) return line
  const endsMasked = /\*\*\*@?$/.test(line.slice(-4))
  const safe = !isCut ? line : endsMasked ? line.replace(/@$/, '') : line.slice(0, -UNSAFE_END_CHARS)
  return `${safe.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}${ELLIPSIS}`
}

/** The same for the end of a text, where a program usually says what went wrong. */
export function excerptEnd(text: string, maxChars: number, known = NO_SECRETS): string {
  let tail = text
  if (text.length > TAIL_CHARS) {
    // Half a line may have lost the name that marks its secret.
    const lineStart = text.indexOf('\n', text.length - TAIL_CHARS) + 1
    if (lineStart === 0 || lineStart === text.length) return excerpt(text, maxChars, known)
    tail = text.slice(lineStart)
  }
  const line = safeLine(tail, known)
  return line.length <= maxChars ? line : `${ELLIPSIS}${line.slice(1 - maxChars).replace(/^[\udc00-\udfff]/, '')}`
}
