import type { ChannelOf } from '#shared/config/channels'
import { DeliveryError } from './errors'
import { FEISHU } from './feishu'
import { askBot } from './group-bot'
import { endpoint, notTheService, type Post } from './post'
import { clip, jsonBytes, plainText } from './text'
import type { Adapter, ChannelMessage, SendContext } from './types'

type App = ChannelOf<'feishu-app'>

/** Of the 30 KB that a card may take as a string inside JSON, this much is for its text. */
export const MAX_TEXT_BYTES = 16_000
export const cardBytes = (text: string): number => jsonBytes(JSON.stringify(text).slice(1, -1))
const COLOURS = { info: 'blue', warning: 'orange', critical: 'red' }
const TOKEN_REFUSED = new Set([99991661, 99991663, 99991664, 99991665])
const TOKEN_MARGIN_MS = 5 * 60_000
const MAX_TOKENS = 20

const tokens = new Map<string, { token: string; renewAt: number }>()
const keyOf = ({ server, appId, appSecret }: App) => `${server} ${appId} ${appSecret}`

async function tokenFor(app: App, context: SendContext): Promise<string> {
  const known = tokens.get(keyOf(app))
  if (known && Date.now() < known.renewAt) return known.token
  const url = endpoint(app.server, '/open-apis/auth/v3/tenant_access_token/internal')
  const body = { app_id: app.appId, app_secret: app.appSecret }
  const { tenant_access_token: token, expire } = await askBot(FEISHU, app, { url, body }, context)
  if (typeof token !== 'string') throw notTheService(FEISHU.name)
  if (tokens.size >= MAX_TOKENS) tokens.clear()
  tokens.set(keyOf(app), { token, renewAt: Date.now() + Number(expire) * 1000 - TOKEN_MARGIN_MS })
  return token
}

/** Calls the messages API as the app, and resolves with the reply's `data`. */
export async function callMessages(
  app: App,
  { id, query, ...post }: Pick<Post, 'method' | 'body'> & { id?: string; query?: Record<string, string> },
  context: SendContext,
): Promise<Record<string, unknown>> {
  const url = endpoint(app.server, `/open-apis/im/v1/messages${id ? `/${encodeURIComponent(id)}` : ''}`)
  url.search = String(new URLSearchParams(query))
  async function call() {
    const headers = { authorization: `Bearer ${await tokenFor(app, context)}` }
    return Object((await askBot(FEISHU, app, { ...post, url, headers }, context)).data)
  }
  return call().catch((error: unknown) => {
    if (!(error instanceof DeliveryError && TOKEN_REFUSED.has(Number(error.code)))) throw error
    tokens.delete(keyOf(app))
    return call()
  })
}

/** In a card, plain text holds no tag, mention or Markdown. */
export const plain = (content: string) => ({ tag: 'plain_text', content })

export function feishuCard(message: ChannelMessage, more: object[] = []) {
  const { heading, body } = plainText(message)
  return {
    // Without it a card cannot be changed later.
    config: { update_multi: true },
    header: { template: message.event === 'resolved' ? 'grey' : COLOURS[message.severity], title: plain(heading) },
    elements: [{ tag: 'div', text: plain(clip(body || heading, MAX_TEXT_BYTES, cardBytes)) }, ...more],
  }
}

export function sendCard(app: App, card: object, context: SendContext) {
  const body = { receive_id: app.userId, msg_type: 'interactive', content: JSON.stringify(card) }
  return callMessages(app, { query: { receive_id_type: 'open_id' }, body }, context)
}

export const feishuApp: Adapter<'feishu-app'> = {
  minGapMs: 250,
  async send(app, message, context) {
    await sendCard(app, feishuCard(message), context)
  },
}
