import type { Span } from './spans'

export interface Secret {
  value: string
  /** What stands in for it, if not the mask. */
  shownAs?: string
  /** Set for one that was found in a text: what it was joined to there, such as `-p`. */
  lead?: string
}

/** A secret that was found, and is shorter than this, is masked only as a word of its own: `test`, but not `pytest`. */
const MIN_EMBEDDED_CHARS = 6
/** How many times longer an escape can make a character: `%E5%AF%86`. */
const MAX_GROWTH = 9

/** Keeps every character at its index, which `İ` would not. */
export function lowerCase(text: string): string {
  const lower = text.toLowerCase()
  return lower.length === text.length ? lower : text.replaceAll('İ', 'i').toLowerCase()
}

const ESCAPE =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|\\{1,4}(?:u[\da-f]{4}|x[\da-f]{2}|\r?\n)|&(?:#\d{2,5}|#x[\da-f]{2,4}|amp|lt|gt|quot|apos);|\$(?=')|["'`\\+\n\r\t]/g
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }
/** Quoting goes, and a character that has two spellings gets one. */
const FOLDED: Record<string, string> = {
  '"': '',
  "'": '',
  '`': '',
  '\\': '',
  '+': ' ',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
}

function decode(escape: string): string {
  if (escape === '$' || (escape.length > 1 && escape.endsWith('\n'))) return ''
  if (escape.length === 1) return escape
  if (escape.startsWith('\\')) return String.fromCharCode(parseInt(escape.replace(/^\\+./, ''), 16))
  if (escape.startsWith('&'))
    return ENTITIES[escape.slice(1, -1)] ?? String.fromCharCode(Number(`0${escape.slice(2, -1)}`))
  try {
    return decodeURIComponent(escape)
  } catch {
    return escape
  }
}

function fold(escape: string): string {
  const char = lowerCase(decode(escape))
  return FOLDED[char] ?? char
}

/** A text in lower case, without its escapes and quotes. */
const unescaped = (lower: string): string => lower.replace(ESCAPE, fold)

/** Character `n` of the unescaped text came from `starts[n]` up to `ends[n]`. */
function originsOf(lower: string): { starts: number[]; ends: number[] } {
  const origins = { starts: [] as number[], ends: [] as number[] }
  let at = 0
  function pass(length: number, count: number) {
    for (let unit = 0; unit < count; unit++) {
      origins.starts.push(at)
      origins.ends.push(at + length)
    }
    at += length
  }
  for (const { 0: escape, index } of lower.matchAll(ESCAPE)) {
    while (at < index) pass(1, 1)
    pass(escape.length, fold(escape).length)
  }
  while (at < lower.length) pass(1, 1)
  return origins
}

const percentEncoded = (value: string) => encodeURIComponent(value.replace(/\p{Surrogate}/gu, '\ufffd'))

/** What base64 makes of a percent-encoded value at each of its three offsets, less the ends, which depend on its neighbours. */
function base64Cores(percents: string): string[] {
  const bytes = percents.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
  const cores: string[] = []
  for (let offset = 0; offset < 3; offset++) {
    const encoded = btoa(' '.repeat(offset) + bytes)
    const core = encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3))
    if (core.length < MIN_EMBEDDED_CHARS) continue
    cores.push(core)
    if (/[+/]/.test(core)) cores.push(core.replaceAll('+', '-').replaceAll('/', '_'))
  }
  return cores
}

interface Needle {
  secret: Secret
  plain: string
  /** To be found in unescaped text. */
  folded: string[]
  base64: string[]
}

function needleOf(secret: Secret): Needle {
  const plain = lowerCase(secret.value)
  const once = percentEncoded(secret.value)
  const forms = once === secret.value ? [once] : [secret.value, once, percentEncoded(once)]
  const folded = forms.map((form) => unescaped(lowerCase(form)).trim())
  return {
    secret,
    plain,
    folded: folded.filter((form, index) => folded.indexOf(form) === index && form.length * 3 >= plain.length),
    base64: base64Cores(once),
  }
}

function indexesOf(part: string, text: string): number[] {
  const indexes: number[] = []
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) indexes.push(at)
  return indexes
}

function standsOut(text: string, { start, end }: Span, { value, lead }: Secret): boolean {
  if (lead === undefined || value.length >= MIN_EMBEDDED_CHARS) return true
  // One or two characters are also found in every address and option.
  const [before, after] = value.length < 3 ? [/[\w./&>-]$/, /^[\w./@>-]/] : [/[A-Za-z\d]$/, /^[A-Za-z\d]/]
  const ahead = text.slice(Math.max(0, start - lead.length - 2), start)
  const followsLead = lead !== '' && ahead.endsWith(lead)
  return (followsLead || !before.test(ahead)) && !after.test(text.charAt(end))
}

const BASE64 = /[\w+/-]/

/**
 * Finds given values in any text: in either case, quoted for a shell, escaped for a URL, JSON or HTML, or inside
 * base64. It takes a few passes over the text for each value.
 */
export class KnownSecrets {
  readonly secrets: readonly Secret[]
  #needles: Needle[] | undefined

  constructor(secrets: readonly Secret[]) {
    this.secrets = secrets
  }

  /** How far from its start a secret may end. */
  get reach(): number {
    return MAX_GROWTH * this.secrets.reduce((longest, { value }) => Math.max(longest, value.length), 0)
  }

  spansIn(text: string): Span[] {
    if (this.secrets.length === 0) return []
    this.#needles ??= this.secrets.filter(({ value }) => value).map(needleOf)
    const lower = lowerCase(text)
    const bare = unescaped(lower)
    let origins: ReturnType<typeof originsOf> | undefined
    const spans: Span[] = []
    for (const { secret, plain, folded, base64 } of this.#needles) {
      function add(start = 0, end = 0) {
        const span = { start, end, shownAs: secret.shownAs }
        if (standsOut(text, span, secret)) spans.push(span)
      }
      const asTyped = indexesOf(plain, lower)
      for (const at of asTyped) add(at, at + plain.length)
      for (const form of folded) {
        const indexes = indexesOf(form, bare)
        if (indexes.length === 0 || (form === plain && indexes.length === asTyped.length)) continue
        origins ??= originsOf(lower)
        for (const at of indexes) add(origins.starts[at], origins.ends[at + form.length - 1])
      }
      for (const core of base64) {
        for (const at of indexesOf(core, text)) {
          // The characters at each end hold a few of its bits.
          const end = at + core.length
          const start = at - Number(BASE64.test(text.charAt(at - 1)))
          spans.push({ start, end: end + Number(BASE64.test(text.charAt(end))), shownAs: secret.shownAs })
        }
      }
    }
    return spans
  }
}

export const NO_SECRETS = new KnownSecrets([])
