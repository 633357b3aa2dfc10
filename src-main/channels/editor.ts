import type { ChannelDraft, ChannelView } from '#shared/api/alerts'
import type { MayConflict } from '#shared/api/conflicts'
import { CHANNEL_FIELDS } from '#shared/config/channel-fields'
import type { ChannelField } from '#shared/config/channel-fields'
import { channelSchema } from '#shared/config/channels'
import type { ChannelConfig } from '#shared/config/channels'
import { isSameJson, merge, withChanges } from '#shared/input/edit/merge'
import { valueAt } from '#shared/input/json-path'
import { parseTyped } from '#shared/input/parse-typed'
import { alertMessages } from '#shared/messages/alerts'
import { readToEdit } from '#shared/node/edit-json-file'
import { isRecord } from '#shared/records'
import type { CoreContext } from '../kernel/context'

type Fields = Record<string, unknown>

const HIDDEN = '***'
const ONLY_A_REFERENCE = /^(\w+ )?\$\{env:[^}]+\}$/
const HAS_USER = /^([a-z\d]+:\/\/)?[^/]*@/i

/** A channel's fields for the form. A secret that was written out never leaves the hub. */
export function withoutSecrets(channel: Fields & Pick<ChannelConfig, 'kind'>): Pick<ChannelView, 'values' | 'hidden'> {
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

/** By its place in the file, which also holds the channels that were set aside for a mistake. */
function entryInFile({ paths, settings }: CoreContext, id: string) {
  const entries = [valueAt(readToEdit(paths.config, settings.language)?.value, ['channels'])].flat()
  const hasId = (entry: unknown) => isRecord(entry) && String(entry.id).trim() === id
  const inUse = settings.current.channels.find(hasId)
  const isInUse = (entry: unknown) => hasId(entry) && isSameJson(channelSchema.safeParse(entry).data, inUse)
  // Of two with one id, the one in use need not be the first.
  const index = entries.findIndex(entries.some(isInUse) ? isInUse : hasId)
  if (index < 0) throw new Error(alertMessages[settings.language].noSuchChannel(id))
  return { path: ['channels', index], written: entries[index] as Fields }
}

const masked = ({ values, hidden }: Pick<ChannelView, 'values' | 'hidden'>): Fields => ({
  ...Object.fromEntries(hidden.map((name) => [name, HIDDEN])),
  ...values,
})

/** The form's changes, made to the channel as it is in the file now. */
function mergedInto(context: CoreContext, id: string, { values, keep, opened, winner }: ChannelDraft) {
  const { path, written } = entryInFile(context, id)
  const parsed = parseTyped(channelSchema, written, context.settings.language)
  // The form was filled from the channel with its defaults, so it is compared with that.
  const current: Fields = parsed.ok ? parsed.value : written
  const shown = masked(
    withoutSecrets({ ...current, kind: parsed.ok ? parsed.value.kind : savedChannel(context, id).kind }),
  )
  const base = opened ? masked(opened) : shown
  const kept = Object.fromEntries(keep.map((name) => [name, valueAt(base, [name])]))
  const { value, conflicts } = merge(base, { ...kept, ...values }, shown, winner)
  return { path, typed: withChanges(written, shown, value), before: written, conflicts }
}

export function readDraft(context: CoreContext, draft: ChannelDraft) {
  const { language, current } = context.settings
  const { values, replaces } = draft
  const added = { path: ['channels', -1], typed: values, before: {} as Fields, conflicts: [] }
  const entry = replaces === undefined ? added : mergedInto(context, replaces, draft)
  const parsed = parseTyped(channelSchema, entry.typed, language)
  const mistakes = parsed.ok
    ? {}
    : Object.fromEntries(parsed.issues.map(({ path, message }) => [String(path[0] ?? 'kind'), message]).reverse())
  const id = String(entry.typed.id).trim()
  if (id !== replaces && current.channels.some((other) => other.id === id)) {
    mistakes.id = alertMessages[language].idTaken
  }
  const channel = parsed.ok && Object.keys(mistakes).length === 0 ? parsed.value : undefined
  return { ...entry, channel, mistakes: mistakes as Record<string, string> }
}

export function saveChannel(
  context: CoreContext,
  draft: ChannelDraft,
): { mistakes: Record<string, string> } & MayConflict {
  const { path, typed, before, conflicts, channel, mistakes } = readDraft(context, draft)
  if (conflicts.length > 0) return { mistakes: {}, conflicts }
  if (!channel) return { mistakes }
  // What was typed is saved as it was understood. The other fields stay as they are spelled.
  const fields = Object.keys({ id: 0, kind: 0, ...typed }).map((name) => [
    name,
    isSameJson(typed[name], before[name]) ? before[name] : valueAt(channel, [name]),
  ])
  context.settings.edit([{ path, value: Object.fromEntries(fields) }])
  return { mistakes }
}

export function removeChannel(context: CoreContext, id: string): void {
  context.settings.edit([{ path: entryInFile(context, id).path }])
}
