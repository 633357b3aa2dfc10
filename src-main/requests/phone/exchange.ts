import { join } from 'node:path'
import type { TwoWayChannel } from '#shared/config/channels'
import { messageOf } from '#shared/errors'
import type { Channels } from '../../channels'
import { listenedTo } from '../../channels/listening'
import { openCarrier } from '../../channels/two-way/carrier'
import { createPairing } from '../../channels/two-way/pairing'
import { createSwitchboard } from '../../channels/two-way/switchboard'
import type { CoreContext } from '../../kernel/context'
import { openChat } from './chat'
import type { Chat } from './chat'
import type { Call } from './situation'
import { openCardStore } from './store'

export type Exchange = ReturnType<typeof openExchange>

/** Keeps a chat for each two-way channel in the settings. */
export function openExchange(context: CoreContext, channels: Channels, call: Call) {
  const { settings, paths, clock, log } = context
  const { listening: board } = channels
  const switchboard = createSwitchboard(clock)
  const store = openCardStore(join(paths.home, 'phone.json'), log, () => channels.list().map(({ address }) => address))
  const carrierFor = (channel: TwoWayChannel) => openCarrier(channel, settings.language, channels.sendContext)
  const pairing = createPairing(context, switchboard, carrierFor)
  /** By the channel's settings, so that an edit starts it afresh. */
  const chats = new Map<string, Promise<Chat | undefined>>()
  let isClosed = false
  let ended: Promise<unknown> = Promise.resolve()

  async function open(channel: TwoWayChannel): Promise<Chat | undefined> {
    const address = channels.list().find(({ id }) => id === channel.id)?.address ?? ''
    await ended
    try {
      const carrier = await carrierFor(channel)
      const save = store.save.bind(store, address)
      return openChat({ context, channel, carrier, call, board, switchboard, saved: store.load(address), save })
    } catch (error) {
      board.update(channel.id, { state: 'failing', error: messageOf(error), permanent: true })
      return undefined
    }
  }

  function keep(wanted: TwoWayChannel[]) {
    const byKey = new Map(wanted.map((channel) => [JSON.stringify(channel), channel]))
    for (const [key, opening] of chats) {
      if (byKey.has(key)) continue
      chats.delete(key)
      ended = Promise.all([ended, opening.then((chat) => chat?.close())]).then(() => {})
    }
    for (const [key, channel] of byKey) if (!chats.has(key)) chats.set(key, open(channel))
  }

  const follow = () => keep(listenedTo(settings.current.channels))
  follow()
  const unsubscribe = settings.onChange(follow)

  return {
    pairing,
    /** Undefined for a channel that is not saved as it is, is off, or cannot be opened. */
    async chatOf(channel: TwoWayChannel): Promise<Chat | undefined> {
      // Alerts may hear of a change to the settings first.
      if (!isClosed) follow()
      return chats.get(JSON.stringify(channel))
    },
    sync: () => Promise.all(Array.from(chats.values(), async (opening) => (await opening)?.sync())),
    async close() {
      isClosed = true
      unsubscribe()
      keep([])
      pairing.close()
      switchboard.close()
      await ended
    },
  }
}
