import { isRecord } from '#shared/records'
import { createValueReader } from './json-value'
import { type Flaw, isFlaw, isLogLine, isMarkup, type Parsed } from './parsed'

/** More than this is a page of text, which is not searched to its end. */
const MAX_NOTICE_LINES = 1000
const MAX_VALUES = 100_000

/** A line from the middle of a larger value. The lines around it must not be taken for the whole. */
const isFragment = (line: string) =>
  /^([}\],]|["'][^"']*["']\s*:)|[{[]$/.test(line) || (line.endsWith('}') && !line.includes('{'))
/** Devices that send a C string send its final zero too. */
// oxlint-disable-next-line no-control-regex
const BLANK = /[\s\0]*/y

function skipBlank(text: string, from: number): number {
  BLANK.lastIndex = from
  BLANK.test(text)
  return BLANK.lastIndex
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from)
  return end < 0 ? text.length : end
}

/** Where a line ends in the next of a run of records, as when a progress bar was printed in front of it. */
function nextRecordIn(line: string, records: unknown[]): number {
  const previous = records.length > 1 && (line.endsWith('}') || !line.includes('}')) && records.at(-1)
  const key = isRecord(previous) ? Object.keys(previous)[0] : undefined
  const opening = key === undefined ? null : /\{\s*["']([^"']*)["']\s*:/.exec(line)
  return opening && opening[1] === key ? opening.index : -1
}

/** The objects and lists that start a line, and the plain values that are a whole line. Other lines are notices. */
function scan(text: string): { data: unknown[]; bare: unknown[]; notices: number } | Flaw {
  const found = { data: [] as unknown[], bare: [] as unknown[], notices: 0 }
  const readValueAt = createValueReader(text)
  let end = -1
  for (let at = skipBlank(text, 0); at < text.length; at = skipBlank(text, at)) {
    if (found.notices > MAX_NOTICE_LINES)
      return { cause: 'needsValue', at: found.data.length > 0 ? at : skipBlank(text, 0) }
    if (found.data.length + found.bare.length >= MAX_VALUES) return { cause: 'tooMany', at }
    const startsLine = at > end
    if (startsLine) end = lineEnd(text, at)
    const line = startsLine ? text.slice(at, end).trimEnd() : ''
    const opens = text[at] === '{' || text[at] === '['
    if (!opens && !startsLine) return { cause: 'textAfter', at }
    const read = readValueAt(at)
    const fillsLine = !isFlaw(read) && skipBlank(text, read.end) >= end
    if (opens && (fillsLine || !isLogLine(line))) {
      if (isFlaw(read)) return read
      found.data.push(read.value)
      at = read.end
      if (at > end) end = lineEnd(text, at)
      continue
    }
    if (!opens && isFragment(line)) return { cause: 'fragment', at }
    if (fillsLine) found.bare.push(read.value)
    else found.notices++
    // Skipping it would make an older record pass for the latest.
    const record = fillsLine ? -1 : nextRecordIn(line, found.data)
    at = record < 0 ? end : at + record
  }
  return found
}

/** One value, or a list of them when there is one a line. Lines of other text before, between and after are skipped. */
export function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) }
  } catch {
    // Nearly all data is plain JSON, which the built-in parser reads many times faster.
  }
  const at = skipBlank(text, 0)
  if (at === text.length) return { cause: 'empty', at }
  if (isMarkup(text)) return { cause: 'markup', at }
  const found = scan(text)
  if (isFlaw(found)) return found
  const { data, bare, notices } = found
  const values = data.length > 0 ? data : bare
  // Which of several plain values among notices is the data cannot be told.
  if (values.length === 0 || (data.length === 0 && bare.length > 1 && notices > 0)) return { cause: 'needsValue', at }
  const hadNotices = notices > 0 || (bare.length > 0 && data.length + bare.length > 1)
  return { value: values.length === 1 ? values[0] : values, hadNotices }
}
