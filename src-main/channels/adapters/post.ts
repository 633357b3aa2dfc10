import type { ChannelConfig } from '#shared/config/channels'
import { parseHttpUrl } from '../../net/http/redirect'
import { DeliveryError, type Outlook } from './errors'
import { overRoute, readCa } from './route'
import type { SendContext } from './types'

const MAX_RETRY_AFTER_MS = 24 * 3_600_000
const PASSING_STATUSES = new Set([408, 425, 429])

interface Reply {
  text: string
  /** Empty unless the reply is a JSON object. */
  json: Record<string, unknown>
}

export interface Post {
  url: URL
  /** POST by default. */
  method?: 'GET' | 'PATCH'
  /** Sent as JSON, or as a form if it is one. */
  body?: object
  /** Takes the body of a 200 as it comes. */
  onChunk?(chunk: Buffer): void
  headers?: Record<string, string>
  /** Throws for a failure that the service states in its own way. It sees every reply, before the status is judged. */
  inspect?(json: Reply['json'], byStatus: Outlook, status: number): void
}

/** A configured URL, with a path added below it. */
export function endpoint(base: string, path = ''): URL {
  const url = parseHttpUrl(base)
  if (!url) throw new DeliveryError((t) => t.badUrl, { permanent: true })
  if (path) url.pathname = url.pathname.replace(/\/+$/, '') + path
  return url
}

/** Posts JSON and resolves on a 2xx status. Redirects are not followed, since most would turn the POST into a GET. */
export async function postJson(channel: ChannelConfig, post: Post, context: SendContext): Promise<Reply> {
  const isForm = post.body instanceof URLSearchParams
  const type = isForm ? 'application/x-www-form-urlencoded' : 'application/json; charset=utf-8'
  const request = {
    url: post.url,
    method: post.method ?? 'POST',
    headers: { ...(post.body && { 'content-type': type }), ...post.headers },
    body: isForm ? String(post.body) : JSON.stringify(post.body),
    onChunk: post.onChunk,
    tls: { ca: await readCa(channel) },
  }
  const response = await overRoute(channel, post.url, context, (proxy, signal) =>
    context.http.request({ ...request, proxy, signal }),
  )
  const { status, headers } = response
  const text = response.body.toString().trim()
  const json = parseObject(text)
  const byStatus = {
    permanent: status < 500 && !PASSING_STATUSES.has(status),
    // Feishu has a header of its own.
    retryAfterMs: retryAfter(headers['retry-after'] ?? headers['x-ogw-ratelimit-reset']),
  }
  post.inspect?.(json, byStatus, status)
  if (status >= 200 && status < 300) return { text, json }

  const said = json.description ?? json.error ?? json.message ?? json.msg ?? json.errmsg
  const detail = typeof said === 'string' ? said : text
  const reply = detail && !isWebPage(detail) ? `HTTP ${status}: ${detail}` : `HTTP ${status}`
  throw new DeliveryError((t) => (status < 400 ? t.redirects(status) : reply), byStatus)
}

export const isWebPage = (text: string): boolean => text.startsWith('<')

/** For a 2xx that lacks the service's own word of acceptance: often a sign-in page of the network, so worth a retry. */
export const notTheService = (name: string) => new DeliveryError((t) => t.notTheService(name), { permanent: false })

/** Seconds or a date, as in the Retry-After header. */
export function retryAfter(value: unknown): number | undefined {
  const ms = /^\d+(\.\d+)?$/.test(String(value)) ? Number(value) * 1000 : Date.parse(String(value)) - Date.now()
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), MAX_RETRY_AFTER_MS)
}

export function parseObject(text: string): Reply['json'] {
  try {
    return Object(JSON.parse(text))
  } catch {
    return {}
  }
}
