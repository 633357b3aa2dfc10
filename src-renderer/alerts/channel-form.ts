import type { ChannelView } from '#shared/api/alerts'
import type { PairingWay } from '#shared/api/phone'
import { CHANNEL_FIELDS } from '#shared/config/channel-fields'
import type { ChannelField } from '#shared/config/channel-fields'
import type { ChannelKind } from '#shared/config/channels'
import type { channelsPageMessages } from '#shared/messages/channels-page'
import { isRecord } from '#shared/records'

export type FieldName = keyof typeof channelsPageMessages.en.fields
export type Texts = Partial<Record<FieldName | 'includeReplies', string>>
export type NamedField = [FieldName, ChannelField]

const optional = (example: string): ChannelField => ({ input: 'text', required: false, secret: false, example })

export const NETWORK_FIELDS: NamedField[] = [
  ['proxy', optional('http://127.0.0.1:7890')],
  ['caFile', optional('/etc/ssl/lab-ca.pem')],
]

export const fieldsOf = (kind: ChannelKind) => Object.entries(CHANNEL_FIELDS[kind]) as NamedField[]

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ')
  if (!isRecord(value)) return String(value)
  return Object.entries(value)
    .map(([name, text]) => `${name}: ${String(text)}`)
    .join('\n')
}

export const textsOf = (values: ChannelView['values'] = {}): Texts =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, textOf(value)]))

/** The ways of pairing that a kind has, the easiest first. */
export const pairingWaysOf = (kind: ChannelKind): PairingWay[] =>
  (['qr', 'code'] as const).filter((way) => fieldsOf(kind).some(([, { filledBy }]) => filledBy === way))

/** A pairing empties the fields that it could have filled and did not, such as the topic of an earlier group. */
export function afterPairing(kind: ChannelKind, texts: Texts, values: ChannelView['values']): Texts {
  const emptied = fieldsOf(kind).flatMap(([name, { filledBy }]) => (filledBy === 'code' ? [[name, '']] : []))
  return { ...texts, ...Object.fromEntries(emptied), ...textsOf(values) }
}

/** On a public server, a topic is as private as its name is hard to guess. */
export const randomTopic = (): string => `belfry-${crypto.randomUUID().replaceAll('-', '').slice(-16)}`

const HEADER = /^\s*([\w!#$%&'*+.^`|~-]+)\s*[:：]\s*(.*?)\s*$/
const headersIn = (text: string) =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => HEADER.exec(line))

export const hasBadHeader = (text = ''): boolean => headersIn(text).includes(null)

function valueOf(text: string, { input }: ChannelField): unknown {
  if (input === 'headers') return Object.fromEntries(headersIn(text).map((match) => [match?.[1], match?.[2]]))
  if (input === 'number') return /^\s*\d+\s*$/.test(text) ? Number(text) : text
  if (input !== 'list') return text
  const items = text.split(/[,;，；、]/).flatMap((item) => item.trim() || [])
  return items.length === 1 ? items[0] : items
}

/** For a channel that is given no name: `ntfy`, then `ntfy-2`. */
export function proposeName(kind: ChannelKind, taken: string[]): string {
  let name: string = kind
  for (let count = 2; taken.includes(name); count++) name = `${kind}-${count}`
  return name
}

/** What was typed, as it goes into config.json. An empty field is left out. */
export function valuesOf(kind: ChannelKind, texts: Texts, proposedName: string): Record<string, unknown> {
  const typed = [...fieldsOf(kind), ...NETWORK_FIELDS].flatMap(([name, field]) => {
    const text = texts[name]
    return text?.trim() ? [[name, valueOf(text, field)]] : []
  })
  const common = { minSeverity: texts.minSeverity, ...(texts.includeReplies === 'true' && { includeReplies: true }) }
  return { id: texts.id?.trim() || proposedName, kind, ...Object.fromEntries(typed), ...common }
}
