import type { ChannelDraft, ChannelView } from '#shared/api/alerts'
import { CHANNEL_FIELDS } from '#shared/config/channel-fields'
import type { ChannelField } from '#shared/config/channel-fields'
import { channelSchema } from '#shared/config/channels'
import type { ChannelConfig } from '#shared/config/channels'
import { valueAt } from '#shared/input/json-path'
import { parseTyped } from '#shared/input/parse-typed'
import { alertMessages } from '#shared/messages/alerts'
import { readJsonFile } from '#shared/node/json-file'
import { isRecord } from '#shared/records'
import type { CoreContext } from '../kernel/context'

const ONLY_A_REFERENCE = /^(\w+ )?\$\{env:[^}]+\}$/
const HAS_USER = /^([a-z]+:\/\/)?[^/]*@/i

/** A channel's fields for the form. A secret that was written out never leaves the hub. */
export function withoutSecrets(channel: ChannelConfig): Pick<ChannelView, 'values' | 'hidden'> {
  const fields: Record<string, ChannelField> = CHANNEL_FIELDS[channel.kind]
  const isSecret = ([name, value]: [string, unknown]) =>
    name === 'proxy' || name === 'server'
      ? HAS_USER.test(String(value))
      : fields[name]?.secret &&
        (isRecord(value) ? Object.values(value) : [value]).some((text) => !ONLY_A_REFERENCE.test(String(text)))
  const entries = Object.entries(channel)
  return {
    values: Object.fromEntries(entries.filter((entry) => !isSecret(entry))),
    hidden: entries.filter(isSecret).map(([name]) => name),
  }
}

export function savedChannel({ settings }: CoreContext, id: string): ChannelConfig {
  const channel = settings.current.channels.find((saved) => saved.id === id)
  if (!channel) throw new Error(alertMessages[settings.language].noSuchChannel(id))
  return channel
}

export function readDraft(context: CoreContext, { values, replaces, keep }: ChannelDraft) {
  const { language, current } = context.settings
  const saved: Record<string, unknown> = replaces === undefined ? {} : savedChannel(context, replaces)
  const typed = { ...Object.fromEntries(Object.entries(saved).filter(([name]) => keep.includes(name))), ...values }
  const parsed = parseTyped(channelSchema, typed, language)
  const mistakes = parsed.ok
    ? {}
    : Object.fromEntries(parsed.issues.map(({ path, message }) => [String(path[0] ?? 'kind'), message]).reverse())
  const id = String(values.id).trim()
  if (id !== replaces && current.channels.some((other) => other.id === id)) {
    mistakes.id = alertMessages[language].idTaken
  }
  const channel = parsed.ok && Object.keys(mistakes).length === 0 ? parsed.value : undefined
  return { typed, channel, mistakes: mistakes as Record<string, string> }
}

/** By its place in the file, which also holds the channels that were set aside for a mistake. */
function entryInFile({ paths, settings }: CoreContext, id: string) {
  const file = readJsonFile(paths.config, settings.language)
  const list = file.kind === 'ok' ? valueAt(file.value, ['channels']) : undefined
  const entries: unknown[] = Array.isArray(list) ? list : []
  const index = entries.findIndex((entry) => String(valueAt(entry, ['id'])).trim() === id)
  return index < 0 ? undefined : { index, written: Object(entries[index]) as Record<string, unknown> }
}

export function saveChannel(context: CoreContext, draft: ChannelDraft): { mistakes: Record<string, string> } {
  const { typed, channel, mistakes } = readDraft(context, draft)
  if (!channel) return { mistakes }
  const parsed: Record<string, unknown> = channel
  const value = Object.fromEntries(Object.keys({ id: 0, kind: 0, ...typed }).map((name) => [name, parsed[name]]))
  const entry = entryInFile(context, draft.replaces ?? channel.id)
  if (!entry) context.settings.edit([{ path: ['channels', -1], value }])
  else {
    // Field by field, so that the person's comments inside the entry stay.
    const edits = Object.keys({ ...value, ...entry.written })
      .filter((name) => JSON.stringify(value[name]) !== JSON.stringify(entry.written[name]))
      .map((name) => ({ path: ['channels', entry.index, name], value: value[name] }))
    context.settings.edit(edits)
  }
  return { mistakes }
}

export function removeChannel(context: CoreContext, id: string): void {
  const entry = entryInFile(context, id)
  if (!entry) throw new Error(alertMessages[context.settings.language].noSuchChannel(id))
  context.settings.edit([{ path: ['channels', entry.index] }])
}
