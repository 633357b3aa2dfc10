import { isRecord } from '../../records'

const LINE_END = /\r\n|\n|\r/

/** How the line that `offset` is on ends, as one file may have several kinds. */
export const lineEndOf = (text: string, offset = 0): string =>
  (LINE_END.exec(text.slice(offset)) ?? LINE_END.exec(text))?.[0] ?? '\n'
export const indentUnitOf = (text: string): string => /^[ \t]+(?=["{[])/m.exec(text)?.[0] ?? '  '
export const hasLineBreak = (text: string): boolean => /[\r\n]/.test(text)

/** What stands before `offset` on its line. */
export function lineBefore(text: string, offset: number): string {
  const before = text.slice(0, offset)
  return before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1)
}

export const startsLine = (text: string, offset: number): boolean => lineBefore(text, offset).trim() === ''

export const indentAt = (text: string, offset: number): string => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? ''

/** What begins another line like the one that `offset` is on. */
export const newLineAt = (text: string, offset: number): string => lineEndOf(text, offset) + indentAt(text, offset)

const CODES: Record<string, string> = { b: '0008', f: '000c', n: '000a', r: '000d', t: '0009' }

/** Avoids the two spellings that the reader takes for mistakes: a badly decoded character, and "D:\new". */
export function quoted(text: string): string {
  const json = JSON.stringify(text).replaceAll('\uFFFD', '\\ufffd')
  if (!/^([A-Za-z]:|\.\.?)[\\\b\f\n\r\t]/.test(text)) return json
  return json.replace(/\\(.)/g, (escape, letter: string) => (CODES[letter] ? `\\u${CODES[letter]}` : escape))
}

/** On one line, or with `lines` as a block. A list of plain values stays on one line. */
export function printed(value: unknown, lines?: { newLine: string; unit: string }): string {
  if (typeof value === 'string') return quoted(value)
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const inner = lines && { ...lines, newLine: lines.newLine + lines.unit }
  const members = Object.entries(value).map(
    ([key, item]) => (isRecord(value) ? `${quoted(key)}: ` : '') + printed(item, inner),
  )
  const [open, close, pad] = isRecord(value) ? ['{', '}', ' '] : ['[', ']', '']
  if (members.length === 0) return open + close
  const isFlat = Array.isArray(value) && value.every((item) => typeof item !== 'object')
  if (!lines || !inner || isFlat) return open + pad + members.join(', ') + pad + close
  return open + members.map((member) => inner.newLine + member).join(',') + lines.newLine + close
}
