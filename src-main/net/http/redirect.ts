import { HttpError } from '../errors'
import type { Hop, HttpResponse } from './types'

const REDIRECTS = new Set([301, 302, 303, 307, 308])

export function parseHttpUrl(text: string | URL, base?: URL): URL | undefined {
  try {
    const url = typeof text === 'string' ? new URL(text, base) : text
    return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined
  } catch {
    return undefined
  }
}

/** The request that a redirect asks for, by a browser's rules, except that no header of the user's leaves the origin. */
export function nextHop(hop: Hop, { status, headers }: Pick<HttpResponse, 'status' | 'headers'>): Hop | undefined {
  if (!REDIRECTS.has(status) || headers.location === undefined) return undefined
  // Node reads header bytes as Latin-1; servers put UTF-8 paths there.
  const url = parseHttpUrl(Buffer.from(headers.location, 'latin1').toString(), hop.url)
  if (!url) throw new HttpError('redirect', (t) => t.badRedirect)

  const sameOrigin = url.origin === hop.url.origin
  if (sameOrigin && !url.username) Object.assign(url, { username: hop.url.username, password: hop.url.password })
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status <= 302 && hop.method === 'POST'
  const keeps = (name: string) =>
    /^content-/i.test(name) ? !becomesGet && (sameOrigin || /^content-type$/i.test(name)) : sameOrigin
  return {
    url,
    method: becomesGet ? 'GET' : hop.method,
    headers: Object.fromEntries(Object.entries(hop.headers).filter(([name]) => keeps(name))),
    body: becomesGet ? undefined : hop.body,
  }
}
