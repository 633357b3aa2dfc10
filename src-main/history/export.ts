import type { CallView } from '#shared/api/activity'
import type { ExportPage, Paged } from '#shared/api/history'
import { printable } from '#shared/printable'
import type { CheckResult } from './queries/check-results'

export const CALL_COLUMNS: (keyof CallView)[] = [
  'at',
  'session',
  'tool',
  'summary',
  'outcome',
  'code',
  'error',
  'inferred',
  'latencyMs',
  'bytesIn',
  'bytesOut',
]

export const CHECK_COLUMNS: (keyof CheckResult)[] = [
  'at',
  'id',
  'workspace',
  'kind',
  'state',
  'durationMs',
  'reasons',
  'data',
]

interface ExportRequest {
  format: 'csv' | 'json'
  cursor?: string
}

/** JSON itself leaves some control characters raw. Their escapes read back as the same value. */
const jsonOf = (value: unknown) => printable(JSON.stringify(value))

/** Excel reads a file with no byte order mark in the local code page, which garbles Chinese. */
async function toCsv(rows: object[], columns: string[], first: boolean): Promise<string> {
  const { stringify } = await import('csv-stringify/sync')
  return stringify(rows, {
    columns,
    header: first,
    bom: first,
    record_delimiter: 'windows',
    // With Windows line ends, a lone line feed would otherwise go unquoted.
    quoted_match: /[\r\n;\t]/,
    escape_formulas: true,
    cast: { boolean: String, object: (value) => (Array.isArray(value) ? value.join('; ') : jsonOf(value)) },
  })
}

/** The first page is empty only if it is also the last, so every later row follows another. */
function toJson(rows: object[], first: boolean, last: boolean): string {
  const lines = rows.map((row, index) => `${first && !index ? '' : ','}\n${jsonOf(row)}`)
  return `${first ? '[' : ''}${lines.join('')}${last ? '\n]\n' : ''}`
}

export async function exportPage<Item extends { at: number }>(
  { items, next }: Paged<Item>,
  columns: (keyof Item & string)[],
  { format, cursor }: ExportRequest,
): Promise<ExportPage> {
  const cell = (item: Item, column: keyof Item) => (column === 'at' ? new Date(item.at).toISOString() : item[column])
  const rows = items.map((item) => Object.fromEntries(columns.map((column) => [column, cell(item, column)])))
  const first = cursor === undefined
  const text = format === 'csv' ? await toCsv(rows, columns, first) : toJson(rows, first, next === null)
  return { text, rows: rows.length, next }
}
