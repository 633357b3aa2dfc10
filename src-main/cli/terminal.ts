import { printable } from '#shared/printable'

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''))
}

export function printError(message: string): void {
  process.stderr.write(`${message.split(/\r?\n/).map(printable).join('\n')}\n`)
}

export function printJson(value: unknown): void {
  printLines(JSON.stringify(value, null, 2).split('\n'))
}

/** East Asian letters and punctuation, and the common emoji. Ranges, because Unicode properties are slow to compile. */
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{1f300}-\u{1faff}\u{20000}-\u{3fffd}]/gu

/** How many of a terminal's cells the text takes, once printed. */
const widthOf = (text: string) => printable(text).replace(WIDE, '..').length

/** Pads each cell but the last of a row to its column's width. */
export function alignColumns(rows: readonly string[][]): string[] {
  const widths: number[] = []
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(cell))))
  return rows.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  )
}

/** Indented lines under a heading, or nothing when there are none. */
export const section = (heading: string, lines: readonly string[]): string[] =>
  lines.length ? ['', heading, ...lines.map((line) => `  ${line}`)] : []
