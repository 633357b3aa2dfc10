import type { Handlers } from '#shared/api/method'
import type { Topic } from '#shared/api/methods'
import type { phoneApi } from '#shared/api/phone'
import { isTwoWay } from '#shared/config/channels'
import { callGuarded } from '#shared/signal'
import type { Subscribe } from '#shared/signal'
import type { Attempt, Channels } from '../../channels'
import type { CoreContext } from '../../kernel/context'
import { asOneComputer } from './as-one'
import type { CallAnywhere } from './as-one'
import type { Exchange } from './exchange'

export interface Hub {
  callAsUser: CallAnywhere
  onChanges: Subscribe<Topic[]>
}

/** Answers and commands from a phone. Nothing more of it is loaded until a channel takes them. */
export function startPhone(context: CoreContext, channels: Channels) {
  const { settings, log } = context
  let connect!: (hub: Hub) => void
  const hub = new Promise<Hub>((resolve) => (connect = resolve))
  let loading: Promise<Exchange> | undefined
  let isConnected = false
  let isClosed = false

  async function open(): Promise<Exchange> {
    const [{ openExchange }, { callAsUser, onChanges }] = await Promise.all([import('./exchange'), hub])
    const exchange = openExchange(context, channels, asOneComputer(callAsUser))
    onChanges((topics) => topics.includes('requests') && exchange.sync())
    return exchange
  }
  const load = () => (loading ??= open())
  const loadIfNeeded = () => channels.listening.list().length > 0 && load()
  const unsubscribe = settings.onChange(loadIfNeeded)

  /** As `channels.send`, with buttons where the channel takes them. */
  const send: Channels['send'] = async (channel, message): Promise<Attempt> => {
    try {
      const chat = isTwoWay(channel) && !isClosed ? await (await load()).chatOf(channel) : undefined
      if (chat && (await chat.tell(message))) return { ok: true, gapMs: chat.gapMs }
    } catch (error) {
      const { name, message: reason, permanent, retryAfterMs } = Object(error)
      if (name === 'DeliveryError' && !permanent) return { ok: false, error: reason, permanent, retryAfterMs }
      if (name !== 'DeliveryError') log.caught('giving a message buttons', error)
    }
    // Whatever is wrong with its buttons, the alert must go out.
    return channels.send(channel, message)
  }

  return {
    send,
    /** Hands it the API, which exists only once every part does. */
    connect(given: Hub) {
      isConnected = true
      connect(given)
      callGuarded('starting to listen', loadIfNeeded, undefined)
    },
    handlers: {
      'phone.pair': async ({ way, ...draft }) => (await load()).pairing.start(draft, way),
      'phone.paired': async ({ id }, { signal }) => (await load()).pairing.finish(id, signal),
    } satisfies Handlers<typeof phoneApi>,
    async close() {
      isClosed = true
      unsubscribe()
      if (isConnected) await loading?.then((exchange) => exchange.close())
    },
  }
}
