import type { ChannelMessage } from './types'

/** More than any service takes, so that cleaning a huge message stays cheap. */
const MAX_INPUT_LENGTH = 32_000
const MAX_LINES = 500
export const MAX_TITLE_LENGTH = 300
const ELLIPSIS = '…'
const MARKS = { critical: '🔴', warning: '🟠', info: '🔵', resolved: '✅', closed: '⚪', test: '🔔' }

type Measure = (text: string) => number
export const utf8Bytes: Measure = (text) => Buffer.byteLength(text)
export const jsonBytes: Measure = (text) => Buffer.byteLength(JSON.stringify(text)) - 2
/** Apple takes 4,096 bytes of JSON a push. Bark and ntfy write it in Go, which spends six bytes on each of < > &. */
export const pushBytes: Measure = (text) => jsonBytes(text.replace(/[<>&]/g, '______'))

/** Cuts between characters so that the text, with its ellipsis, measures `limit` at most (by default, in UTF-16 units). */
export function clip(text: string, limit: number, measure: Measure = (part) => part.length): string {
  if (measure(text) <= limit) return text
  let room = limit - measure(ELLIPSIS)
  let end = 0
  for (const character of text) {
    room -= measure(character)
    if (room < 0) break
    end += character.length
  }
  return text.slice(0, end) + ELLIPSIS
}

/** Line breaks could forge a line or a header, direction overrides disguise text, and half a character fails JSON parsers. */
export const oneLine = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')
    .replace(/[\p{Cs}\p{Bidi_Control}]/gu, '')
    .trimEnd()

/** Apps make a link of any URL, and some fetch it for a preview. A full-width colon reads the same and does neither. */
const inert = (text: string) => oneLine(text.slice(0, MAX_INPUT_LENGTH)).replaceAll('://', '：//')

/** The parts of a message as text. `label` always holds "Belfry", which serves as a chat bot's keyword. */
export function plainText({ event, severity, title, lines, recovered = true }: ChannelMessage) {
  const label = `${MARKS[event === 'resolved' ? (recovered ? event : 'closed') : event === 'test' ? event : severity]} Belfry: `
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), ELLIPSIS] : lines
  const heading = label + clip(inert(title), MAX_TITLE_LENGTH)
  return { label, heading, body: clip(shown.map(inert).join('\n').trim(), MAX_INPUT_LENGTH) }
}

/** Whether `plainText` leaves all of its lines in. */
export const isWhole = ({ lines }: ChannelMessage): boolean =>
  lines.length <= MAX_LINES && lines.join('\n').length < MAX_INPUT_LENGTH / 2

/** The same as `plainText`, for services that find tags, mentions or Markdown links even in plain text and offer no escape. */
export function chatText(message: ChannelMessage) {
  const { heading, body } = plainText(message)
  return { heading: defuse(heading), body: defuse(body) }
}

const defuse = (text: string) =>
  text
    .replace(/<(?!=? ?-?\d)/g, '＜')
    .replace(/@(?=(_?all|everyone|channel|here|group)\b|所有人|全体)/gi, '＠')
    .replaceAll('](', '] (')
