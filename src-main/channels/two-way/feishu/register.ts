import { setTimeout as delay } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import type { ChannelOf } from '#shared/config/channels'
import { SECOND } from '#shared/time'
import { DeliveryError } from '../../adapters/errors'
import { FEISHU } from '../../adapters/feishu'
import { endpoint, notTheService, postJson } from '../../adapters/post'
import type { SendContext } from '../../adapters/types'
import type { Registration } from '../types'

const [FEISHU_HOST, LARK_HOST] = ['open.feishu.cn', 'open.larksuite.com']
const MAX_LIFE_SECONDS = 600
const SLOW_DOWN_MS = 5 * SECOND

/** The agent can read the app's secret, so the app gets no right that Belfry does not use. */
const RIGHTS = {
  preset: false,
  scopes: { tenant: ['im:message:send_as_bot', 'im:message:readonly', 'im:message.p2p_msg:readonly'] },
  events: { items: { tenant: ['im.message.receive_v1'] } },
  callbacks: { items: ['card.action.trigger'] },
}

/** Feishu and Lark sign people in on hosts of their own. Any other server is asked itself. */
export function accountsOf(server: string): URL {
  const url = endpoint(server, '/oauth/v1/app/registration')
  if ([FEISHU_HOST, LARK_HOST].includes(url.host)) url.host = url.host.replace('open', 'accounts')
  return url
}

/** A Lark user may scan a code from Feishu, and then gets the app from Lark. */
export const serverFor = (server: string, brand: unknown): string =>
  brand === 'lark' && endpoint(server).host === FEISHU_HOST ? `https://${LARK_HOST}` : server

export async function register(draft: ChannelOf<'feishu-app'>, context: SendContext): Promise<Registration> {
  let { server } = draft
  async function ask(form: Record<string, string>) {
    // "Not yet" comes as HTTP 400.
    let said: Record<string, unknown> | undefined
    const post = { url: accountsOf(server), body: new URLSearchParams(form) }
    try {
      return (await postJson(draft, { ...post, inspect: (json) => void (said = json) }, context)).json
    } catch (error) {
      if (typeof said?.error === 'string' && form.action === 'poll') return said
      throw error
    }
  }

  const begun = await ask({
    action: 'begin',
    archetype: 'PersonalAgent',
    auth_method: 'client_secret',
    request_user_info: 'open_id',
  })
  const { verification_uri_complete: address, device_code: code } = begun
  if (typeof address !== 'string' || typeof code !== 'string') throw notTheService(FEISHU.name)
  const link = endpoint(address)
  link.searchParams.set('name', 'Belfry')
  link.searchParams.set('addons', gzipSync(JSON.stringify(RIGHTS)).toString('base64url'))
  link.searchParams.set('createOnly', 'true')
  let gapMs = Math.max(Number(begun.interval) || 5, 1) * SECOND

  async function finish() {
    for (; ; await delay(gapMs, undefined, { signal: context.signal })) {
      const reply = await ask({ action: 'poll', device_code: code as string }).catch((error: unknown) => {
        // The app may exist by now, and its secret is given only here.
        if (context.signal?.aborted || (error instanceof DeliveryError && error.permanent)) throw error
        return {} as Record<string, unknown>
      })
      const { client_id: appId, client_secret: appSecret, error } = reply
      const { open_id: userId, tenant_brand: brand } = Object(reply.user_info)
      server = serverFor(server, brand)
      if (appId && appSecret) return { appId, appSecret, userId, ...(server !== draft.server && { server }) }
      if (error === 'slow_down') gapMs += SLOW_DOWN_MS
      else if (error && error !== 'authorization_pending') {
        throw new DeliveryError((t) => t.pairing[error === 'expired_token' ? 'expired' : 'refused'], {
          permanent: true,
        })
      }
    }
  }

  const lifeMs = Math.min(Number(begun.expires_in) || MAX_LIFE_SECONDS, MAX_LIFE_SECONDS) * SECOND
  return { link: link.href, lifeMs, finish }
}
