import { redact, secretSpans } from '../redact'
import type { Dialect } from '../shell/parse'
import { NO_SECRETS } from './known-secrets'
import { maskSpans, mergeSpans } from './spans'
import type { Span } from './spans'

/** What joins or styles an emoji is seen, as part of it. */
const IN_EMOJI = String.raw`(?<=[\p{Extended_Pictographic}\u{1f3fb}-\u{1f3ff}]\ufe0f?)[\u200d\ufe0f]`
/** Controls, marks that reorder or take no room, and blanks that a shell does not take for a space. */
const UNSEEN = new RegExp(String.raw`(?![ \t\n]|${IN_EMOJI})[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800]`, 'gu')
/** Enough to push the rest of a command out of sight. */
const PADDING = /[ \t]{160}|\n(?:[ \t]*\n){10}/
/** One word that can run nothing, and is no option and no path. */
const INERT = /^(?![-./~]|[a-z]:|.*\.\.)[\p{L}\p{N}_+=@:%,!^./~-]+$/iu
const ASSIGNED_NAME = /(\w+)\s*=\s*["']?$/
const NAME_CHARS = 80
const STAND_IN = 'Zq7xKp9vW2mT4bRn'

const escaped = (mark: string) => `\\u{${mark.codePointAt(0)!.toString(16)}}`

/**
 * A mask may stand only for a secret. The agent writes the command, and could call its target or its code a password.
 * So each masked piece must be inert, and any other word in its place, or in that of its variable, must be masked too.
 */
function masksMoreThanSecrets(text: string, spans: Span[], dialect?: Dialect): boolean {
  const pieceOf = ({ start, end }: Span) => text.slice(start, end)
  if (!spans.every((span) => INERT.test(pieceOf(span)))) return true
  const names = spans.flatMap(
    ({ start }) => ASSIGNED_NAME.exec(text.slice(Math.max(0, start - NAME_CHARS), start))?.[1] ?? [],
  )
  let count = 0
  const standIn = () => `${STAND_IN}${count++}x`
  // A key of a known shape is a secret wherever it stands.
  const tried = spans.map((span) => ({ ...span, shownAs: redact(pieceOf(span)) === pieceOf(span) ? standIn() : 'x' }))
  let trial = maskSpans(text, tried)
  if (names.length > 0)
    trial = trial.replace(new RegExp(`\\$\\{?(?:env:)?(?:${names.join('|')})\\b\\}?`, 'gi'), standIn)
  return redact(trial, NO_SECRETS, dialect).includes(STAND_IN)
}

export interface Shown {
  text: string
  /** Why a person who reads it would not know all that it says. */
  hidden?: 'tooLong' | 'unprintable' | 'masked'
}

/** A text for a person to approve: whole, with its lines, its secrets masked, and what cannot be seen written out. */
export function showWhole(raw: string, maxChars: number, known = NO_SECRETS, dialect?: Dialect): Shown {
  // To bash a carriage return is a character, which can undo the backslash before it.
  const text = dialect === 'bash' ? raw.slice(0, 2 * maxChars) : raw.slice(0, 2 * maxChars).replaceAll('\r\n', '\n')
  const spans = mergeSpans(secretSpans(text, known, dialect))
  const masked = maskSpans(text, spans)
  const shown = masked.replace(UNSEEN, escaped)
  if (raw.length > maxChars || shown.length > maxChars) {
    return { text: `${shown.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`, hidden: 'tooLong' }
  }
  if (shown !== masked || PADDING.test(shown)) return { text: shown, hidden: 'unprintable' }
  return { text: shown, hidden: spans.length > 0 && masksMoreThanSecrets(text, spans, dialect) ? 'masked' : undefined }
}
