import { fullId } from '#shared/computer-ids'
import type { Language } from '#shared/messages/define'
import { MAX_NAME_CHARS } from '#shared/wire/fields'
import type { SharedAlert } from '#shared/wire/relay-rows'
import type { CoreContext } from '../kernel/context'
import type { Alert } from './alert'
import { describe } from './describe'
import type { Engine } from './engine'
import { toReport } from './pipeline/guests'
import { isOver } from './pipeline/route'
import type { AlertSources } from './world'

/** What the alerts say to other computers: this one's own, and which of theirs it has sent. */
export function createSharing(context: CoreContext, engine: Engine, { computers }: AlertSources, computer: string) {
  const shown = () => engine.state.alerts.filter(({ edition }) => edition > 0)
  const askOf = ({ asked }: Alert) => (asked?.isOpen ? asked : undefined)
  let shared = ''

  return {
    sharedWith: (viewer: string, language: Language): SharedAlert[] =>
      shown().map((alert) => {
        const ask = askOf(alert)?.viewer === viewer ? askOf(alert) : undefined
        return {
          ...describe(alert, language, computer, ask?.told),
          edition: alert.edition,
          news: alert.news.edition,
          isOver: isOver(alert, engine.state.steady),
          ask: ask ? { event: ask.event, told: ask.told } : null,
        }
      }),
    /** After each decision and each attempt. */
    keepUp() {
      const { guests = [], steady, recipients } = engine.state
      for (const { from, notice, audience } of toReport(guests)) {
        const channel = fullId(recipients[audience]?.channel?.id ?? '', computer).slice(0, MAX_NAME_CHARS)
        computers?.told(from, [notice], channel)
      }
      if (!computers?.viewers.list().length) return
      const before = shared
      shared = JSON.stringify(shown().map((alert) => [alert.id, isOver(alert, steady), askOf(alert)]))
      if (shared !== before) context.changed('alerts')
    },
  }
}
