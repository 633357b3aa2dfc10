import { unescape } from 'node:querystring'
import type { ChannelOf } from '#shared/config/channels'
import { channelMessages } from '#shared/messages/channels'
import { isRecord } from '#shared/records'
import { hostOf } from '../../../net/connect'
import { parseHttpUrl } from '../../../net/http/redirect'
import { isLoopback } from '../../../net/loopback'
import { endpoint, notTheService, postJson } from '../../adapters/post'
import type { SendContext } from '../../adapters/types'

type Ntfy = ChannelOf<'ntfy'>

export const FORBIDDEN = 40301
const MAX_LOGINS = 20
const PUBLIC_SERVER = 'https://ntfy.sh'

export const withoutLogin = (url: URL): URL => Object.assign(new URL(url), { username: '', password: '' })

/** By http and by https, and under any name for this computer, it is one server. */
function isSameServer(a: URL, b: URL): boolean {
  const [ours, theirs] = [hostOf(a), hostOf(b)]
  if (isLoopback(ours) && isLoopback(theirs)) return a.port === b.port
  return ours === theirs && (a.port === b.port || !a.port || !b.port)
}

function loginsInUrl({ username, password, searchParams }: URL): string[] {
  const basic = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')
  const inQuery = searchParams.getAll('auth').map((value) => Buffer.from(value, 'base64').toString())
  return [...(username || password ? [`Basic ${basic}`] : []), ...inQuery]
}

/** The Authorization of whatever in the settings names this server: another channel, a webhook, a stop action. */
export function loginsFor(server: URL, settings: unknown): string[] {
  if (Array.isArray(settings)) return settings.flatMap((item) => loginsFor(server, item))
  if (!isRecord(settings)) return []
  const values = Object.values(settings.kind === 'ntfy' ? { server: PUBLIC_SERVER, ...settings } : settings)
  const urls = values
    .flatMap((value) => (typeof value === 'string' && parseHttpUrl(value.trim())) || [])
    .filter((url) => isSameServer(server, url))
  const headers = Object.entries(isRecord(settings.headers) ? settings.headers : {})
  const beside = [
    ...(typeof settings.token === 'string' ? [`Bearer ${settings.token.trim()}`] : []),
    ...headers.flatMap(([name, value]) => (/^authorization$/i.test(name) ? [String(value)] : [])),
  ]
  return [...urls.flatMap(loginsInUrl), ...(urls.length ? beside : []), ...loginsFor(server, values)]
}

/** False only when ntfy itself says no. Anything else that is not a yes rejects. */
async function canRead(channel: Ntfy, authorization: string | undefined, context: SendContext): Promise<boolean> {
  let isForbidden = false
  const probe = {
    url: withoutLogin(endpoint(channel.server, `/${channel.topic}/auth`)),
    method: 'GET' as const,
    headers: authorization ? { authorization } : undefined,
    inspect: ({ code }: Record<string, unknown>) => void (isForbidden = code === FORBIDDEN),
  }
  try {
    if ((await postJson(channel, probe, context)).json.success === true) return true
    throw notTheService('ntfy')
  } catch (error) {
    if (isForbidden) return false
    throw error
  }
}

/** Whoever reads the alert topic sees the buttons' values, and can post them. */
export async function exposure(channel: Ntfy, readable: unknown, context: SendContext): Promise<string | null> {
  const t = channelMessages[context.language].listening
  if (await canRead(channel, undefined, context)) return t.readable
  const logins = [...new Set(loginsFor(endpoint(channel.server), [channel, readable]))]
  if (logins.length > MAX_LOGINS) return t.notProbed(t.manyLogins(MAX_LOGINS))
  const reads = await Promise.all(logins.map((login) => canRead(channel, login, context)))
  return reads.includes(true) ? t.readableWithLogin : null
}
