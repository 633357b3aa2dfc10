export const MASK = '***'

/** Where in a text a secret is. */
export interface Span {
  start: number
  end: number
  /** What stands in for it, if not the mask. */
  shownAs?: string
}

/** In order. Those that overlap become one, which keeps a stand-in only if that covers all of it. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1)
    if (!last || span.start >= last.end) merged.push({ ...span })
    else if (span.end > last.end) Object.assign(last, { end: span.end, shownAs: undefined })
    else if (span.start === last.start && span.end === last.end) last.shownAs ??= span.shownAs
  }
  return merged
}

export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = ''
  let copied = 0
  for (const { start, end, shownAs = MASK } of mergeSpans(spans)) {
    masked += text.slice(copied, start) + shownAs
    copied = end
  }
  return masked + text.slice(copied)
}

/** A value as it is typed. One with no closing quote runs to the end, since the text may have been cut there. */
export const VALUE = String.raw`"(?:[^"\\]|\\[^])*"?|\$?'[^']*'?|\\"(?:[^\\]|\\[^"])*(?:\\")?|(?:\\ |[^\s"']|["'](?=\w))+`

/** The span of a typed value, less the quotes around it, or the punctuation after a bare one. */
export function valueSpan(value: string, at: number): Span {
  const quote = /^\\?["']/.exec(value)?.[0] ?? ''
  const isClosed = value.length > quote.length && value.endsWith(quote)
  const closing = quote ? (isClosed ? quote : '') : (/[,;)}\]]{1,3}$/.exec(value)?.[0] ?? '')
  return { start: at + quote.length, end: at + value.length - closing.length }
}

export function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index
  return pattern.exec(text)?.[0] ?? ''
}

/** Every match of a global pattern. `matchAll` copies the pattern first, which costs more than searching a short text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match)
    if (match[0] === '') pattern.lastIndex++
  }
  return matches
}
