import { parseProxyUrl } from '#shared/proxy-url'
import { HttpError, toHttpError } from '../errors'

export function parseProxy(proxy: string): URL {
  const url = parseProxyUrl(proxy)
  if (url) return url
  throw new HttpError('invalid', (t) => t.badProxy)
}

export const isSocks = (proxy: URL): boolean => proxy.protocol.startsWith('socks')

export const portOfProxy = (proxy: URL): number =>
  Number(proxy.port) || (isSocks(proxy) ? 1080 : proxy.protocol === 'https:' ? 443 : 80)

export const proxyRefused = (status: number) =>
  new HttpError('proxy', (t) => (status === 407 ? t.proxyWantsLogin : t.proxyAnswered(status)))

export function proxyUnreachable(error: unknown): HttpError {
  const cause = toHttpError(error)
  return cause.failure === 'proxy' ? cause : new HttpError('proxy', (t, language) => t.viaProxy(cause.say(t, language)))
}
