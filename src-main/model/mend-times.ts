import type { PluginEvent } from '#shared/wire/events'
import type { Sleep } from '../kernel/clock'

/** The plugin shares this computer's clock, so a time further ahead means that the clock has been set back. */
const MAX_AHEAD_MS = 60_000

/** Windows' monotonic clock runs on during sleep, and the plugin times calls by it. */
const sleptThrough = (at: number, latencyMs: number, sleeps: readonly Sleep[]) =>
  sleeps.some(({ from, to }) => Math.min(at, to) - Math.max(at - latencyMs, from) > (to - from) / 2)

/** Gives the event a whole, possible time, and takes the latency off a call that the computer slept through. */
export function mendTimes(event: PluginEvent, now: number, sleeps: readonly Sleep[]): PluginEvent {
  const at = event.at > now + MAX_AHEAD_MS ? now : Math.floor(event.at)
  if (event.type === 'call' && sleptThrough(at, event.latencyMs ?? 0, sleeps))
    return { ...event, at, latencyMs: undefined }
  return at === event.at ? event : { ...event, at }
}
