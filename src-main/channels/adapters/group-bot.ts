import type { ChannelConfig } from '#shared/config/channels'
import { DeliveryError, type Outlook } from './errors'
import { notTheService, type Post, postJson } from './post'
import type { SendContext } from './types'

/** The services add codes that they do not document, and Feishu's 9499 is both "Bad Request" and "too many request". */
const SAYS_TO_WAIT =
  /too (fast|frequent|many (requests?|messages))|frequency|rate.?limit|system (is )?busy|internal error|限流|频繁|频率|太快|繁忙|暂时/i

/** Feishu, DingTalk and WeCom all answer with a code in the body, mostly under HTTP 200 even when it is an error. */
export interface GroupBot {
  name: string
  keys: { code: string; message: string }
  /** The codes that pass with time, each with how long the service makes a sender wait, if it says. */
  passing: ReadonlyMap<number, number | undefined>
}

export async function postToGroupBot(...request: Parameters<typeof askBot>): Promise<void> {
  await askBot(...request)
}

/** Resolves with the reply, if its code is 0. */
export async function askBot(
  { name, keys, passing }: GroupBot,
  channel: ChannelConfig,
  post: Omit<Post, 'inspect'>,
  context: SendContext,
): Promise<Record<string, unknown>> {
  // DingTalk's documentation shows the code in quotes too.
  const codeOf = (json: Record<string, unknown>) => Number.parseInt(String(json[keys.code]))
  const inspect = (json: Record<string, unknown>, byStatus: Outlook) => {
    const code = codeOf(json)
    if (!code) return
    const message = json[keys.message]?.toString()
    throw new DeliveryError((t) => t.serviceError(name, String(code), message), {
      permanent: byStatus.permanent && !passing.has(code) && !SAYS_TO_WAIT.test(message ?? ''),
      retryAfterMs: byStatus.retryAfterMs ?? passing.get(code),
      code,
    })
  }
  const { json } = await postJson(channel, { ...post, inspect }, context)
  if (codeOf(json) !== 0) throw notTheService(name)
  return json
}
