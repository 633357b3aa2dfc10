import type { TwoWayChannel, TwoWayKind } from '#shared/config/channels'
import { expandEnv } from '#shared/input/env'
import type { Language } from '#shared/messages/define'
import { minGapMs } from '../adapters'
import { DeliveryError, RivalError, toDeliveryError } from '../adapters/errors'
import { endpoint } from '../adapters/post'
import { MAX_TITLE_LENGTH } from '../adapters/text'
import type { SendContext } from '../adapters/types'
import { TWO_WAY } from './adapters'
import type { Listener, Post, TwoWayAdapter } from './types'

export type Carrier = Awaited<ReturnType<typeof openCarrier>>

/** An adapter tied to one channel. Whatever it rejects with is a `DeliveryError` that holds no secret. */
export async function openCarrier(written: TwoWayChannel, language: Language, contextNow: () => Promise<SendContext>) {
  const { value: channel, issues } = expandEnv(written, process.env, language)
  const [unset] = issues
  if (unset) throw new DeliveryError(() => unset.message, { permanent: true })
  endpoint(channel.server)
  const adapter = (await TWO_WAY[channel.kind]()).adapter as TwoWayAdapter<TwoWayKind>
  const { exposure, pairingLink, register } = adapter

  async function attempt<T>(work: (context: SendContext) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const context = await contextNow()
    try {
      return await work(signal ? { ...context, signal } : context)
    } catch (error) {
      throw error instanceof RivalError ? error : toDeliveryError(error, channel, context.language)
    }
  }

  return {
    inbox: `${channel.kind} ${adapter.inbox(channel)}`,
    /** The one whose presses count, where the service names the presser. */
    user: 'userId' in channel ? String(channel.userId) : null,
    chat: 'chatId' in channel ? String(channel.chatId) : null,
    gapMs: minGapMs(channel.kind),
    maxButtons: adapter.maxButtons,
    takesText: adapter.takesText,
    fits: adapter.fits,
    attempt,
    send: (post: Post) => attempt((context) => adapter.send(channel, post, context)),
    /** A line without buttons. */
    say(title: string) {
      const lines = title.length > MAX_TITLE_LENGTH ? [title] : []
      const post: Post = { message: { event: 'raised', severity: 'info', title, lines, alert: {} }, buttons: [] }
      return attempt((context) => adapter.send(channel, post, context))
    },
    edit: (id: string, post: Post) => attempt((context) => adapter.edit(channel, id, post, context)),
    listen: (listener: Listener, signal: AbortSignal) =>
      attempt((context) => adapter.listen(channel, listener, context), signal),
    exposure: exposure && ((readable: unknown) => attempt((context) => exposure(channel, readable, context))),
    pairingLink: pairingLink && ((code: string) => attempt((context) => pairingLink(channel, code, context))),
    register: register && ((signal: AbortSignal) => attempt((context) => register(channel, context), signal)),
  }
}
