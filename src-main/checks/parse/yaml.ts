import { type ErrorCode, isScalar, parseAllDocuments, type YAMLError } from 'yaml'
import { byteOr } from './byte'
import { type Cause, isFlaw, isLogLine, isMarkup, type Parsed } from './parsed'

/** What `ros2 topic echo` prints among its messages. Parts of it would pass for keys. */
const ROS_NOTICE =
  /^A message was lost!!!\s+total count change: ?\d+\s+total count: ?\d+(---)?|^WARNING: topic \[.*\] does not appear to be published yet/gm
const KEY = /^("[^"]*"|'[^']*'|[^\s[{#'"*&!|>%@`][^:]*):(\s|$)/
const ITEM_OR_VALUE = /^(-(\s|$)|[{[]|(-?\.?\d[\d.e+-]*|true|false|-?\.inf|\.nan|".*"|'.*')$)/i
/** Stricter than before the data, as a last line may be data that was cut short. */
const CLOSING_NOTICE = /^(\[|[A-Z]\S* [^:]*$|[^\s!-~][^:]*$|logout$)/
/** Valid as a key, and kept as one unless the text cannot be read with it. */
const LABELLED_NOTICE = /^(WARN(ING)?|Warning|INFO|Info|DEBUG|NOTE|Note|NOTICE|Notice|Last login):/

const OPTIONS = { logLevel: 'silent', prettyErrors: false, uniqueKeys: false, merge: true } as const

const CAUSES: Partial<Record<ErrorCode, Cause>> = {
  BAD_INDENT: 'indent',
  TAB_AS_INDENT: 'tab',
  BAD_DQ_ESCAPE: 'badEscape',
  MISSING_CHAR: 'missingMark',
  MULTILINE_IMPLICIT_KEY: 'needsColon',
  BLOCK_AS_IMPLICIT_KEY: 'keyInValue',
}

/** The library's codes are too broad for the commonest slips. */
function causeOf({ code, message }: YAMLError): Cause {
  if (/end with a [\]}]/.test(message)) return 'openBracket'
  if (/closing .quote/.test(message)) return 'openQuote'
  return message.includes('followed by map values') ? 'needsColon' : (CAUSES[code] ?? 'unexpected')
}

/** Keeps the positions of all that follows. */
const blank = (text: string) => text.replace(/[^\r\n]/g, ' ')
const isNotice = (line: string) => isLogLine(line) || LABELLED_NOTICE.test(line)
const startsData = (line: string) => !isNotice(line) && (KEY.test(line) || ITEM_OR_VALUE.test(line))

function revive(_key: unknown, value: unknown): unknown {
  if (!(value instanceof Uint8Array)) return byteOr(value)
  return value.length === 1 ? value[0] : [...value]
}

/** `ros2 topic echo` ends each document with `---`. Any words are valid YAML, and are marked as `isProse`. */
function firstDocument(text: string): Parsed & { isProse?: boolean } {
  const first = parseAllDocuments(text, OPTIONS).find(
    ({ contents, errors }) =>
      errors.length > 0 || (contents && !(isScalar(contents) && contents.source === '' && contents.type === 'PLAIN')),
  )
  if (!first) return { cause: 'empty', at: 0 }
  const [error] = first.errors
  if (error) return { cause: causeOf(error), at: error.pos[0] }
  const { contents } = first
  const isProse = isScalar(contents) && contents.type === 'PLAIN' && typeof contents.value === 'string'
  return { value: first.toJS({ reviver: revive }), isProse }
}

function withoutNotices(text: string): string {
  const lines = text.split('\n')
  const trimmed = lines.map((line) => line.trimEnd())
  const first = trimmed.findIndex(startsData)
  const opening = trimmed.find(Boolean)?.trimStart() ?? ''
  if (first < 0) return text
  // Data that is wrongly indented is no notice.
  const start = KEY.test(opening) && !isNotice(opening) ? 0 : first
  const isClosing = (line: string) => line === '' || (CLOSING_NOTICE.test(line) && !startsData(line))
  const last = trimmed.findLastIndex((line) => !isClosing(line))
  return lines.map((line, index) => (index < start || index > last ? blank(line) : line)).join('\n')
}

/** The first document. Lines of other text before and after it are skipped. */
export function parseYaml(raw: string): Parsed {
  if (isMarkup(raw)) return { cause: 'markup', at: raw.indexOf('<') }
  const text = raw.replace(ROS_NOTICE, blank)
  try {
    const whole = firstDocument(text)
    if (!isFlaw(whole) && !whole.isProse) return whole
    const bare = withoutNotices(text)
    return bare === text ? whole : firstDocument(bare)
  } catch {
    // Aliases that are undefined, circular or too many, or nesting that overflows the stack.
    return { cause: 'tooDeep', at: 0 }
  }
}
