import { randomInt, randomUUID } from 'node:crypto'
import type { ChannelDraft } from '#shared/api/alerts'
import type { Paired, Pairing, PairingWay } from '#shared/api/phone'
import { CHANNEL_FIELDS } from '#shared/config/channel-fields'
import type { ChannelField } from '#shared/config/channel-fields'
import { isTwoWay } from '#shared/config/channels'
import type { ChannelKind, TwoWayChannel } from '#shared/config/channels'
import { channelMessages } from '#shared/messages/channels'
import { MINUTE } from '#shared/time'
import type { CoreContext } from '../../kernel/context'
import { untilAborted } from '../../net/trouble'
import { RivalError } from '../adapters/errors'
import { readDraft } from '../editor'
import type { Carrier } from './carrier'
import type { Switchboard } from './switchboard'
import type { Heard } from './types'

const CODE_LIFE_MS = 5 * MINUTE
const MAX_GUESSES = 5
const CODE = /^(?:\/\w+(?:@\w+)? )?(\d{4}) ?(\d{4})$/

// NFKC, because a Chinese keyboard may give full-width digits.
const codeIn = (heard: Heard) =>
  heard.type === 'text' && !heard.on ? CODE.exec(heard.text.normalize('NFKC').trim())?.slice(1).join('') : undefined

/** What pairing will fill in is made up for now, so that the rest can be checked. */
function completed(draft: ChannelDraft, way: PairingWay): ChannelDraft {
  const fields: Record<string, ChannelField> = CHANNEL_FIELDS[draft.values.kind as ChannelKind] ?? {}
  const toFill = Object.entries(fields).filter(([, { filledBy }]) => filledBy === 'code' || filledBy === way)
  const examples = Object.fromEntries(toFill.map(([name, { example }]) => [name, example]))
  return { ...draft, values: { ...draft.values, ...examples } }
}

type Open = (channel: TwoWayChannel) => Promise<Carrier>
type Begun = Omit<Pairing, 'id' | 'expiresAt'> & { lifeMs: number; result: Promise<Paired> }

/** Finds out who the person is. It saves nothing: the form shows who it was, and they decide. One at a time. */
export function createPairing(context: CoreContext, switchboard: Switchboard, open: Open) {
  const words = () => channelMessages[context.settings.language].pairing
  let current: { id: string; ending: AbortController; result: Promise<Paired> } | undefined
  let ending = new AbortController()

  async function thank(channel: TwoWayChannel) {
    await (await open(channel)).say(words().received)
  }

  async function byCode(channel: TwoWayChannel, carrier: Carrier, signal: AbortSignal): Promise<Begun> {
    const code = String(randomInt(1e8)).padStart(8, '0')
    const link = (await carrier.pairingLink?.(code)) ?? null
    signal.throwIfAborted()
    let guesses = 0
    const result = new Promise<Paired>((resolve, reject) => {
      const unsubscribe = switchboard.subscribe({
        carrier,
        bid: (heard) => (codeIn(heard) ? Infinity : -1),
        heard(heard) {
          if (heard.type !== 'text' || !codeIn(heard) || guesses >= MAX_GUESSES) return
          if (codeIn(heard) === code) {
            guesses = MAX_GUESSES
            resolve({ values: heard.sender.fields, who: heard.sender.name })
            thank({ ...channel, ...heard.sender.fields }).catch(() => {})
          } else if (++guesses === MAX_GUESSES) reject(new Error(words().guessed))
        },
        ready() {},
        failed(error) {
          // A rival may have read the code.
          if (error.permanent || error instanceof RivalError) reject(new Error(words().failed(error.message)))
        },
      })
      signal.addEventListener('abort', unsubscribe)
    })
    return { code, link, lifeMs: CODE_LIFE_MS, result }
  }

  async function byQr(carrier: Carrier, signal: AbortSignal): Promise<Begun> {
    if (!carrier.register) throw new Error(words().notPairable)
    const { link, lifeMs, finish } = await carrier.register(signal)
    return { code: null, link, lifeMs, result: carrier.attempt(finish).then((values) => ({ values, who: null })) }
  }

  return {
    async start(draft: ChannelDraft, way: PairingWay) {
      const { channel, mistakes } = readDraft(context, completed(draft, way))
      if (!channel) return { mistakes, pairing: null }
      if (!isTwoWay(channel) || !('userId' in channel)) throw new Error(words().notPairable)
      ending.abort()
      const own = (ending = new AbortController())
      const carrier = await open(channel)
      const { lifeMs, result, ...shown } = await (way === 'qr'
        ? byQr(carrier, own.signal)
        : byCode(channel, carrier, own.signal))
      const expiry = setTimeout(() => own.abort(), lifeMs).unref()
      const id = randomUUID()
      current = { id, ending: own, result: untilAborted(result, own.signal, () => new Error(words().expired)) }
      void Promise.allSettled([current.result]).then(() => {
        clearTimeout(expiry)
        own.abort()
      })
      return { mistakes, pairing: { id, ...shown, expiresAt: context.clock.now() + lifeMs } }
    },
    async finish(id: string, signal: AbortSignal): Promise<Paired> {
      if (current?.id !== id) throw new Error(words().expired)
      const { ending: own, result } = current
      current = undefined
      signal.addEventListener('abort', () => own.abort())
      return result
    },
    close: () => ending.abort(),
  }
}
