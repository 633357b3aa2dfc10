import * as z from 'zod/mini'
import { channelDraft } from './alerts'
import { method } from './method'

/** `code`: the person sends a code to the bot. `qr`: they scan a code, which creates the bot. */
export type PairingWay = 'code' | 'qr'

export interface Pairing {
  id: string
  code: string | null
  /** To open on the phone. */
  link: string | null
  expiresAt: number
}

export interface Paired {
  /** The channel's fields that are now known. Nothing is saved. */
  values: Record<string, unknown>
  /** Who sent the code, as the service calls them. */
  who: string | null
}

export const phoneApi = {
  /** Begins to pair a channel as typed, if it has no other mistakes. It ends any earlier pairing. */
  'phone.pair': method<{ mistakes: Record<string, string>; pairing: Pairing | null }>()(
    'user',
    z.extend(channelDraft, { way: z.enum(['code', 'qr']) }),
  ),
  /** Stays open until the pairing has succeeded or failed. To cancel the call is to cancel the pairing. */
  'phone.paired': method<Paired>()('user', z.object({ id: z.string().check(z.maxLength(100)) })),
}
