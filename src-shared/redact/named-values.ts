import { fitsSecret, isSecretName, NAME_HINT } from './names'
import { matchAt, VALUE, valueSpan } from './spans'
import type { Span } from './spans'

export const NAMED_VALUE_HINT = new RegExp(`${NAME_HINT.source}|[?&](?:sig|jwt|ticket)|signature=`)

/** Names that mean a secret only in a URL's query. */
const QUERY_NAME = /^(?:key|sig|sign|signature|x-amz-signature|auth|pass|jwt|ticket)$/i
const AUTH_SCHEME = /(?:bearer|basic|token|digest|bot|apikey|negotiate|ntlm)[ \t]+/iy

const NAME =
  /(?<![\w.-])([\w.-]{2,80})(?:\\?["']\]?|\})?(?:[ \t]{0,8}(:=|=>|=(?!=)|:(?!:)|：)[ \t]{0,8}|(,)[ \t]?(?=["'])|[ \t]+)/g
const CONTINUATION = /(?:[\\`]\r?\n[ \t]*)+/y
const ANY_VALUE = new RegExp(VALUE, 'y')
const QUERY_VALUE = /[^\s"'&#]+/y
const REST_OF_LINE = /[^\r\n"']+/y
const SETS_NEXT_WORD =
  /(?:\bsetx?|\bENV|#define|\bconfig|\bmodify \S{1,40}|\bconnect \S{1,40}|\blogin \S{1,40}) $|\bset \S{1,40}:$|param set (?:\S{1,40} |\S{0,40}\/)$/
/** A line of its settings file has a name, a space and the value. */
const REDIS_SETTING = /^(?:requirepass|masterauth)$/
/** As in `src/token.ts:12: error` and `/etc/passwd: not found`, where the colon assigns nothing. */
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|c|h|cpp|sh|md|txt|json|ya?ml)$/
const IN_FOLDER = /\w\/$/

/** The value that follows a name, if the name and the way it is joined to the value mean a secret. */
function secretAfter(text: string, match: RegExpExecArray): Span | undefined {
  const [whole, name = '', assignment, comma] = match
  const before = text[match.index - 1]
  const inQuery = assignment === '=' && (before === '?' || before === '&')
  const isFlag = name.startsWith('-')
  let start = match.index + whole.length
  // A bare `PASS:` is a test's result, and `PWD=` the folder, unless its value says otherwise.
  const isPass = /^-*pass$/i.test(name) && (isFlag || assignment === '=' || (name === 'pass' && assignment === ':'))
  const isPwd = name === 'PWD' && assignment === '='
  if (!isPass && !isPwd && !isSecretName(name) && !(inQuery && QUERY_NAME.test(name))) return undefined
  const lead = text.slice(Math.max(0, match.index - 56), match.index)
  const isSetting = REDIS_SETTING.test(name) && /(?:^|[\n"'])$/.test(lead)
  if (!assignment && !isFlag && !isSetting && !(comma ? /\(["']$/ : SETS_NEXT_WORD).test(lead)) return undefined
  if (assignment === ':' && (SOURCE_FILE.test(name) || IN_FOLDER.test(lead))) return undefined
  if (assignment === ':' && lead.endsWith('${')) return undefined
  const startsLine = /(?:^|\n)[ \t-]*$/.test(lead)
  if (isPass && assignment === ':' && !startsLine && !/["'\\]/.test(text[start] ?? '')) return undefined

  // As in `input("Password:")`, where the quote ends a text.
  const isPrompt = /["']/.test(before ?? '') && !/["']/.test(whole) && text[start] === before
  if (isPrompt && /^[\s;),]?$/.test(text.charAt(start + 1))) return undefined

  start += matchAt(CONTINUATION, text, start).length
  start += matchAt(AUTH_SCHEME, text, start).length
  if (!assignment && text[start] === '-') return undefined
  // A header, or a line of YAML, may have spaces in a bare value.
  const takesLine = assignment === ':' && (/(?:cookie|authorization)$/i.test(name) || startsLine)
  const barePattern = inQuery ? QUERY_VALUE : takesLine && REST_OF_LINE
  const bare = barePattern && text[start] !== '\\' && matchAt(barePattern, text, start)
  const span = valueSpan(bare || matchAt(ANY_VALUE, text, start), start)
  const value = text.slice(span.start, span.end)
  // `a=1;b=2` is one word, and the name may be harmless by its first part alone.
  const isHarmless = !fitsSecret(name, value) || (isPwd && !fitsSecret(name, value.split(/[;:](?![\\/])/, 1)[0] ?? ''))
  return isHarmless && !inQuery ? { start: span.end, end: span.end } : span
}

/** The values whose names say that they are secret, as in `API_KEY=x`, `--password x` and `"token": "x"`. */
export function namedValueSpans(text: string): Span[] {
  const spans: Span[] = []
  NAME.lastIndex = 0
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const span = secretAfter(text, match)
    if (!span) continue
    spans.push(span)
    NAME.lastIndex = span.end
  }
  return spans
}
