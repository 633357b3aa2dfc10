import type { PluginSettings } from '#shared/config/plugin'
import { formatSpan } from '#shared/format'
import { contextMessages } from '#shared/messages/context-model'
import type { ContextMessages } from '#shared/messages/context-model'

/** How one message is put: its language, its time, and when a reading counts as stale. */
export interface Wording {
  t: ContextMessages
  now: number
  staleMs: number
}

export const wordingOf = (settings: Pick<PluginSettings, 'language' | 'staleMinutes'>, now: number): Wording => ({
  t: contextMessages[settings.language],
  now,
  staleMs: settings.staleMinutes * 60_000,
})

/** The first `max` items, and how many others there are. */
export function listOf<T>(t: ContextMessages, items: T[], max: number, word: (item: T) => string): string {
  const shown = items.slice(0, max).map((item) => word(item))
  return t.list(items.length > max ? [...shown, t.more(items.length - max)] : shown)
}

/** Nearly every line has one, so it is written as short as the model can read: 58min. */
export const spanOf = (ms: number): string => formatSpan(ms, 'en').replace(' ', '')

export const aged = ({ t, staleMs }: Wording, text: string, ageMs: number, stale = false): string =>
  t.line(text, spanOf(ageMs), stale || ageMs > staleMs)

/** Local time with its offset, as the agent's own `date` would give it. */
function timeOf(now: number): string {
  const offset = -new Date(now).getTimezoneOffset()
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16)
  const local = new Date(now + offset * 60_000).toISOString().slice(0, 19).replace('T', ' ')
  return `${local}${offset < 0 ? '-' : '+'}${zone}`
}

export const compose = ({ t, now }: Wording, title: keyof ContextMessages['titles'], lines: string[]): string =>
  [`[Belfry ${timeOf(now)}] ${t.titles[title]}`, ...lines].join('\n')
