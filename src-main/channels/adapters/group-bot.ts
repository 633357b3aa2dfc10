import type { ChannelConfig } from '#shared/config/channels'
import { DeliveryError } from './errors'
import { notTheService, postJson } from './post'
import type { SendContext } from './types'

/** Feishu, DingTalk and WeCom all answer with a code in the body, mostly under HTTP 200 even when it is an error. */
export interface GroupBot {
  name: string
  keys: { code: string; message: string }
  /** The codes that pass with time, each with how long the service makes a sender wait, if it says. */
  passing: ReadonlyMap<number, number | undefined>
}

export async function postToGroupBot(
  { name, keys, passing }: GroupBot,
  channel: ChannelConfig,
  post: { url: URL; body: object },
  context: SendContext,
): Promise<void> {
  const inspect = ({ [keys.code]: code, [keys.message]: message }: Record<string, unknown>) => {
    if (typeof code !== 'number' || code === 0) return
    throw new DeliveryError((t) => t.serviceError(name, String(code), message?.toString()), {
      permanent: !passing.has(code),
      retryAfterMs: passing.get(code),
    })
  }
  const { json } = await postJson(channel, { ...post, inspect }, context)
  if (json[keys.code] !== 0) throw notTheService(name)
}
