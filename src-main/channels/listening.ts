import type { ListeningView } from '#shared/api/alerts'
import { isTwoWay } from '#shared/config/channels'
import type { ChannelConfig, TwoWayChannel } from '#shared/config/channels'
import { createSignal } from '#shared/signal'
import { HOUR, MINUTE } from '#shared/time'
import type { CoreContext } from '../kernel/context'
import { isFirstOfItsId } from './problems'

/** `rival`: another program takes the bot's presses. `altered`: a message is not as Belfry sent it. */
export type Meddling = 'rival' | 'altered'

/** Neither has an end that can be seen, so each counts for this long after its last sign. */
const COUNTS_FOR: Record<Meddling, number> = { rival: 10 * MINUTE, altered: HOUR }

export interface ListeningState extends Omit<ListeningView, 'meddling'> {
  /** The failure will not pass by itself. */
  permanent: boolean
}

export interface Listening extends ListeningState {
  channel: string
  meddling: { what: Meddling; error: string }[]
}

const CONNECTING: ListeningState = { state: 'connecting', error: null, permanent: false, caution: null, limit: null }

export const listenedTo = (channels: ChannelConfig[]): TwoWayChannel[] =>
  channels
    .filter(isFirstOfItsId)
    .filter(isTwoWay)
    .filter(({ enabled }) => enabled)

export const listeningView = ({ state, error, caution, limit, meddling }: Listening): ListeningView => ({
  state,
  error,
  caution,
  limit,
  meddling: meddling.map((sign) => sign.error),
})

export type ListeningBoard = ReturnType<typeof createListeningBoard>

/** How listening goes on each two-way channel, for its row and for alerts. */
export function createListeningBoard({ settings, clock, changed, log }: CoreContext) {
  const states = new Map<string, ListeningState>()
  const signs = new Map<string, Partial<Record<Meddling, { error: string; at: number }>>>()
  const news = createSignal()

  function announce() {
    news.emit()
    changed('alerts')
  }

  function of(channel: string): Listening {
    const meddling = (Object.keys(COUNTS_FOR) as Meddling[]).flatMap((what) => {
      const sign = signs.get(channel)?.[what]
      return sign && clock.awake() - sign.at < COUNTS_FOR[what] ? [{ what, error: sign.error }] : []
    })
    return { channel, ...(states.get(channel) ?? CONNECTING), meddling }
  }

  return {
    list: (): Listening[] => listenedTo(settings.current.channels).map(({ id }) => of(id)),
    onChange: news.on,
    update(channel: string, change: Partial<ListeningState>) {
      const before = states.get(channel) ?? CONNECTING
      const after = { ...before, ...change }
      if (JSON.stringify(before) === JSON.stringify(after)) return
      states.set(channel, after)
      if (after.state !== before.state)
        log.write('phone', [channel, after.state, after.error].filter(Boolean).join(': '))
      announce()
    },
    noteMeddling(channel: string, what: Meddling, error: string) {
      signs.set(channel, { ...signs.get(channel), [what]: { error, at: clock.awake() } })
      announce()
    },
    forget(channel: string) {
      states.delete(channel)
      announce()
    },
  }
}
