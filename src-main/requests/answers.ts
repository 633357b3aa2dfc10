import type { Answered } from '#shared/request-words'
import type { PluginEvent } from '#shared/wire/events'

const MAX_KEPT = 200

/** How the latest requests ended, from the events: those also tell of an answer given while Belfry was closed. */
export function rememberAnswers() {
  const kept = new Map<string, Answered>()
  const keyOf = (session: string, request: string) => `${request} ${session}`
  return {
    note(events: PluginEvent[]) {
      for (const event of events) {
        if (event.type !== 'answer') continue
        kept.set(keyOf(event.session, event.request), { outcome: event.outcome, via: event.via })
        if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value!)
      }
    },
    /** Without what was typed, which is not for every channel. */
    answerTo: (session: string, request: string) => kept.get(keyOf(session, request)),
  }
}
